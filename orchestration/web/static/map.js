// The hits on a map. Near points are drawn as one bubble, and a click on it narrows the search to them.
import { h, svg } from "../shared/elements.js";
import { counted, number, t } from "../shared/language.js";

const SIZE = 400, MARGIN = 36, APART = 29; // in the drawing's own units
const JAPAN = [[30.8, 129], [45.2, 145.6]];
const LEAST_SPAN = 160; // about 150 km, since the outlines hold no more detail
let outlines;

// Mercator's, as scripts/build_map.py has it.
const project = ([latitude, longitude]) => [100 * longitude, (-18000 / Math.PI) * Math.asinh(Math.tan((Math.min(Math.max(latitude, -85), 85) * Math.PI) / 180))];
const isNearJapan = ({ at: [latitude, longitude] }) => latitude > 24 && latitude < 46 && longitude > 122.5 && longitude < 149;
const bounds = (pairs) => [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(...pairs.map((pair) => pair[axis]))));

function fitted(corners) {
  const [[left, top], [right, bottom]] = bounds(corners.map(project));
  const scale = (SIZE - 2 * MARGIN) / Math.max(right - left, bottom - top, LEAST_SPAN);
  return { scale, x: SIZE / 2 - (scale * (left + right)) / 2, y: SIZE / 2 - (scale * (top + bottom)) / 2 };
}

// Each point, the fullest first, joins a bubble that is near enough or starts one.
function bubbles(points, view) {
  const all = [];
  for (const point of points) {
    const [x, y] = project(point.at).map((value, axis) => value * view.scale + (axis ? view.y : view.x));
    const bubble = all.find((one) => Math.hypot(one.x - x, one.y - y) < APART) ?? all[all.push({ x, y, count: 0, points: [] }) - 1];
    bubble.count += point.count;
    bubble.points.push(point);
  }
  return all;
}

// `facet` counts the hits by "latitude,longitude,label". `narrowed` gives the address for a box and its label.
export function hitMap(facet, closeUp, narrowed) {
  const points = Object.entries(facet).map(([point, count]) => {
    const [latitude, longitude, ...label] = point.split(",");
    return { at: [+latitude, +longitude], label: label.join(","), count };
  });
  const home = points.filter(isNearJapan), canvas = h(".canvas");
  const switches = home.length > 0 && home.length < points.length
    && [[t("日本", "Japan"), home], [t("世界", "World"), points]].map(([label, own]) => h("button.button.small", { onclick: () => draw(own) }, label));

  async function draw(own) {
    if (switches) switches.forEach((button, index) => (button.ariaPressed = own === [home, points][index]));
    const view = fitted([...own.map(({ at }) => at), ...(own.length && (closeUp || own !== home) ? [] : JAPAN)]);
    const drawn = bubbles(own, view), most = Math.max(...drawn.map(({ count }) => count));
    const { world, japan, prefectures } = await (outlines ??= fetch("assets/console/map.json").then((response) => response.json()));
    canvas.replaceChildren(svg("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, role: "group", "aria-label": t("見つかった場所の地図", "A map of the hits") },
      svg("g", { transform: `translate(${view.x} ${view.y}) scale(${view.scale})` }, svg("path.world", { d: world }), svg("path.japan", { d: japan }), view.scale > 0.1 && svg("path.borders", { d: prefectures })),
      drawn.map(({ x, y, count, points: members }) => {
        const label = members[0].label + (members.some((one) => one.label !== members[0].label) ? t(" 周辺", " and around") : ""), r = 8 + 7 * Math.sqrt((count - 1) / most);
        return svg("a.bubble", { href: narrowed(bounds(members.map(({ at }) => at)).flat().join(","), label), "aria-label": `${label} ${count}` },
          svg("title", `${label} · ${counted(count, "件", "hit")}`), svg("circle", { cx: x, cy: y, r }),
          svg("text", { x, y: y + 3.6 }, count > 9999 ? `${Math.round(count / 1000)}k` : String(count)),
          drawn.length <= 8 && view.scale > 0.4 && svg("text.caption", { x, y: y + r + 12 }, members[0].label));
      })));
  }
  draw(home.length || !points.length ? home : points);
  const placed = points.reduce((sum, { count }) => sum + count, 0);
  return h("section.card.map", h("h3", t("地図", "Map"), h("small", t(`位置のわかる${number(placed)}件`, `${number(placed)} with a position`))), canvas, switches && h(".actions", switches));
}
