// Operations: uploads, jobs, the files that were refused, and the nightly runs.
import { bar, clock, dotted, empty, h, icon, japanese, kindTag, refill } from "../shared/elements.js";
import { counted, kindName, language, number, t, vocabulary } from "../shared/language.js";
import { link, pageOf, pager, redraw } from "../shared/router.js";
import { action, complain, get, send, toast, visit } from "./api.js";

const PAGE = 15;
const LIVE = ["queued", "running"];
const jobName = vocabulary({ ingest: "取り込み", extract: "区間の抽出", chapters: "チャプター分け", trailer: "予告の作成", train: "学習", promote: "モデルの採用", evaluate: "評価", nightly: "夜間実行", render: "動画の書き出し" });
const stateName = vocabulary({ queued: "待機中", running: "実行中", done: "完了", failed: "失敗", cancelled: "中止", interrupted: "中断", unreadable: "読めません" });
const stepName = vocabulary({
  "Comparing with the archive": "アーカイブと照合", "Copying into the store": "保存", "Reading and parsing": "読み込みと解析", Extracting: "抽出", "Finding chapters": "チャプターを検出", Composing: "予告を作成", Scoring: "採点",
  "Counting words": "語を集計", "collecting examples": "例を収集", "enumerating patterns": "パターンを列挙", "matching patterns": "パターンを照合", boosting: "ブースティング",
});
export const moment = (iso) => (iso ? new Date(iso).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }) : "");
const stateBadge = ({ state }) => h(`span.badge${{ done: ".good", failed: ".bad", unreadable: ".bad", running: ".for", queued: ".for" }[state] ?? ""}`, stateName(state));

export async function submitJob(body) {
  await send("POST", "jobs", { body });
  toast(t("ジョブを登録しました", "The job is submitted"));
  if (location.hash === link("jobs")) redraw();
  else location.assign(link("jobs"));
}

function operations(view, ...children) {
  const tab = (target, label) => h("a", { href: link(target), "aria-current": target === view && "page" }, label);
  return h("main.page",
    h("header", h("h1", t("運用", "Operations")), h("nav", visit.flower_url && h("a.button", { href: visit.flower_url, target: "_blank", rel: "noreferrer" }, "Flower", icon("away")))),
    h("nav.tabs", tab("jobs", t("ジョブ", "Jobs")), tab("problems", t("取り込みの問題", "Refused files")), tab("nightly", t("夜間実行の履歴", "Nightly runs"))),
    children);
}

function uploader() {
  const { most_upload_bytes: mostBytes, most_upload_files: mostFiles } = visit;
  const limits = t(`1回に${number(mostFiles)}ファイル、${mostBytes / 2 ** 20} MB まで`, `Up to ${number(mostFiles)} files and ${mostBytes / 2 ** 20} MB at once`);
  async function upload(files) {
    if (!files.length) return;
    if (files.length > mostFiles || files.reduce((sum, { size }) => sum + size, 0) > mostBytes) return toast(t("大きすぎて送れません", "That is too large to send"), { detail: limits, bad: true });
    const body = new FormData();
    for (const file of files) body.append("files", file);
    zone.ariaBusy = true;
    await send("POST", "uploads", { body }).then(redraw, complain);
    zone.ariaBusy = null;
    input.value = "";
  }
  const input = h("input", { type: "file", multiple: "", onchange: () => upload([...input.files]) });
  const zone = h("label.card.drop", {
    ondragover: (event) => event.preventDefault(),
    ondrop(event) {
      event.preventDefault();
      upload([...event.dataTransfer.files]);
    },
  }, icon("upload"), h("b", t("字幕ファイルをドロップ、またはクリックして選択", "Drop caption files here, or click to choose")), h("small", dotted(t("SRT・WebVTT・ASS・TTML など", "SRT, WebVTT, ASS, TTML and more"), limits)), input);
  return zone;
}

function starter() {
  const row = (job, words) => h("li", h("", h("b", jobName(job)), h("small", words)), action(".small", t("実行", "Run"), () => submitJob({ job }), { "aria-label": `${t("実行", "Run")}: ${jobName(job)}` }));
  return h("ul.card.starter",
    row("extract", t("新しい番組と、モデルが変わった番組を読みます", "Reads what is new, or was read by another model")),
    row("chapters", t("番組を話題ごとに区切ります", "Divides programmes into their items")),
    row("trailer", t("すべての番組の予告を作ります", "Composes every programme's trailer")),
    row("nightly", t("取り込み・再学習・抽出を今すぐ行います", "Ingests, re-trains and extracts now")));
}

function progress(job) {
  if (!LIVE.includes(job.state) && !(job.total > job.done)) return null;
  const waiting = job.state === "queued" && visit.runs_jobs ? t("まもなく始まります", "About to start") : job.waiting;
  return [
    bar(job.total ? job.done / job.total : 0),
    h("small.figure", dotted(job.phase.split(": ").map(stepName).join(": "), job.total > 0 && `${number(job.done)} / ${number(job.total)}`,
      job.seconds_left > 0 && t(`残り ${clock(job.seconds_left)}`, `${clock(job.seconds_left)} left`))),
    waiting && h("small", waiting)];
}

const scores = (name, f1, other, otherF1) => f1 != null && `F1: ${name ?? t("新しいモデル", "the new model")} ${f1.toFixed(3)}${otherF1 == null ? "" : ` / ${other} ${otherF1.toFixed(3)}`}`;

function outcome({ result, error, failures, kind, spec, state }) {
  const { read, refused, extracted, divided, model, comparison: compared, retraining = [] } = result;
  return [
    h("small", dotted(read != null && t(`${number(read)}番組を取り込み`, `${number(read)} read`), extracted != null && t(`${number(extracted)}番組を処理`, `${number(extracted)} processed`),
      divided != null && t(`${number(divided)}番組を区切り`, `${number(divided)} divided`), kind === "train" && model, compared && scores(compared.model, compared.f1, compared.in_use, compared.in_use_f1))),
    refused > 0 && h("a.note", { href: link("problems") }, t(`${number(refused)}ファイルを読めませんでした。原因を見る ›`, `${counted(refused, "", "file")} refused. See why ›`)),
    retraining.map((one) => h("p.line-up", kindTag(one.kind), h(one.promoted ? "span.badge.good" : "span.badge", one.promoted ? t("採用", "promoted") : t("据え置き", "kept")),
      h("small", dotted(one.reason, scores(one.model, one.f1, one.previous, one.previous_f1))))),
    error && japanese("p.note.bad", error),
    kind === "promote" && state === "failed" && compared?.refusal && h("", action(".small.bad", t("それでも採用する", "Promote it all the same"), () => submitJob({ job: "promote", model: spec.model, force: true }))),
    failures.length > 0 && h("details", h("summary", counted(failures.length, "件を除外しました", "file set aside")), failures.map((failure) => japanese("p", h("small", failure))))];
}

function jobRow(job, refresh) {
  const steer = (verb, label) => action(".small", label, () => send("POST", `jobs/${job.id}/${verb}`).then(refresh));
  const { uploads = [], recipe, model } = job.spec;
  const about = dotted(uploads[0] && uploads[0] + (uploads[1] ? t(` ほか${uploads.length - 1}件`, ` and ${uploads.length - 1} more`) : ""), recipe && kindName(recipe.kind), model);
  return h("li.job",
    h("", stateBadge(job)),
    h(".named", h("b", uploads.length ? t("字幕のアップロード", "Upload") : jobName(job.kind)), about && japanese("small", about), h("small", { title: job.id }, moment(job.submitted))),
    h(".outcome", h(".progress"), outcome(job)),
    h(".actions", LIVE.includes(job.state) ? steer("cancel", t("中止", "Cancel")) : !["done", "unreadable"].includes(job.state) && steer("resume", t("再開", "Resume"))));
}

// A row is drawn again only when more than its progress has changed, so that its buttons stay under the pointer.
async function followedJobs(view, params, kind, signal, nothing) {
  const list = h("ol"), pages = h(""), rows = new Map();
  let timer;
  async function refresh() {
    const { items, total } = await get("jobs", { kind, offset: (pageOf(params) - 1) * PAGE, limit: PAGE }, signal);
    const drawn = items.map((job) => {
      const state = JSON.stringify([job.state, job.result, job.error, job.failures]);
      if (rows.get(job.id)?.state !== state) rows.set(job.id, { state, element: jobRow(job, refresh) });
      refill(rows.get(job.id).element.querySelector(".progress"), progress(job));
      return rows.get(job.id).element;
    });
    if (!drawn.length || drawn.some((row, index) => row !== list.children[index])) {
      refill(list, drawn, !drawn.length && empty(nothing));
      refill(pages, pager(view, params, total, PAGE));
    }
    later(items.some(({ state }) => LIVE.includes(state)) ? 1000 : 5000);
  }
  function later(delay) {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(() => refresh().catch(() => later(5000)), delay);
  }
  await refresh();
  return [h("section.card", list), pages];
}

export async function jobsView(params, signal) {
  return operations("jobs", h(".columns", uploader(), starter()), await followedJobs("jobs", params, null, signal, t("ジョブはまだありません。", "No job has run yet.")));
}

export async function nightlyView(params, signal) {
  return operations("nightly", await followedJobs("nightly", params, "nightly", signal, t("夜間実行はまだ行われていません。", "There has been no nightly run.")));
}

export async function problemsView(params, signal) {
  const { items, total } = await get("problems", { offset: (pageOf(params) - 1) * PAGE, limit: PAGE }, signal).catch((error) => {
    if (error.status !== 404) throw error;
    return { items: [], total: 0 }; // there is no store yet
  });
  return operations("problems",
    h("ol.card", items.map(({ source, programme, cause, detail, warnings }) => h("li.job",
      h("", cause ? h("span.badge.bad", t("読めません", "refused")) : h("span.badge", t("注意", "warning"))),
      japanese(programme ? "a" : "span", { href: programme && link("programme", { id: programme }) }, h("b", (source ?? programme).replace(/^upload:/, ""))),
      japanese(".outcome", cause && h("p", `${cause}: ${detail}`), warnings.map((warning) => h("small", warning))))),
      !items.length && empty(t("読めなかったファイルはありません。", "No file was refused."))),
    pager("problems", params, total, PAGE));
}
