// Each kind's models side by side, to be trained, promoted and rolled back.
import { h, japanese, kindTag, refill, tint } from "../shared/elements.js";
import { number, t } from "../shared/language.js";
import { figureName, methodName, modelView } from "../shared/model.js";
import { link, redraw } from "../shared/router.js";
import { action, get, may, send, toast } from "./api.js";
import { moment, submitJob } from "./jobs.js";

const SHOWN = 4; // of a kind, until more are asked for

function modelCard({ name, method, created, in_use: inUse }, signal) {
  const figures = h("dl.figures");
  get("model", { name }, signal).then(({ scores, data }) => refill(figures,
    Object.entries(scores).map(([field, value]) => [h("dt", figureName(field)), h("dd.figure", h("b", value.toFixed(2)))]),
    Object.entries(data).slice(0, 2).map(([field, value]) => [h("dt", t(`学習した${figureName(field)}`, `${figureName(field)} trained on`)), h("dd.figure", number(value))])),
  (error) => refill(figures, h("dt", error.message)));
  return h(inUse ? "article.model.in-use" : "article.model",
    h(".line-up", japanese("b", name), inUse && h("span.badge.good.score", t("使用中", "in use"))),
    h("small", created ? `${moment(created)} · ${methodName(method)}` : t("同梱のモデル", "Bundled")),
    figures,
    h(".actions", h("a.button.small", { href: link("model", { name }) }, t("詳しく見る", "Details")),
      may("operator") && !inUse && action(".small", t("比べて採用", "Compare and promote"), () => submitJob({ job: "promote", model: name }))));
}

function kindSection([kind, own], signal) {
  const waiting = own.toReversed().sort((one, other) => other.in_use - one.in_use), cards = h(".models");
  const more = h("button.more", { onclick: extend }, t("古いモデルも見る", "Show older models"));
  function extend() {
    cards.append(...waiting.splice(0, SHOWN).map((model) => modelCard(model, signal)));
    more.hidden = !waiting.length;
  }
  async function rollBack() {
    if (!confirm(t("ひとつ前に使っていたモデルに戻しますか？", "Go back to the model that was in use before?"))) return;
    const { name } = await send("POST", "models/rollback", { body: { kind } });
    toast(t(`${name} に戻しました`, `${name} is in use again`));
    redraw();
  }
  extend();
  return h(`section.card.${tint(kind)}`,
    h("h3", kindTag(kind), may("operator") && h(".actions.score",
      action(".small", t("ラベルから学習", "Train on the labels"), () => submitJob({ job: "train", kind })), own.length > 1 && action(".small", t("前のモデルに戻す", "Roll back"), rollBack))),
    cards, more);
}

export async function modelsView(_, signal) {
  const { items } = await get("models", {}, signal), rank = ([kind]) => ({ place: 0, person: 1, trailer: 3 })[kind] ?? 2;
  return h("main.page",
    h("header", h("", h("h1", t("モデル", "Models")),
      h("p.muted", t("数値は、各モデルが学習時に取り分けたデータでの成績です。採用するときに、同じラベルで比べます。", "Each model's scores are on data that its own training held out. A promotion compares two on the same labels.")))),
    h(".kinds", [...Map.groupBy(items, ({ kind }) => kind)].sort((one, other) => rank(one) - rank(other)).map((entry) => kindSection(entry, signal))));
}

export async function modelPage({ name }, signal) {
  return modelView(await get("model/report", { name }, signal), h("a.button", { href: link("models") }, t("‹ モデルの一覧", "‹ All models")));
}
