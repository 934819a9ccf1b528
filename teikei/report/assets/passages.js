// How a passage is named, timed and linked to, wherever it is shown.
import { bar, dotted, h, japanese, kindTag, marked, tint } from "./elements.js";
import { areaName, kindName, placeTypeName, t } from "./language.js";
import { link } from "./router.js";

export const heading = (passage) => passage.name || (passage.score == null ? kindName(passage.kind) : t("（字幕に名前なし）", "No name in the captions"));
export const firstOf = (item) => item.first_sentence ?? item.sentence;
export const lastOf = (item) => item.last_sentence ?? item.sentence;
export const span = (item) => (item.start_timecode ? `${item.start_timecode} – ${item.end_timecode}` : `#${firstOf(item)} – #${lastOf(item)}`);
// A programme with no times is measured in sentences.
export const edges = (item) => (item.start == null ? [firstOf(item) - 1, lastOf(item)] : [item.start, item.end]);

// By what it is and where it lies, not by its position in a list, which a review changes.
export const bookmark = (id, item) => ({ id, kind: item.kind, name: item.name, at: edges(item).join("-") });

export function bookmarked(items, { kind, name = "", at }) {
  const [from, to] = at.split("-").map(Number), shared = (item) => Math.min(edges(item)[1], to) - Math.max(edges(item)[0], from);
  return items.filter((item) => item.kind === kind && (item.name ?? "") === name && shared(item) > 0).sort((one, other) => shared(other) - shared(one))[0];
}

export function keyMarks({ text, name, kind, key_start: from }) {
  return name && from != null && [...text].slice(from).join("").startsWith(name) ? [{ from, to: from + [...name].length, kind }] : [];
}

export function whereabouts({ country, prefecture, municipality, place_type: type }) {
  return dotted(prefecture ? prefecture + (municipality ?? "") : country && areaName(country), type && type !== "other" && placeTypeName(type));
}

export function scoreOf({ reviewed, score }) {
  if (reviewed) return h("span.score", h("span.badge.good", t("確認済み", "reviewed")));
  return score != null && h("span.score", { title: t("モデルの確からしさ（0〜1）", "The model's score, from 0 to 1") }, bar(score), h("span.figure", score.toFixed(2)));
}

// `hit` has its programme's id, title, series and date. `typed` are the [from, to] of the words that were looked for.
export function hitRow(hit, typed, { lead, nameLink } = {}) {
  const href = link("programme", bookmark(hit.programme, hit)), marks = typed.map(([from, to]) => ({ from, to }));
  const keys = keyMarks(hit).filter((key) => !marks.some(({ from, to }) => from < key.to && key.from < to));
  // A long text starts near its first mark, which would otherwise be cut off.
  const cut = marks[0]?.from > 90 ? marks[0].from - 30 : 0;
  const moved = [...marks, ...keys].filter(({ from }) => from >= cut).map((mark) => ({ ...mark, from: mark.from - cut, to: mark.to - cut }));
  return h(`article.hit.${tint(hit.kind)}`, lead,
    h("",
      h(".line-up", japanese(hit.name ? "a.name" : "a.name.muted", { href: (hit.name && nameLink) || href }, hit.name || hit.speaker || heading(hit)),
        kindTag(hit.kind), japanese("small", whereabouts(hit)), scoreOf(hit)),
      japanese("a.text", { href }, cut > 0 && "…", marked([...hit.text].slice(cut).join(""), moved)),
      h("a.source", { href, tabindex: -1 }, japanese("span", dotted(hit.series, hit.title || hit.programme, hit.date)), h("span.figure", hit.start_timecode ?? `#${firstOf(hit)}`),
        hit.repeats > 0 && h("span.badge", t(`ほか${hit.repeats}回`, `${hit.repeats} more times`)))));
}
