// A page of programmes, each with its passages as a strip.
import { dotted, empty, h, japanese } from "./elements.js";
import { number, t } from "./language.js";
import { lengthOf } from "./programme.js";
import { link } from "./router.js";
import { strip } from "./timeline.js";

export function programmeList(programmes, view = "programme") {
  if (!programmes.length) return empty(t("当てはまる番組はありません。", "No programme matches."));
  return [
    h(".programme.heads", h("span", t("番組", "Programme")), h("span", t("タイムライン", "Timeline")), h("span.figure", t("長さ", "Length")), h("span.figure", t("区間", "Passages"))),
    programmes.map((programme) => h("a.programme", { href: link(view, { id: programme.id }) },
      h("span.named", japanese("b", programme.title), japanese("small", dotted(programme.series, programme.date, programme.id.split("/").at(-1) !== programme.title && programme.id))),
      strip(programme),
      h("span.figure", lengthOf(programme)),
      h("span.figure.count", programme.unread ? t("未抽出", "unread") : number(programme.passages.length)))),
  ];
}
