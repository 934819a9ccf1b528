// The reel: passages that were ticked, kept in this browser until they are downloaded.
import { clock, dotted, empty, h, icon, japanese, kindTag, refill } from "../shared/elements.js";
import { counted, number, t } from "../shared/language.js";
import { bookmark, heading, span } from "../shared/passages.js";
import { link } from "../shared/router.js";
import { action, download, kept, toast, visit } from "./api.js";

const reel = kept(localStorage, "reel-1", []);
const PICKED = ["programme", "kind", "name", "first_sentence", "last_sentence"];
const SHOWN = [...PICKED, "start", "end", "start_timecode", "end_timecode", "score", "text", "title", "series", "date"];
const only = (fields, record) => Object.fromEntries(fields.map((field) => [field, record[field]]));
const isSame = (one) => (other) => PICKED.every((field) => one[field] === other[field]);
const summary = (clips) => dotted(counted(clips.length, "クリップ", "clip"), clock(clips.reduce((sum, { start, end }) => sum + (end - start || 0), 0)));

function change(clips) {
  reel.write(clips);
  for (const element of document.querySelectorAll(".follows-reel")) element.draw();
}

// Draws the element now, and again whenever the reel changes.
function following(element, draw) {
  element.classList.add("follows-reel");
  (element.draw = () => draw(reel.read()))();
  return element;
}

function toggle(passage) {
  const clips = reel.read(), others = clips.filter((clip) => !isSame(passage)(clip));
  if (others.length < clips.length) return change(others);
  if (clips.length >= visit.most_picks) toast(t(`リールは${visit.most_picks}クリップまでです`, `A reel holds ${visit.most_picks} clips at most`), { bad: true });
  change([...clips, only(SHOWN, passage)].slice(0, visit.most_picks));
}

// Only a passage has a score, and only passages go into a reel.
export function reelTick(hit) {
  const box = h("input.tick", { type: "checkbox", disabled: hit.score == null, "aria-label": t(`${heading(hit)}をリールに入れる`, `Put ${heading(hit)} in the reel`), onchange: () => toggle(hit) });
  return following(box, (clips) => (box.checked = clips.some(isSame(hit))));
}

export function reelButton(passage) {
  const button = h("button.button.small", { onclick: () => toggle(passage) }, icon("film"), t("リール", "Reel"));
  return following(button, (clips) => (button.ariaPressed = clips.some(isSame(passage))));
}

export function reelTray() {
  const tray = h("section.card.tray");
  return following(tray, (clips) => refill(tray,
    h("h3", t("リール", "Reel"), clips.length > 0 && h("small", summary(clips))),
    clips.length ? [
      h("ol", clips.slice(-4).map((clip) => h("li", japanese("b", heading(clip)), japanese("small", clip.title)))),
      h("a.more", { href: link("reel") }, t("並べ替えて書き出す", "Order and download"), " ›"),
    ] : h("p.muted", t("チェックした区間を並べて、編集用のリストや動画に書き出せます。", "Tick passages, put them in order, and download them as an edit list or a video."))));
}

// `moved(from, to)` must draw the list again; the focus then follows the item.
export function orderButtons(index, count, moved) {
  const step = (by, name, label) => h(`button.button.small.${name}`, {
    "aria-label": label, title: label, "aria-disabled": !(index + by >= 0 && index + by < count),
    async onclick({ currentTarget }) {
      if (index + by < 0 || index + by >= count) return;
      const list = currentTarget.closest("ol");
      await moved(index, index + by);
      list.children[index + by]?.querySelector(`.${name}`).focus();
    },
  }, icon(name));
  return [step(-1, "up", t("前へ動かす", "Move up")), step(1, "down", t("後ろへ動かす", "Move down"))];
}
export const reordered = (items, from, to) => items.toSpliced(from, 1).toSpliced(to, 0, items[from]);

export function reelView() {
  const list = h("ol.clips"), total = h("p.muted"), title = japanese("input", { value: t("リール", "Reel"), maxlength: 100, "aria-label": t("リールの名前", "The reel's name") });
  const save = (format, label) => action("", [icon("download"), label], () =>
    download(`${title.value}.${format}`, "reel", { method: "POST", body: { picks: reel.read().map((clip) => only(PICKED, clip)), format, title: title.value } }));
  const downloads = h("nav", title, save("edl", "EDL"), save("otio", "OTIO"), save("csv", "CSV"), save("mp4", t("動画", "Video")));
  const clear = h("button.button", { onclick: () => confirm(t("リールを空にしますか？", "Empty the reel?")) && change([]) }, t("空にする", "Empty the reel"));
  following(list, (clips) => {
    refill(total, summary(clips));
    downloads.hidden = clear.hidden = !clips.length;
    refill(list, clips.map((clip, index) => h("li",
      h("span.ordinal", number(index + 1)),
      h("", h(".line-up", japanese("a.name", { href: link("programme", bookmark(clip.programme, clip)) }, heading(clip)), kindTag(clip.kind)),
        japanese("p.text", clip.text), h(".source", japanese("span", dotted(clip.series, clip.title, clip.date)), h("span.figure", span(clip)))),
      h(".actions", orderButtons(index, clips.length, (from, to) => change(reordered(clips, from, to))),
        h("button.button.small.bad", { "aria-label": t("外す", "Remove"), onclick: () => toggle(clip) }, icon("cross"))))),
      !clips.length && empty(t("検索結果にチェックを入れると、ここに並びます。", "Tick hits of a search, and they are listed here.")));
  });
  return h("main.page", h("header", h("", h("h1", t("リール", "Reel")), total), downloads), h("section.card", list), h(".actions", clear));
}
