// The search's filters: each value with its count, and the chosen ones as chips.
import { h, icon, japanese } from "../shared/elements.js";
import { areaName, kindName, number, placeTypeName, t, vocabulary } from "../shared/language.js";

const genreName = vocabulary({ factual: "ドキュメンタリー・情報", fiction: "ドラマ・アニメ" });
const asIs = (value) => value;
const SHOWN = 6;

// Within a prefecture its municipalities; otherwise prefectures, and the countries abroad.
function regions({ country = {}, prefecture = {}, municipality = {} }, area) {
  if (area && Object.keys(prefecture).length === 1) return Object.entries(municipality);
  return [...Object.entries(prefecture), ...Object.entries(country).filter(([code]) => code !== "JP")].sort((one, other) => other[1] - one[1]);
}

// `changed(fields)` gives the address of this search with those parameters changed.
export function facetPanel(facets, params, changed) {
  function group(title, entries, name, fields, more) {
    const row = ([value, count]) => {
      const chosen = Object.entries(fields(value)).every(([field, wanted]) => params[field] === wanted);
      return h("a", { href: changed(fields(chosen ? null : value)), "aria-current": chosen }, japanese("span", name(value)), h("span.figure", number(count)));
    };
    return entries.length > 0 && h("section", h("h4", title), entries.slice(0, SHOWN).map(row),
      entries.length > SHOWN && h("details", h("summary", t(`ほか${entries.length - SHOWN}件`, `${entries.length - SHOWN} more`)), h(".rest", entries.slice(SHOWN).map(row))), more);
  }
  const of = (field) => Object.entries(facets[field] ?? {});
  const day = (field, label) => h("label", label, h("input", { name: field, value: params[field], placeholder: "2024-03", size: 10 }));
  function onsubmit(event) {
    event.preventDefault();
    location.assign(changed(Object.fromEntries(new FormData(event.target))));
  }
  const dates = h("details", h("summary", t("期間を指定", "Between dates")),
    h("form.dates", { onsubmit }, day("since", t("開始", "From")), day("until", t("終了", "Until")), h("button.button.small", t("絞り込む", "Apply"))));
  return h("details.facets", { open: matchMedia("(width >= 860px)").matches && "" }, h("summary.button", t("絞り込み", "Filters")),
    group(t("種類", "Kind"), of("kind"), kindName, (kind) => ({ kind })),
    group(t("地域", "Region"), regions(facets, params.area), (area) => (area === params.area ? areaName(area) : areaName(area).replace(params.area ?? "", "")), (area) => ({ area })),
    group(t("場所の種別", "Sort of place"), of("place_type"), placeTypeName, (type) => ({ type })),
    group(t("シリーズ", "Series"), of("series"), asIs, (series) => ({ series })),
    group(t("放送年", "Year"), of("year").reverse(), asIs, (year) => ({ since: year, until: year }), dates),
    group(t("ジャンル", "Genre"), of("genre"), genreName, (genre) => ({ genre })));
}

export function chosenFilters(params, changed) {
  const { kind, area, type, series, since, until, genre, box, near, speaker } = params;
  const chip = (label, ...fields) => japanese("a.chip", { href: changed(Object.fromEntries(fields.map((field) => [field, null]))), title: t("この条件を外す", "Drop this filter") }, label, icon("cross"));
  return [
    kind && chip(kindName(kind), "kind"), area && chip(areaName(area), "area"), box && chip(near ?? box, "box", "near"), type && chip(placeTypeName(type), "type"),
    series && chip(series, "series"), genre && chip(genreName(genre), "genre"), speaker && chip(speaker, "speaker"),
    (since || until) && chip(since === until ? since : `${since ?? ""} 〜 ${until ?? ""}`, "since", "until"),
  ];
}
