// One programme: its player, timeline, transcript, passages, chapters and trailer, all in step.
import { clock, dotted, empty, h, icon, japanese, kindTag, marked, refill, reveal, tabbed, tint } from "./elements.js";
import { counted, roleName, sortName, t } from "./language.js";
import { bookmark, bookmarked, firstOf, heading, keyMarks, lastOf, scoreOf, span, whereabouts } from "./passages.js";
import { player } from "./player.js";
import { why } from "./reasons.js";
import { rewriteAddress } from "./router.js";
import { extent, isTimed, labelOf, timeline } from "./timeline.js";

export const lengthOf = (programme) => (isTimed(programme) ? clock(extent(programme)[1] - extent(programme)[0]) : t("時刻なし", "no times"));
// A sentence's timecode, less its frames.
export const timeOf = (transcript, sentence) => transcript.timecode[sentence - 1]?.slice(0, 8) ?? `#${sentence}`;
export const sentenceAt = (transcript, seconds) => transcript.start.findLastIndex((start) => start <= seconds + 0.01) + 1;
export const generatedBadge = () => h("span.badge", { title: t("字幕から組み立てた文で、番組では話されていません", "Composed from the captions; nobody says it in the programme") }, t("生成", "generated"));

export function sentenceBadges({ sort, speaker }, sentence) {
  return [sort[sentence - 1] && h("span.badge", sortName(sort[sentence - 1])), speaker[sentence - 1] && h("span.speaker", speaker[sentence - 1])];
}

// `pick` gets a sentence's number, and the passage if its name was clicked.
function transcriptRows({ transcript, keys }, passages, pick) {
  const marks = Map.groupBy(keys.flatMap((key, index) => (key ? { ...key, passage: passages[index] } : [])), (key) => key.sentence);
  return transcript.text.map((text, index) => {
    const sentence = index + 1, within = passages.find((passage) => firstOf(passage) <= sentence && sentence <= lastOf(passage));
    let named = null;
    const own = (marks.get(sentence) ?? []).map((key) => ({ ...key, onclick: () => (named = key.passage) }));
    function onclick() {
      if (getSelection().isCollapsed) pick(sentence, named ?? own[0]?.passage ?? within);
      named = null;
    }
    return h(`.sentence${within ? `.within.${tint(within.kind)}` : ""}`, { tabindex: index ? -1 : 0, onclick },
      h("span.figure", timeOf(transcript, sentence)), japanese("p", sentenceBadges(transcript, sentence), marked(text, own)));
  });
}

function walkRows(event, rows) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], next = rows[rows.indexOf(event.target) + step];
  if (event.key === "Enter") event.target.click();
  if (!next) return;
  event.preventDefault();
  for (const row of rows) row.tabIndex = row === next ? 0 : -1;
  next.focus();
}

// `params` may be a bookmark. From the page around it: `reasons(passage, index)`, which may be a promise;
// the header's `actions`, a passage's `passageActions(passage)`, and `leftOut`, said in place of a missing transcript.
export function programmeView(programme, params, { reasons, actions, passageActions, leftOut }) {
  const { id, transcript } = programme;
  const passages = programme.passages.map((passage) => ({ ...passage }));
  const lines = (programme.trailer ?? []).map((line) => ({ ...line, kind: "trailer" }));
  const chapters = (programme.chapters ?? []).map((chapter) => ({ ...chapter, kind: "chapter" }));
  let current, playing = [];

  function choose(item) {
    if (!item || item === current) return;
    for (const [one, chosen] of [[current, false], [item, true]])
      if (one) for (const element of [one.card, one.block, ...(one.sort ? [] : rows.slice(firstOf(one) - 1, lastOf(one)))]) element.classList.toggle("chosen", chosen);
    current = item;
    panels.find(({ items }) => items.includes(item)).show();
    reveal(item.card, true);
    if (passages.includes(item) && reasons) explain(item);
  }
  async function explain(passage) {
    const place = passage.card.querySelector(".why > div");
    refill(place, h("small", t("調べています…", "Working it out…")));
    try {
      refill(place, why(passage, await reasons(passage, passages.indexOf(passage))));
    } catch (error) {
      refill(place, h("small", error.message));
    }
    if (passage === current) reveal(passage.card, true);
  }
  function pick(item, start) {
    if (start != null) video?.seek(start);
    choose(item);
    if (passages.includes(item)) rewriteAddress("programme", bookmark(id, item));
  }
  function open(item) {
    pick(item, item.start);
    reveal(rows[firstOf(item) - 1]);
  }
  function card(item, ...children) {
    const onkeydown = (event) => event.key === "Enter" && event.target === item.card && open(item);
    const onclick = ({ target }) => !target.closest("a, button, details") && getSelection().isCollapsed && open(item);
    return (item.card = h(`article.item.${tint(item.kind)}`, { tabindex: 0, onkeydown, onclick }, children));
  }
  function follow(now, clip) {
    const row = transcript && rows[sentenceAt(transcript, now) - 1], chapter = chapters.findLast(({ start }) => start <= now + 0.01);
    track.moveTo(now);
    if (row !== playing[0] && !text.matches(":hover")) reveal(row, true);
    for (const element of playing) element?.classList.remove("playing");
    playing = [row, chapter?.card, clip?.card];
    for (const element of playing) element?.classList.add("playing");
  }
  function seek(moment) {
    video?.seek(moment);
    if (transcript) reveal(rows[isTimed(programme) ? sentenceAt(transcript, moment) - 1 : Math.floor(moment)]);
  }

  const rows = transcript ? transcriptRows(programme, passages, (sentence, passage) => pick(passage, transcript.start[sentence - 1])) : [];
  const text = h(".pane", { onkeydown: (event) => walkRows(event, rows) }, rows, !transcript && empty(leftOut));
  for (const chapter of chapters) rows[firstOf(chapter) - 1]?.before(japanese("h4.chapter-head", labelOf(chapter)));
  const track = timeline(programme, [...chapters, ...passages, ...lines], open, seek), video = player(programme, follow);
  const when = (item) => h("small.figure.score", timeOf(transcript, firstOf(item)));
  const panels = [
    { name: t("区間", "Passages"), items: passages, element: h(".pane",
      passages.map((passage) => card(passage,
        h(".line-up", japanese(passage.name ? "b.name" : "b.muted", heading(passage)), kindTag(passage.kind), japanese("small", whereabouts(passage)), scoreOf(passage)),
        japanese("p.text", marked(passage.text, keyMarks(passage))),
        h("small.figure", span(passage)),
        reasons && h(".why", h("h4", t("選ばれた理由", "Why it was chosen")), h("")),
        passageActions && h(".actions", passageActions(passage)))),
      !passages.length && empty(programme.unread ? t("この番組はまだ抽出されていません。", "This programme has not been read yet.") : t("区間は見つかりませんでした。", "No passage was found in this programme."))) },
    { name: t("チャプター", "Chapters"), items: chapters, element: h(".pane",
      chapters.map((chapter) => card(chapter, h(".line-up", japanese("b", labelOf(chapter)), when(chapter))))) },
    { name: t("予告", "Trailer"), items: lines, element: h(".pane",
      video && h("button.more", { onclick: () => video.play(lines) }, icon("play"), t("通して再生", "Play the clips in order")),
      lines.map((line) => card(line, h(".line-up", h("span.kind", roleName(line.role)), line.generated && generatedBadge(), when(line)), japanese("p.text", line.text)))) },
  ].filter(({ items }, index) => !index || items.length).map((panel) => ({ ...panel, count: panel.items.length }));

  const wanted = params.at ? bookmarked(passages, params) : passages[0], [from] = params.at?.split("-").map(Number) ?? [];
  const gone = params.at && !wanted && !["chapter", "mention", "scene"].includes(params.kind);
  const page = h("main.workspace",
    h("header",
      h("", japanese("h1", programme.title), japanese("p.muted", dotted(programme.series, programme.date, lengthOf(programme), counted(programme.sentences, "文", "sentence"), id !== programme.title && id))),
      h("nav", actions),
      gone && h("p.note", t(`「${params.name ?? ""}」の区間は、今はありません。その位置を開きました。`, `The passage on ${params.name ?? ""} is no longer there. This is where it was.`))),
    track.element,
    h("section.card.transcript", h("h3", t("字幕", "Transcript"), video && h("small", t("文をクリックすると、そこから再生します", "Click a line to play from there"))), text),
    h("aside.card", video?.element, tabbed(panels)));
  page.onshown = () => {
    const start = wanted ? wanted.start : from;
    const row = rows[wanted ? firstOf(wanted) - 1 : isTimed(programme) && transcript ? sentenceAt(transcript, from) - 1 : from];
    choose(wanted);
    reveal(row);
    row?.classList.add("chosen");
    if (Number.isFinite(start)) video?.cue(start);
  };
  return page;
}
