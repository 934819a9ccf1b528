// Line charts, and patterns as trees.
import { h, japanese, signed, svg } from "./elements.js";
import { counted, t } from "./language.js";

const PLOT = { width: 520, height: 300, left: 52, right: 16, top: 12, bottom: 44 };

function tickValues(most, whole) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = Math.max([1, 2, 5, 10].find((factor) => most / (factor * power) <= 5) * power, whole ? 1 : 0);
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, tick) => +(tick * step).toPrecision(6));
}

// A series is {name, colour, points: [[x, y, words]], dot: one of its points}. Both axes start at 0.
export function chart(series, xName, yName, unit) {
  const most = (axis) => (unit ? 1 : series.flatMap(({ points }) => points).reduce((top, point) => Math.max(top, point[axis]), 0) || 1);
  const xs = tickValues(most(0), !unit), ys = tickValues(most(1));
  const right = PLOT.width - PLOT.right, bottom = PLOT.height - PLOT.bottom;
  const x = (value) => PLOT.left + (value / xs.at(-1)) * (right - PLOT.left);
  const y = (value) => bottom - (value / ys.at(-1)) * (bottom - PLOT.top);
  const spot = (selector, point, r) => svg(selector, { cx: x(point[0]), cy: y(point[1]), r }, svg("title", point[2]));
  return h("figure",
    svg("svg.chart", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": `${yName} / ${xName}` },
      ys.map((tick) => [
        svg("line", { x1: PLOT.left, x2: right, y1: y(tick), y2: y(tick) }),
        svg("text", { x: PLOT.left - 8, y: y(tick) + 4, "text-anchor": "end" }, String(tick))]),
      xs.map((tick) => svg("text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, String(tick))),
      svg("text", { x: (PLOT.left + right) / 2, y: PLOT.height - 4, "text-anchor": "middle" }, xName),
      svg("text", { transform: `translate(11 ${(PLOT.top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, yName),
      series.map(({ colour, points, dot }) => svg(`g.series-${colour % 6}`,
        svg("polyline", { points: points.map((point) => `${x(point[0])},${y(point[1])}`).join(" ") }),
        dot && spot("circle", dot, 5),
        points.map((point) => spot("circle.hover", point, 5))))),
    h("figcaption", series.map(({ name, colour }) => h(`span.kind.series-${colour % 6}`, name))));
}

// A word hangs from the word that it depends on.
function branch({ word, function: particles, gap, children }) {
  return h(gap ? "li.gap" : "li",
    japanese(word === "KEY" ? "span.node.key" : /^(PLACE|〈)/.test(word) ? "span.node.class" : "span.node", word, particles && h("small", particles)),
    children.length > 0 && h("ul", children.map(branch)));
}

export function patternTree({ vote, similarity, sentences }) {
  const named = (offset) => (offset ? counted(Math.abs(offset), "文", "sentence") + (offset < 0 ? t("前", " before") : t("後", " on")) : t("キーの文", "the key's sentence"));
  return h(`.pattern.${vote < 0 ? "against" : "for"}`,
    h(".line-up", h("b.figure", signed(vote)), similarity != null && h("small", t(`類似度 ${similarity.toFixed(2)} 以上`, `at a similarity of ${similarity.toFixed(2)} or more`))),
    h("ul.tree", similarity == null ? sentences[0].roots.map(branch) : h("li", h("span.window-top"), h("ul",
      sentences.map(({ offset, roots }) => h("li", h("span.sentence-top", named(offset)), h("ul", roots.map(branch))))))));
}
