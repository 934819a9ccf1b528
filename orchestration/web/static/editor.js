// A passage among its sentences, with its name and ends mended by clicking.
import { h, japanese, refill, reveal, tint } from "../shared/elements.js";
import { kindName, t } from "../shared/language.js";
import { sentenceBadges, timeOf } from "../shared/programme.js";

const WORDS = new Intl.Segmenter("ja", { granularity: "word" });
const REACH = 6; // sentences; a click further away starts a passage anew

// The sentences that lie mostly between two times, as the store counts them.
export function covered({ start, end }, from, to) {
  const numbers = start.map((_, index) => index + 1), middle = (one) => (start[one - 1] + end[one - 1]) / 2;
  const inside = numbers.filter((one) => from <= middle(one) && middle(one) <= to);
  const own = inside.length ? inside : numbers.filter((one) => start[one - 1] <= to && from < end[one - 1]);
  return { first: own[0], last: own.at(-1) };
}

// `draft` is {kind, name, first, last}; with no `first`, nothing is marked yet. It is changed in place.
export function passageEditor(transcript, draft, kinds, changed) {
  const count = transcript.text.length, pane = h(".pane.editor"), drawn = [];
  const nameBox = japanese("input.name", { "aria-label": t("名前", "Name"), placeholder: t("字幕に名前なし", "No name in the captions"), maxlength: 200, oninput: () => change({ name: nameBox.value }) });
  const kindBox = h("select", { "aria-label": t("種類", "Kind"), onchange: () => change({ kind: kindBox.value }) },
    [...new Set([...kinds, draft.kind])].map((kind) => h("option", { value: kind, selected: kind === draft.kind }, kindName(kind))));
  const within = (sentence) => draft.first <= sentence && sentence <= draft.last;

  function change(fields) {
    Object.assign(draft, fields);
    if (nameBox.value !== draft.name) nameBox.value = draft.name; // setting it would break off an IME's composition
    draw();
    changed();
  }
  function moveEdge(edge, sentence) {
    const to = Math.min(Math.max(sentence, 1), count), { first = to, last = to } = draft;
    change(edge === "first" ? { first: to, last: Math.max(last, to) } : { first: Math.min(first, to), last: to });
  }
  function takeIn(sentence) {
    if (!draft.first || sentence < draft.first - REACH || sentence > draft.last + REACH) change({ first: sentence, last: sentence });
    else moveEdge(sentence < draft.first ? "first" : "last", sentence);
  }
  // A word beside the name joins it, one at its edge leaves it, and any other becomes it.
  function pickWord(text, from, to) {
    const at = draft.name ? text.indexOf(draft.name) : -1, end = at + draft.name.length;
    let range = [from, to];
    if (at >= 0 && from === end) range = [at, to];
    else if (at >= 0 && to === at) range = [from, end];
    else if (at >= 0 && from === at && to < end) range = [to, end];
    else if (at >= 0 && to === end && from > at) range = [at, from];
    change({ name: text.slice(...range).trim() });
  }
  // Cut at the name's edges too, so that it is marked exactly.
  function words(text) {
    const at = draft.name ? text.indexOf(draft.name) : -1, end = at < 0 ? -1 : at + draft.name.length;
    const cuts = [...new Set([...[...WORDS.segment(text)].map(({ index }) => index), at, end, text.length])].filter((cut) => cut >= 0).sort((one, other) => one - other);
    return cuts.slice(1).map((to, index) => {
      const from = cuts[index], word = text.slice(from, to), onclick = () => getSelection().isCollapsed && pickWord(text, from, to);
      return h(from >= at && to <= end ? "mark.word" : "span.word", { onclick: /[\p{L}\p{N}・ ]/u.test(word) ? onclick : null }, word);
    });
  }
  function row(sentence) {
    const text = transcript.text[sentence - 1], inside = within(sentence);
    const edge = (which, label) => h("button.button.small", { tabindex: -1, onclick: () => moveEdge(which, sentence) }, label);
    return h(`.sentence${inside ? `.within.chosen.${tint(draft.kind)}` : ""}`, { onclick: ({ target }) => !inside && !target.closest("button") && getSelection().isCollapsed && takeIn(sentence) },
      h("span.figure", timeOf(transcript, sentence)),
      japanese("p", sentenceBadges(transcript, sentence), inside ? words(text) : text),
      h(".edges", edge("first", t("ここから", "From here")), edge("last", t("ここまで", "To here"))));
  }
  // Only the rows that are or were in the passage are drawn again.
  function draw() {
    for (let sentence = 1; sentence <= count; sentence++) {
      const old = drawn[sentence - 1];
      if (old && !within(sentence) && !old.matches(".within")) continue;
      drawn[sentence - 1] = row(sentence);
      old?.replaceWith(drawn[sentence - 1]);
    }
  }
  pane.onpointerup = () => {
    const selection = getSelection(), name = selection.toString().trim(), line = selection.anchorNode?.parentElement.closest(".sentence");
    const sentence = drawn.indexOf(line) + 1;
    if (!name || !sentence || !transcript.text[sentence - 1].includes(name)) return;
    setTimeout(() => { // after the click that ends the drag
      if (!within(sentence)) takeIn(sentence);
      change({ name });
      selection.removeAllRanges();
    });
  };
  // ↑ and ↓ move the end, and with Shift the start.
  function nudge(step, edge) {
    moveEdge(edge, (draft[edge] ?? 0) + step);
    reveal(drawn[draft[edge] - 1], true);
  }
  nameBox.value = draft.name;
  draw();
  refill(pane, drawn);
  return { pane, nameBox, kindBox, nudge, show: () => reveal(drawn[draft.first - 1]) };
}
