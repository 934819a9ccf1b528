// The list of programmes, and the shared view of one with the console's actions on it.
import { h, icon, searchBox } from "../shared/elements.js";
import { counted, t } from "../shared/language.js";
import { programmeList } from "../shared/listing.js";
import { programmeView } from "../shared/programme.js";
import { go, link, pageOf, pager, redraw } from "../shared/router.js";
import { isTimed } from "../shared/timeline.js";
import { action, apiAddress, get, may, toast } from "./api.js";
import { reelButton } from "./reel.js";
import { saveVerdict } from "./verdicts.js";

const PAGE = 30;

export async function loadProgramme(id, signal) {
  const programme = await get("programme", { id }, signal), { media } = programme;
  if (media) Object.assign(media, { local: { url: apiAddress("programme/media", { id }), preload: "metadata" }, remote: {} }[media.state] ?? { url: null });
  return programme;
}

// `target` is the view that a row opens.
export const programmesView = (target) => async (params, signal) => {
  const { items, total } = await get("programmes", { q: params.q, offset: (pageOf(params) - 1) * PAGE, limit: PAGE }, signal), view = `${target}s`;
  return h("main.page",
    h("header", h("h1", target === "trailer" ? t("予告を作る番組を選ぶ", "Choose a programme for a trailer") : t("番組", "Programmes")), h("span.muted", { role: "status" }, counted(total, "番組", "programme"))),
    searchBox(params.q, t("番組名・シリーズ・放送日", "Title, series or date"), (q) => go(view, { q })),
    h("section.card", programmeList(items, target)),
    pager(view, params, total, PAGE));
};

export async function programmePage(params, signal) {
  const programme = await loadProgramme(params.id, signal), { id, title, series, date } = programme, judging = may("reviewer") && isTimed(programme);
  let explained;
  async function reasons({ kind, name, first_sentence: first }) {
    const all = await (explained ??= get("programme/reasons", { id }, signal));
    return all.find((one) => one.kind === kind && one.name === name && one.first_sentence === first);
  }
  const judge = (passage, verdict) => async () => {
    await saveVerdict({ programme: id, verdict, passage, found: passage, seen: programme.revision });
    toast(t("判定を保存しました", "The verdict is saved"), { detail: t("レビューの画面で取り消せます。", "It can be undone under Review.") });
    if (verdict === "no") go("programme", { id });
    redraw();
  };
  return programmeView(programme, params, {
    reasons,
    actions: [
      judging && h("a.button", { href: link("missed", { id }) }, icon("plus"), t("見落としを追加", "Mark a missed passage")),
      h("a.button", { href: link("trailer", { id }) }, icon("film"), t("予告を作る", "Trailer"))],
    passageActions: (passage) => [
      passage.name && h("a.button.small", { href: link("name", { name: passage.name }) }, icon("search"), t("ほかの番組では", "In other programmes")),
      reelButton({ ...passage, programme: id, title, series, date }),
      judging && [
        !passage.reviewed && action(".small.good", [icon("check"), t("正しい", "Right")], judge(passage, "yes")),
        action(".small.bad", [icon("cross"), t("誤り", "Wrong")], judge(passage, "no"))]],
  });
}
