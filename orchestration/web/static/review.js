// One passage at a time, with one key for each verdict; and marking a passage that the model missed.
import { dotted, empty, h, icon, japanese, kindTag, refill } from "../shared/elements.js";
import { counted, kindName, t } from "../shared/language.js";
import { bookmark, heading, scoreOf } from "../shared/passages.js";
import { player } from "../shared/player.js";
import { sentenceAt } from "../shared/programme.js";
import { go, link } from "../shared/router.js";
import { complain, get, kept, toast } from "./api.js";
import { covered, passageEditor } from "./editor.js";
import { loadProgramme } from "./programmes.js";
import { given, saveVerdict, undoVerdict } from "./verdicts.js";

const BATCH = 40;
const skipped = kept(sessionStorage, "skipped-1", []);
const identity = ({ programme, kind, name, start }) => JSON.stringify([programme, kind, name, start]);
const VERDICT_NAMES = { yes: t("正しい", "right"), no: t("誤り", "wrong"), skip: t("スキップ", "skipped") };
const key = (name) => h("kbd", name);

async function passageKinds(signal) {
  const { items } = await get("models", {}, signal);
  return [...new Set(["place", ...items.map(({ kind }) => kind)])].filter((kind) => kind !== "trailer");
}

// By the keys' positions, which an IME does not change. `commands` maps codes to functions.
function listen(commands, signal) {
  addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === 229 && event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input")) return void (["Enter", "Escape"].includes(event.key) && event.target.blur());
    const isArrow = event.code.startsWith("Arrow");
    if (!commands[event.code] || (event.repeat && !isArrow) || (isArrow && event.target.matches("select"))) return;
    event.preventDefault();
    commands[event.code](event);
  }, { signal });
}

// A programme's sentences with a draft among them, its video, and the keys that work on both.
function desk(programme, draft, kinds, changed) {
  const { transcript } = programme, editor = passageEditor(transcript, draft, kinds, changed), shown = { ...draft };
  const video = player(programme, (now) => {
    editor.pane.querySelector(".playing")?.classList.remove("playing");
    editor.pane.children[sentenceAt(transcript, now) - 1]?.classList.add("playing");
  });
  // An end that was not moved keeps its own time.
  const passage = (found) => ({
    kind: draft.kind, name: draft.name.trim(),
    start: found && draft.first === shown.first ? found.start : transcript.start[draft.first - 1],
    end: found && draft.last === shown.last ? found.end : transcript.end[draft.last - 1],
  });
  const nudge = (step) => (event) => editor.nudge(step, event.shiftKey ? "first" : "last");
  if (draft.first) video?.cue(passage().start);
  return {
    editor, video, passage,
    isMended: () => Object.keys(shown).some((field) => shown[field] !== draft[field]),
    commands: { ArrowUp: nudge(-1), ArrowDown: nudge(1), KeyE: () => editor.nameBox.select(), KeyP: () => draft.first && video?.play([passage()]) },
  };
}

const guide = () => h("section.card", h("h3", t("直しかた", "Mending")), h("dl.guide",
  h("dt", t("名前", "Name")), h("dd", t("区間の中の言葉をクリックするか、なぞります。隣の言葉はつながります。", "Click or drag over words of the passage. A word beside the name joins it."), " ", key("E"), t(" で入力。", " to type.")),
  h("dt", t("範囲", "Ends")), h("dd", t("前後の文をクリックします。", "Click a sentence around it. "), key("↑"), key("↓"), t(" で終わり、", " move the end, and with "), key("Shift"), t(" つきで始まり。", " the start.")),
  h("dt", t("映像", "Video")), h("dd", key("P"), t(" で区間を再生します。", " plays the passage."))));

export async function reviewView(params, signal) {
  const kinds = await passageKinds(signal), card = h("section.card.judged"), screen = h(".card.screen"), log = h("section.card.log");
  let queue = [], row, now, busy = false, loaded = {};

  // From a place of its own, so that two reviewers seldom meet.
  async function fetchQueue() {
    const passed = new Set(skipped.read());
    const { items, revision } = await get("review", { kind: params.kind, limit: Math.min(BATCH + passed.size, 1000) }, signal);
    const fresh = items.filter((one) => !passed.has(identity(one))).map((one) => ({ ...one, seen: revision }));
    const turn = Math.floor(Math.random() * fresh.length);
    queue = [...fresh.slice(turn), ...fresh.slice(0, turn)];
  }
  async function showNext() {
    row = now = null; // if the next can't be loaded, no key may judge the last again
    drawLog();
    try {
      if (!queue.length) await fetchQueue();
      if (queue.length && loaded.id !== queue[0].programme) loaded = await loadProgramme(queue[0].programme, signal);
    } catch (error) {
      if (error.status === 404) queue.shift();
      return refill(card, h(".finished", h("h2", error.message), empty(error.detail), h("button.button", { onclick: () => run(showNext) }, t("もう一度", "Try again"))));
    }
    row = queue.shift();
    if (row) return drawPassage(loaded);
    refill(screen);
    refill(card, h(".finished", icon("check"), h("h2", t("確認する区間はもうありません", "Nothing is left to review")),
      skipped.read().length > 0 && h("button.button", { onclick: () => run(() => (skipped.write([]), showNext())) }, t("スキップしたものを見る", "Show the skipped ones"))));
  }
  function drawPassage(programme) {
    const rightLabel = h("span", t("正しい", "Right"));
    now = desk(programme, { kind: row.kind, name: row.name, ...covered(programme.transcript, row.start, row.end) }, kinds,
      () => refill(rightLabel, now.isMended() ? t("直して保存", "Save as mended") : t("正しい", "Right")));
    const button = (selector, code, picture, label) => h(`button.button${selector}`, { onclick: commands[code] }, icon(picture), label, key(code.at(-1)));
    refill(screen, now.video?.element);
    refill(card,
      h(".asked",
        h("p.muted", t(`この区間は、この${kindName(row.kind)}を紹介していますか`, `Does this passage present this ${row.kind}?`), scoreOf(row)),
        h(".naming", now.editor.nameBox, now.editor.kindBox),
        japanese("a.source", { href: link("programme", { ...bookmark(programme.id, row), kind: "mention" }) }, dotted(programme.series, programme.title, programme.date))),
      now.editor.pane,
      h(".verdicts", button(".primary.good", "KeyY", "check", rightLabel), button(".primary.bad", "KeyN", "cross", t("誤り", "Wrong")),
        button("", "KeyS", "skip", t("スキップ", "Skip")), button("", "KeyU", "undo", t("取り消す", "Undo"))));
    now.editor.show();
  }
  function drawLog() {
    const all = given.read(), judged = all.filter(({ verdict }) => verdict !== "skip").length;
    refill(log, h("h3", t("これまでの判定", "Your verdicts"), h("small", counted(judged, "件を保存済み", "saved verdict"))),
      h("ol", all.slice(-8).reverse().map((one) => h("li", h(`span.badge${{ yes: ".good", no: ".bad" }[one.verdict] ?? ""}`, VERDICT_NAMES[one.verdict]), japanese("span", heading({ score: 1, ...one })), kindTag(one.kind)))),
      !all.length && empty(t("判定はその場で保存されます。", "Each verdict is saved at once.")));
  }
  // A key pressed meanwhile is dropped: it would judge a passage that nobody has seen.
  async function run(work) {
    if (busy) return;
    card.ariaBusy = busy = true;
    try {
      await work();
    } catch (error) {
      complain(error);
      drawLog();
    } finally {
      card.ariaBusy = busy = false;
    }
  }
  const judge = (verdict) => () => row && run(async () => {
    try {
      await saveVerdict({ programme: row.programme, verdict, passage: verdict === "yes" ? now.passage(row) : row, found: row, seen: row.seen });
    } catch (error) {
      if (error.status !== 409) throw error;
      toast(t("ほかの人が先に違う判定をしたので、そちらを残しました", "Someone else judged it otherwise first, and theirs is kept"), { detail: error.detail, bad: true });
    }
    await showNext();
  });
  const skip = () => row && run(() => {
    skipped.write([...skipped.read(), identity(row)]);
    given.write([...given.read(), { verdict: "skip", name: row.name, kind: row.kind, row }]);
    return showNext();
  });
  const undo = () => given.read().length && run(async () => {
    const back = (await undoVerdict()).row;
    if (back) skipped.write(skipped.read().filter((one) => one !== identity(back)));
    queue = [back, row, ...queue].filter((one, index) => one && !(index && back && identity(one) === identity(back)));
    await showNext();
  });
  const commands = { KeyY: judge("yes"), KeyN: judge("no"), KeyS: skip, KeyU: undo };
  for (const code of ["ArrowUp", "ArrowDown", "KeyE", "KeyP"]) commands[code] = (event) => now?.commands[code](event);

  await showNext();
  listen(commands, signal);
  const choice = (kind, label) => h("a.button", { href: link("review", { kind }), "aria-current": params.kind === kind }, label);
  const page = h("main.review",
    h("header", h("h1", t("レビュー", "Review")), h("nav", choice(undefined, t("すべて", "All")), kinds.map((kind) => choice(kind, kindName(kind))))),
    card, h("aside", screen, log, guide()));
  page.onshown = () => now?.editor.show();
  return page;
}

export async function missedView({ id }, signal) {
  const [programme, kinds] = await Promise.all([loadProgramme(id, signal), passageKinds(signal)]), draft = { kind: kinds[0], name: "" };
  const { editor, video, passage, commands } = desk(programme, draft, kinds, () => (save.disabled = !draft.first));
  async function add() {
    if (save.disabled) return;
    save.disabled = true;
    try {
      await saveVerdict({ programme: id, verdict: "yes", passage: passage(), seen: programme.revision });
      go("programme", bookmark(id, passage()));
    } catch (error) {
      save.disabled = false;
      complain(error);
    }
  }
  const save = h("button.button.primary.good", { disabled: "", onclick: add }, icon("check"), t("区間を追加", "Add the passage"), key("Y"));
  listen({ ...commands, KeyY: add }, signal);
  return h("main.review",
    h("header", h("", h("h1", t("見落としを追加", "Mark a missed passage")), japanese("p.muted", dotted(programme.series, programme.title, programme.date)))),
    h("section.card.judged",
      h(".asked", h("p.muted", t("区間の文をクリックし、次に名前をクリックしてください", "Click the passage's sentences, then its name")), h(".naming", editor.nameBox, editor.kindBox)),
      editor.pane,
      h(".verdicts", save, h("a.button", { href: link("programme", { id }) }, t("やめる", "Cancel")))),
    h("aside", h(".card.screen", video?.element), guide()));
}
