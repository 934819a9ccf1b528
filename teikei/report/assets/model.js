// One model: its scores, curves and strongest patterns.
import { chart, patternTree } from "./charts.js";
import { empty, h, japanese, tabbed, tile, votes } from "./elements.js";
import { counted, kindName, number, roleName, t, vocabulary } from "./language.js";

const figureWord = vocabulary({ precision: "適合率", recall: "再現率", key_precision: "名前の適合率", key_recall: "名前の再現率", key_f1: "名前の F1", programmes: "番組", passages: "区間", examples: "例", trailers: "予告", lines: "行", labels: "ラベル", keys: "候補" });
export const figureName = (name) => figureWord(name).replaceAll("_", " ").replace("f1", "F1");
export const methodName = vocabulary({ default: "標準", paper: "論文どおり" });
const partName = (name) => t({ before: "前への延長", after: "後への延長" }[name] ?? roleName(name).replace(/^stage (\d+)/, "第$1段"), name);

function errorChart(model) {
  const name = model.method === "paper" ? t("学習誤り率", "training error") : model.folds_held_out ? t("検証データの損失", "held-out logistic loss") : t("損失", "logistic loss");
  const aside = model.kind === "trailer" ? t("役割ごとに、ほかの文と見分けるよう学習します。", "Each role is learned against the rest.")
    : t("後の段は前の段を通った候補だけを見るので、問題が難しくなります。", "A later stage sees only what the earlier ones pass, so its examples are harder.");
  const series = model.parts
    .map((part, colour) => {
      const points = part.losses.map((loss, round) => [round + 1, loss, `${partName(part.name)}, ${round + 1}: ${loss}`]);
      return { name: partName(part.name), colour, points, dot: points.at(-1) };
    })
    .filter(({ dot }) => dot);
  return h("section.card.errors", h("h3", t("ラウンドごとの誤り", "Error by round")),
    series.length ? [chart(series, t("ラウンド", "round"), name), h("p.muted", aside)] : empty(t("元のモデルより良くなったラウンドはありません。", "No round of this training improved on the model that it started from.")));
}

function curveChart({ curves, threshold }) {
  const series = (curves?.stages ?? []).map((stage, colour) => {
    const points = stage.map(({ recall, precision, score }) =>
      [recall, precision, `${t("スコア", "from a score of")} ${score.toFixed(2)}: ${figureName("precision")} ${precision.toFixed(2)}, ${figureName("recall")} ${recall.toFixed(2)}`]);
    return { name: t(`第${colour + 1}段まで`, `after stage ${colour + 1}`), colour, points, dot: points[stage.findIndex(({ score }) => score === threshold)] };
  });
  const [labels, programmes] = curves ? [counted(curves.labels, "区間", "labelled passage"), counted(curves.programmes, "番組", "programme")] : [];
  return h("section.card.curves", h("h3", t("適合率と再現率", "Precision against recall")),
    curves ? [
      chart(series, figureName("recall"), figureName("precision"), true),
      curves.unseen
        ? h("p.muted", t(`学習に使っていない${programmes}、${labels}で測りました。点はしきい値です。`, `On ${labels} in ${programmes} that the model was not trained on. A dot marks its threshold.`))
        : h("p.note", t(`学習に使った${programmes}、${labels}で測ったので、実際より良く見えます。`, `On ${labels} in ${programmes} that the model was trained on, so these curves flatter it.`)),
    ] : empty(t("この種類のラベルがないので、測れません。", "The store has no labels of this kind to measure the model on.")));
}

function partPanel(part) {
  const strongest = Math.max(...[...part.for, ...part.against].map(({ vote }) => Math.abs(vote)));
  const facts = (title, patterns) => patterns.length > 0 && h("", h("h4", title), votes(patterns, strongest));
  return h(".part",
    !part.stumps && empty(t("誤りを減らすパターンはありませんでした。", "This part has no patterns: none lowered the error.")),
    part.trees.length > 0 && [
      h("h4", t("係り受けの木", "Trees"), h("small", t("語は係り先の下に下がります。破線は間に語があってもよい印です。", "A word hangs from the word that it depends on. A dashed line skips one word or more."))),
      h(".patterns", part.trees.map(patternTree))],
    h(".columns", facts(t("加点する特徴", "Facts for"), part.for), facts(t("減点する特徴", "Facts against"), part.against)));
}

export function modelView(model, actions) {
  const parts = model.parts.map((part) => ({ name: partName(part.name), count: part.stumps, element: partPanel(part) }));
  const tabs = parts.length > 0 && tabbed(parts);
  parts[model.parts.findIndex(({ trees }) => trees.length)]?.show();
  return h("main.page",
    h("header",
      h("", japanese("h1", model.name), h("p.muted", t(`${kindName(model.kind)}のモデル · 方式: ${methodName(model.method)}`, `A ${model.kind} model, trained by the ${model.method} method`))),
      h("nav", actions)),
    h(".tiles",
      Object.entries(model.scores).map(([name, value]) => tile(value.toFixed(2), figureName(name) + t("（検証）", ", held out"))),
      Object.entries(model.data).slice(0, 2).map(([name, value]) => tile(number(value), t(`学習した${figureName(name)}`, `${figureName(name)} trained on`))),
      model.threshold != null && tile(model.threshold.toFixed(2), t("しきい値", "threshold"))),
    h(".columns", errorChart(model), model.threshold != null && curveChart(model)),
    h("section.card", h("h3", t("効いているパターン", "Strongest patterns"), h("small", t("当てはまると、その点数が加わります", "A pattern that holds adds its vote"))), tabs));
}
