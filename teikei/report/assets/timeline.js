import { clock, h, japanese, kindTag, percent, tint } from "./elements.js";
import { roleName, sortName } from "./language.js";
import { edges, firstOf, heading } from "./passages.js";

export const isTimed = (programme) => programme.end != null;
const LONGEST_LEAD_IN = 600; // captions that start later than this carry the time of day

// In caption times. The footage's own start is kept, if the first caption is near it.
export function extent(programme) {
  if (!isTimed(programme)) return [0, programme.sentences];
  const first = programme.start + programme.player_offset;
  const from = (first < LONGEST_LEAD_IN ? 0 : first - (first % 60)) - programme.player_offset;
  return programme.end > from ? [from, programme.end] : [programme.start, programme.end + 1];
}

function shareOf(programme, moment) {
  const [from, to] = extent(programme);
  return Math.min(Math.max((moment - from) / (to - from), 0), 1);
}

function placed(programme, item) {
  const [from, to] = edges(item).map((moment) => shareOf(programme, moment));
  return { left: percent(from), width: percent(to - from) };
}

export const labelOf = (item) => (item.role ? roleName(item.role) : item.sort ? item.title ?? sortName(item.sort) : heading(item));
const LANES = ["chapter", "place", "person"];
const laneRank = (kind) => (kind === "trailer" ? 9 : LANES.includes(kind) ? LANES.indexOf(kind) : 5);
const lanesOf = (items) => [...Map.groupBy(items, ({ kind }) => kind)].sort(([one], [other]) => laneRank(one) - laneRank(other));

export function strip(programme) {
  return h("span.strip", lanesOf(programme.passages).map(([kind, own]) =>
    h(`span.${tint(kind)}`, own.map((passage) => h("i", { style: placed(programme, passage), title: heading(passage) })))));
}

function axis(programme) {
  const timed = isTimed(programme), offset = timed ? programme.offset : 0, [from, to] = extent(programme).map((moment) => moment + offset);
  const steps = timed ? [5, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200] : [1, 5, 10, 20, 50, 100, 200, 500];
  const step = steps.find((size) => (to - from) / size <= 10) ?? Math.ceil((to - from) / 10), ticks = [];
  for (let tick = Math.ceil(from / step) * step; tick < from + 0.95 * (to - from); tick += step) ticks.push(tick);
  return h(".axis", ticks.map((tick) => h("span", { style: { left: percent(shareOf(programme, tick - offset)) } }, timed ? clock(tick) : `#${tick + 1}`)));
}

// Each item gets its `block`. Its name may run on to where the next one starts.
function blocks(programme, items, choose) {
  const lane = items.toSorted((one, other) => firstOf(one) - firstOf(other));
  return lane.map((item, index) => {
    const style = placed(programme, item), title = labelOf(item);
    const room = parseFloat(lane[index + 1] ? placed(programme, lane[index + 1]).left : 100) - parseFloat(style.left);
    item.block = h("button.block", { style, title, tabindex: -1, "aria-label": title, onclick: () => choose(item) });
    return [item.block, japanese("span.label", { style: { left: style.left, width: `${room}%` }, "aria-hidden": true }, h("span", title))];
  });
}

// `seek` gets the moment of a click between the blocks.
export function timeline(programme, items, choose, seek) {
  const lanes = lanesOf(items), playhead = h("i.playhead", { hidden: "" });
  function onclick({ target, currentTarget, clientX }) {
    const [from, to] = extent(programme), { left, width } = currentTarget.getBoundingClientRect();
    if (!target.matches(".block")) seek(from + ((clientX - left) / width) * (to - from));
  }
  const element = h(".timeline.card",
    h(".lane-names", lanes.map(([kind]) => kindTag(kind))),
    h(".lanes", { onclick }, lanes.map(([kind, own]) => h(`.lane.${tint(kind)}`, blocks(programme, own, choose))), axis(programme), playhead));
  function moveTo(seconds) {
    playhead.hidden = false;
    playhead.style.left = percent(shareOf(programme, seconds));
  }
  return { element, moveTo };
}
