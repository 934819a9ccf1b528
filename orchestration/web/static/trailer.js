// A programme's trailer: its lines swapped, ordered and rewritten, each change stored at once.
import { dotted, empty, h, icon, japanese, percent, refill } from "../shared/elements.js";
import { roleName, t } from "../shared/language.js";
import { player } from "../shared/player.js";
import { generatedBadge, timeOf } from "../shared/programme.js";
import { link } from "../shared/router.js";
import { action, complain, download, get, may, send } from "./api.js";
import { loadProgramme } from "./programmes.js";
import { orderButtons, reordered } from "./reel.js";

const LENGTHS = [15, 30, 60, null];
const seconds = (value) => t(`${value.toFixed(1)}秒`, `${value.toFixed(1)} s`);
const asNewLine = ({ role, text, sentence, generated }) => ({ role, text, sentence, generated });

export async function trailerView({ id }, signal) {
  let [programme, spot] = await Promise.all([loadProgramme(id, signal), get("trailer", { id }, signal)]);
  const editing = may("reviewer"), list = h("ol.clips.lines"), top = h(".spot"), caption = japanese("p.caption"), track = h(".spot-track");
  let offered, saving = Promise.resolve();

  const video = player(programme, (_, clip) => {
    refill(caption, clip?.text);
    for (const parent of [list, track]) [...parent.children].forEach((child, index) => child.classList.toggle("playing", index === clip?.index));
  });
  const clips = () => spot.timeline.map((row, index) => ({ index, text: row.text, start: row.clip_start, end: row.clip_start + row.spot_end - row.spot_start })).filter(({ start }) => start != null);

  // One after another, each on the lines as the one before left them. Words that were refused stay, to be shortened.
  function store(request) {
    list.ariaBusy = true;
    return (saving = saving.then(request).then(draw, complain).finally(() => (list.ariaBusy = null)));
  }
  const edit = (change) => store(() => send("PATCH", "trailer", { params: { id }, body: { lines: change(spot.lines).map(asNewLine) } }));
  function setLength(length) {
    if (spot.edited && !confirm(t("この長さで組み直します。今の行は置き換わります。", "This composes it anew at that length, in place of these lines."))) return;
    store(() => send("PUT", "trailer", { params: { id, seconds: length } }));
  }
  async function offer(line, index, place) {
    if (place.childElementCount) return refill(place);
    offered ??= await get("trailer/alternatives", { id }, signal);
    const others = offered.filter((one) => one.role === line.role && !spot.lines.some(({ text }) => text === one.text));
    refill(place, others.map((one) => h("button", { onclick: () => edit((lines) => lines.with(index, one)) }, japanese("span", one.text), h("small.figure", seconds(one.seconds)))),
      !others.length && h("small", t("ほかの候補はありません。", "There is no other line for this role.")));
  }
  function lineRow(line, index) {
    const others = h(".alternatives");
    const text = japanese("textarea", {
      rows: 1, maxlength: 200, readonly: !editing, "aria-label": t(`${index + 1}行目`, `Line ${index + 1}`),
      oninput: () => text.classList.toggle("unsaved", text.value !== line.text),
      onchange: () => edit((lines) => lines.with(index, { ...lines[index], text: text.value })),
      onkeydown(event) {
        if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
        event.preventDefault();
        text.blur();
      },
    }, line.text);
    return h("li.tint-trailer",
      h("span.ordinal", String(index + 1)),
      h("", h(".line-up", h("b", roleName(line.role)), line.generated && generatedBadge(), line.rewritten && h("span.badge", t("書き換え済み", "rewritten")),
        h("small.figure", dotted(timeOf(programme.transcript, line.sentence), seconds(line.seconds)))), text, others),
      h(".actions",
        video && h("button.button.small", { "aria-label": t("この行を再生", "Play this line"), onclick: () => video.play(clips().filter((clip) => clip.index === index)) }, icon("play")),
        editing && [
          action(".small", [icon("swap"), t("差し替え", "Swap")], () => offer(line, index, others)),
          orderButtons(index, spot.lines.length, (from, to) => edit((lines) => reordered(lines, from, to))),
          h("button.button.small.bad", { "aria-label": t("この行を外す", "Drop this line"), onclick: () => edit((lines) => lines.toSpliced(index, 1)) }, icon("cross"))]));
  }
  function draw(stored) {
    const typing = document.activeElement, place = [...list.querySelectorAll("textarea")].indexOf(typing);
    spot = stored;
    refill(list, spot.lines.map(lineRow), !spot.lines.length && empty(t("予告に使える文がありません。", "No sentence of this programme is fit for a trailer."), h("br"), spot.declined ?? spot.reason));
    if (typing.defaultValue === spot.lines[place]?.text && place >= 0) { // the editor has gone on to another line
      list.querySelectorAll("textarea")[place].replaceWith(typing);
      typing.focus();
    }
    refill(track, spot.timeline.map((row, index) => h("span", { style: { width: percent((row.spot_end - row.spot_start) / spot.seconds) }, title: row.text }, row.role === "end_tag" ? t("題名", "title") : String(index + 1))));
    refill(top, h("b.figure", seconds(spot.seconds)),
      editing && h(".actions", { role: "group", "aria-label": t("長さ", "Length") }, LENGTHS.map((length) =>
        h("button.button.small", { "aria-pressed": String(length === (spot.fixed ? spot.seconds : null)), onclick: () => setLength(length) }, length ? t(`${length}秒`, `${length} s`) : t("指定なし", "Any length")))),
      editing && spot.edited && h("button.button.small", { onclick: () => confirm(t("編集を捨てますか？", "Drop the edits?")) && store(() => send("DELETE", "trailer", { params: { id } })) }, icon("undo"), t("元に戻す", "Reset")));
  }
  const save = (format, label, extension = format) => action("", [icon("download"), label], async () => {
    await saving;
    await download(`${programme.title}.trailer.${extension}`, "trailer/file", { params: { id, format } });
  });

  draw(spot);
  if (clips().length) video?.cue(clips()[0].start);
  return h("main.trailer",
    h("header", h("", japanese("h1", programme.title), japanese("p.muted", dotted(t("予告", "Trailer"), programme.series, programme.date))),
      h("nav", h("a.button", { href: link("programme", { id }) }, t("番組を開く", "Open the programme")))),
    h("section.card", top, track, list,
      editing && h("p.hint", t("文をクリックすると書き換えられます。変更はその場で保存されます。", "Click a line to rewrite it. Each change is saved at once."))),
    h("aside",
      h("section.card.preview", h("h3", t("プレビュー", "Preview")),
        video ? [video.element, caption, h("button.more", { onclick: () => clips().length && video.play(clips()) }, icon("play"), t("通して再生", "Play the clips in order"))]
        : empty(t("カタログに映像を登録すると、ここで再生できます。", "Name a video in the catalogue to play it here."))),
      h("section.card", h("h3", t("書き出し", "Download")),
        h(".actions.padded", save("script", t("原稿", "Script"), "txt"), save("edl", "EDL"), save("otio", "OTIO"), save("csv", "CSV"), video && save("mp4", t("動画", "Video"))))));
}
