// The search, and the page of one name, which is a search for it.
import { dotted, empty, h, japanese, refill, searchBox } from "../shared/elements.js";
import { areaName, counted, number, placeTypeName, t } from "../shared/language.js";
import { hitRow, whereabouts } from "../shared/passages.js";
import { go, link, pageOf, pager } from "../shared/router.js";
import { Refusal, get, may } from "./api.js";
import { chosenFilters, facetPanel } from "./facets.js";
import { hitMap } from "./map.js";
import { reelTick, reelTray } from "./reel.js";

const PAGE = 20;
const FILTERS = ["q", "name", "kind", "area", "box", "type", "series", "since", "until", "genre", "speaker", "mentions"];
const NOTHING = { items: [], spans: [], total: 0, exact: true, facets: {} };
const named = (name) => link("name", { name });

const inJapanese = (understood) => understood
  .replace(/of type (\w+)/g, (_, type) => `種別が「${placeTypeName(type)}」`).replace(/\bin ([^,;]+)/g, (_, areas) => `所在地が「${areas.split(" or ").map(areaName).join("・")}」`)
  .replace(/, or any place (.*?」)/, "、または$1の場所").replace(/\bspeaker /, "話者が").replaceAll(" or ", "・").replace(/[,;] /g, "、");

// A refused search keeps its box and filters, so that they can be put right.
function find(params, signal) {
  const asked = Object.fromEntries(FILTERS.map((field) => [field, params[field]]));
  return get("search", { ...asked, facets: true, offset: (pageOf(params) - 1) * PAGE, limit: PAGE }, signal).catch((refusal) => {
    if (!(refusal instanceof Refusal)) throw refusal;
    return { ...NOTHING, refusal };
  });
}

function results(view, params, found) {
  const changed = (fields) => link(view, { ...params, page: null, ...fields });
  const { items, spans, total, exact, facets, refusal, understood, unextracted } = found;
  const inCaptions = params.q && h("a.button.small", { href: changed({ mentions: !params.mentions && "true" }), "aria-current": !!params.mentions }, t("字幕の全文も探す", "Search every sentence too"));
  return h(".results",
    facetPanel(facets, params, changed),
    h(".hits",
      h("section.card",
        h("h3", h("span", { role: "status" }, exact ? "" : t("約", "About "), counted(total, "件", "hit")), chosenFilters(params, changed), inCaptions),
        understood && japanese("p.understood", t("検索の解釈: ", "Understood as "), t(inJapanese(understood), understood)),
        items.map((hit, index) => hitRow(hit, spans[index], { lead: reelTick(hit), nameLink: view === "search" && hit.score != null && named(hit.name) })),
        refusal ? empty(h("b", refusal.message), h("br"), refusal.detail)
        : !items.length && empty(t("見つかりませんでした。言葉を短くするか、条件を外してみてください。", "Nothing was found. Try fewer words, or drop a filter."))),
      pager(view, params, total, PAGE),
      unextracted > 0 && h("p.note", t(`${number(unextracted)}番組はまだ抽出されておらず、検索に含まれません。`, `Not yet extracted, and so not searched: ${counted(unextracted, "", "programme")}.`))),
    h("aside", hitMap(facets.point ?? {}, !!(params.area || params.box), (box, near) => changed({ box, near })), reelTray()));
}

function welcome() {
  return h("main.page.notice", h("h1", t("ようこそ", "Welcome")),
    empty(t("まだ検索できる番組がありません。字幕ファイルを取り込むと、ここから探せます。", "There is nothing to search yet. It will be here once captions have been extracted.")),
    may("operator") && h("a.button.primary", { href: link("jobs") }, t("字幕を取り込む", "Upload captions")));
}

export async function searchView(params, signal) {
  const found = await find(params, signal), isBare = !FILTERS.some((field) => params[field]), names = h(params.q ? ".names" : ".names.none");
  if (isBare && found.refusal?.status === 404) return welcome();
  if (params.q && found.total && pageOf(params) === 1)
    get("names", { q: params.q, limit: 6 }, signal).then((listed) =>
      refill(names, listed.map(({ name, passages }) => japanese("a", { href: named(name) }, name, h("span.figure", number(passages))))), () => {});
  return h("main.page.wide",
    h(isBare ? ".hero" : ".hero.compact",
      japanese("h1", isBare ? t("あの場所、あの人の映像を探す", "Find the footage of a place or a person") : params.q || t("検索", "Search")),
      searchBox(params.q, t("地名・人名・言葉（例: 京都の寺）", "A place, a person or any words"), (q) => go("search", { ...params, q, page: null, mentions: q && params.mentions })),
      names),
    results("search", params, found));
}

export async function nameView(params, signal) {
  const { name = "" } = params, [found, listed] = await Promise.all([find(params, signal), get("names", { q: name, limit: 200 }, signal)]);
  const own = listed.filter((one) => one.name === name || one.spellings.includes(name)), others = [...new Set(own.flatMap(({ spellings }) => spellings))].filter((one) => one !== name);
  const programmes = Math.max(0, ...own.map((one) => one.programmes)), related = listed.filter((one) => !own.includes(one)).slice(0, 10);
  return h("main.page.wide",
    h("header.name-head",
      h("", japanese("h1", name),
        japanese("p.muted", dotted(found.items.map(whereabouts).find(Boolean), programmes > 0 && t(`${number(programmes)}番組で紹介`, `presented in ${counted(programmes, "", "programme")}`),
          others.length > 0 && t("別表記: ", "also written ") + others.join("、")))),
      h("nav", h("a.button", { href: link("search", { q: name, mentions: "true" }) }, t("名前が出るすべての文", "Every sentence that says it")))),
    related.length > 0 && h(".names", related.map((one) => japanese("a", { href: named(one.name) }, one.name, h("span.figure", number(one.passages))))),
    results("name", params, found));
}
