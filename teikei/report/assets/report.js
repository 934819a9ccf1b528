// The static report: the console's views, on the data that its own file holds.
import { dotted, empty, h, japanese, kindTag, searchBox, tile, tint } from "./elements.js";
import { finder } from "./finding.js";
import { counted, kindName, number, t } from "./language.js";
import { programmeList } from "./listing.js";
import { modelView } from "./model.js";
import { hitRow } from "./passages.js";
import { programmeView } from "./programme.js";
import { go, link, notFound, pageOf, pager, startRouter } from "./router.js";

const stored = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
const report = stored("summary");
const PAGE = 50;
const ORDERS = {
  passages: [t("区間の多い順", "Most passages"), (one, other) => other.passages.length - one.passages.length],
  id: [t("番組ID順", "Programme id"), () => 0],
  date: [t("新しい順", "Newest"), (one, other) => (other.date ?? "").localeCompare(one.date ?? "")],
};
let lastSearch = {}; // paging must not search again

function found(q) {
  if (lastSearch.q === q) return lastSearch;
  const find = finder(q, report.letters), hits = [];
  for (const { id, title, series, date, passages } of report.programmes)
    for (const passage of passages) {
      const typed = find(passage.text), named = find(passage.name).length > 0;
      if (named || typed.length) hits.push({ hit: { ...passage, programme: id, title, series, date }, typed, named });
    }
  hits.sort((one, other) => other.named - one.named || other.hit.score - one.hit.score);
  return (lastSearch = { q, hits, programmes: report.programmes.filter(({ id, title, series, date }) => find(dotted(id, title, series, date)).length) });
}

function commonNames({ kind, names }) {
  return names.length > 0 && h(`section.card.${tint(kind)}`,
    h("h3", t("よく紹介される名前", "Presented most often"), h("small", kindTag(kind))),
    h(".names", names.map(([name, count]) => japanese("a", { href: link("programmes", { q: name }) }, name, count > 1 && h("span.figure", number(count))))));
}

function overview(params) {
  const { hits, programmes } = params.q ? found(params.q) : { hits: [], programmes: report.programmes };
  const order = Object.hasOwn(ORDERS, params.order) ? params.order : "passages", listed = number(report.programmes.length);
  const onPage = (items) => items.slice((pageOf(params) - 1) * PAGE, pageOf(params) * PAGE), shown = onPage(programmes.toSorted(ORDERS[order][1]));
  return h("main.page",
    h("header", japanese("h1", report.title), report.selection && japanese("p.muted", report.selection)),
    !params.q && [
      h(".tiles", tile(number(report.total), t("番組", "programmes")), tile(number(report.hours), t("時間", "hours")), tile(number(report.sentences), t("文", "sentences")),
        report.kinds.map(({ kind, passages }) => tile(number(passages), t(`${kindName(kind)}の区間`, `${kind} passages`)))),
      h(".columns", report.kinds.map(commonNames))],
    report.total > report.programmes.length && h("p.note",
      t(`集計は全${number(report.total)}番組のものです。一覧と検索は、区間の多い${listed}番組に限られます。ほかの番組には `,
        `The figures cover all ${number(report.total)} programmes. The list holds the ${listed} with the most passages. For the others, use `),
      h("code", "teikei serve"), t(" を使ってください。", ".")),
    searchBox(params.q, t("名前・番組名・字幕の言葉", "A name, a title or words of a passage"), (q) => go("programmes", { q })),
    shown.length > 0 && h("section.card",
      h("h3", counted(programmes.length, "番組", "programme"),
        h("select", { "aria-label": t("並び順", "Order"), onchange: ({ target }) => go("programmes", { q: params.q, order: target.value }) },
          Object.entries(ORDERS).map(([value, [label]]) => h("option", { value, selected: value === order }, label)))),
      programmeList(shown)),
    params.q && h("section.card", h("h3", { role: "status" }, counted(hits.length, "件の区間", "passage")),
      onPage(hits).map(({ hit, typed }) => hitRow(hit, typed)),
      !hits.length && empty(t("このレポートに、当てはまる区間はありません。", "No passage in this report matches."))),
    pager("programmes", params, Math.max(hits.length, programmes.length), PAGE));
}

function reportedProgramme(params) {
  const position = report.programmes.findIndex(({ id }) => id === params.id), entry = report.programmes[position];
  if (!entry) return notFound(t(`このレポートに番組「${params.id ?? ""}」はありません。`, `This report has no programme ${params.id ?? ""}.`));
  const detail = stored(`detail-${position}`);
  const neighbour = (step, label) => report.programmes[position + step] && h("a.button", { href: link("programme", { id: report.programmes[position + step].id }) }, label);
  return programmeView({ ...entry, ...detail }, params, {
    reasons: detail && ((_, index) => detail.reasons[index]),
    actions: [neighbour(-1, t("‹ 前の番組", "‹ Previous")), neighbour(1, t("次の番組 ›", "Next ›"))],
    leftOut: [t("ファイルを小さく保つため、この番組の字幕・理由・予告は省きました。次のコマンドで作れます。", "To stay small, this report leaves out this programme's transcript, reasons and trailer. For them, run "),
      japanese("code", `teikei report ${entry.argument}`)],
  });
}

function reportedModel({ name = report.models[0]?.name }) {
  const model = report.models.find((one) => one.name === name);
  if (!model) return notFound(t(`このレポートにモデル「${name}」はありません。`, `This report has no model ${name}.`));
  return modelView(model, report.models.length > 1 && report.models.map((one) => japanese("a.button", { href: link("model", { name: one.name }), "aria-current": one === model }, one.name)));
}

startRouter({
  tabs: [
    report.total > 0 && { label: t("番組", "Programmes"), view: "programmes", also: ["programme"] },
    { label: t("モデル", "Models"), view: "model" },
  ].filter(Boolean),
  views: { ...(report.total > 0 && { programmes: overview }), programme: reportedProgramme, model: reportedModel },
});
