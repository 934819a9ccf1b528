// Data reaches the page only as text nodes and attribute values, never as markup.
import { kindName, number, t } from "./language.js";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

// h("p.note", {title: "…"}, child, …); the attributes may be left out.
function builder(create) {
  return (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = create(tag || "div");
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    element.classList.add(...classes);
    return fill(element, attributes, children);
  };
}
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
export const japanese = (selector, ...children) => fill(h(selector, ...children), { lang: "ja" }, []);
export const refill = (element, ...children) => element.replaceChildren(...children.flat(Infinity).filter(Boolean));

export const percent = (share) => `${100 * share}%`;
export const signed = (vote) => `${vote < 0 ? "−" : "+"}${Math.abs(vote).toFixed(2)}`;
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const bar = (share) => h("span.bar", h("i", { style: { width: percent(share) } }));
export const empty = (...words) => h("p.empty", words);
export const tile = (value, label) => h(".tile.card", h("b", value), h("span", label));

const TINTED = ["place", "person", "trailer", "chapter", "mention", "scene"];
export const tint = (kind) => `tint-${TINTED.includes(kind) ? kind : kind.codePointAt(0) % 3}`;
export const kindTag = (kind) => h(`span.kind.${tint(kind)}`, kindName(kind));

export function clock(seconds) {
  const whole = Math.max(Math.floor(seconds), 0), two = (value) => String(Math.floor(value)).padStart(2, "0");
  return (whole < 3600 ? "" : `${Math.floor(whole / 3600)}:`) + `${two((whole / 60) % 60)}:${two(whole % 60)}`;
}

const ICONS = {
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  play: "M8 5v14l11-7z", check: "m5 12.5 4.5 4.5L19 7.5", cross: "M6 6l12 12M18 6 6 18", plus: "M12 5v14M5 12h14",
  up: "m6 14 6-6 6 6", down: "m6 10 6 6 6-6", skip: "m6 6 6 6-6 6m7-12 6 6-6 6", undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14", upload: "M12 16V5m-5 4 5-5 5 5M5 20h14", swap: "m16 4 4 4-4 4M20 8H6m2 4-4 4 4 4m-4-4h14",
  film: "M4 5h16v14H4zM8 5v14m8-14v14M4 12h4m8 0h4", away: "M14 5h5v5m0-5-8 8M10 6H5v13h13v-5",
};
export const icon = (name) => svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

// Marks are {from, to, kind, onclick}, in code points as Python counts them. One with no kind is a typed word.
export function marked(text, marks) {
  const chars = [...text], parts = [];
  let done = 0;
  for (const { from, to, kind, onclick } of marks.toSorted((one, other) => one.from - other.from)) {
    if (to <= Math.max(from, done)) continue;
    const start = Math.max(from, done);
    parts.push(chars.slice(done, start).join(""), h(kind ? `mark.${tint(kind)}` : "mark.typed", { onclick }, chars.slice(start, (done = to)).join("")));
  }
  return [...parts, chars.slice(done).join("")];
}

export function votes(patterns, strongest = Math.max(...patterns.map(({ vote }) => Math.abs(vote)))) {
  return h("ul.votes", patterns.map(({ pattern, vote, words }) =>
    h(vote < 0 ? "li.against" : "li.for",
      japanese("span", pattern, words && !pattern.endsWith(`: ${words}`) && h("q", words)),
      bar(Math.abs(vote) / strongest), h("span.figure", signed(vote)))));
}

// Unlike scrollIntoView, this moves the pane alone and leaves the page where it is.
export function reveal(element, onlyIfHidden) {
  const pane = element?.closest(".pane");
  if (!pane) return;
  const top = element.offsetTop - pane.scrollTop;
  if (onlyIfHidden && top >= 0 && top + element.offsetHeight <= pane.clientHeight) return;
  pane.scrollTop = element.offsetTop - Math.max((pane.clientHeight - element.offsetHeight) / 3, 8);
}

// Each panel is {name, count, element}, and gets its `show`.
export function tabbed(panels) {
  const show = (wanted) => panels.forEach((one) => {
    one.element.hidden = one !== wanted;
    one.tab.setAttribute("aria-selected", one === wanted);
  });
  for (const panel of panels) {
    panel.show = () => show(panel);
    panel.tab = h("button", { role: "tab", onclick: panel.show }, panel.name, panel.count != null && h("span.figure", number(panel.count)));
  }
  show(panels[0]);
  return [h(".tabs", { role: "tablist" }, panels.map(({ tab }) => tab)), panels.map(({ element }) => element)];
}

// It acts on submission, which an IME's Enter is not.
export function searchBox(value, placeholder, submit) {
  const box = japanese("input", { type: "search", value, placeholder, maxlength: 100, "aria-label": placeholder });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(box.value.trim());
  };
  return h("form.search-box", { role: "search", onsubmit }, icon("search"), box, h("button.button.primary", t("検索", "Search")));
}
