// Why a passage was chosen: first in plain words, then as the patterns' votes.
import { h, japanese, votes } from "./elements.js";
import { t } from "./language.js";

// By the pattern's attribute, which is Japanese. The first that fits is used. `word` is what it matched.
const PLAIN = [
  [/^キーの末尾の[語字]$/, (word) => t(`名前が「${word}」で終わる`, `The name ends in ${word}`)],
  [/^キーの先頭の語$/, (word) => t(`名前が「${word}」で始まる`, `The name starts with ${word}`)],
  [/^キーの付属語$|キーの役割$|^直後の/, (word) => word && t(`名前のすぐ後に「${word}」が続く`, `${word} follows the name`)],
  [/^前の文の/, (word) => word && t(`前の文に「${word}」がある`, `The sentence before has ${word}`)],
  [/^次の文の/, (word) => word && t(`次の文に「${word}」がある`, `The next sentence has ${word}`)],
  [/^(キーより前|直前|.つ前|修飾語)/, (word) => word && t(`名前の前に「${word}」がある`, `${word} comes before the name`)],
  [/^(キーより後|.つ後|係り先|主題のキーの述語|文末|「の」の先)/, (word) => word && t(`名前の後に「${word}」がある`, `${word} comes after the name`)],
  [/^キー(の(種類|作り|先頭|末尾)|が(場所|地名|人名|固有|複合))/, (_, vote) => vote > 0 && t("名前らしい形をしている", "It has the shape of a name")],
  [/^キーが(肩書き|敬称)/, () => t("肩書きや敬称がついている", "The name has a title")],
  [/平均字数|丁寧体|^ナレーション/, (_, vote) => vote > 0 && t("前後がナレーション調である", "What is around it reads as narration")],
  [/話し言葉|^話者/, (_, vote) => vote < 0 && t("前後が会話調である", "What is around it reads as talk")],
  [/^前回の言及/, (_, vote) => vote > 0 && t("直前には出ていない名前である", "The name has not just been said")],
];

function inPlainWords({ pattern, vote, words }) {
  const [attribute, value] = pattern.split(": "), phrase = PLAIN.find(([fits]) => fits.test(attribute))?.[1];
  if (value === "∅" || value === "体言止め") return null;
  return phrase?.(attribute.endsWith("の字") ? value : words, vote);
}

// `reasons` is null if the model in the store no longer finds the passage.
export function why(passage, reasons) {
  if (passage.reviewed) return h("small", t("レビューで正しいと判定されました。", "It was marked right in a review."));
  if (!reasons) return h("small", t("抽出の後でモデルが変わりました。抽出し直すと理由が出ます。", "The model has changed since it found this. Extract again for its reasons."));
  if (!reasons.length) return h("small", t("当てはまるパターンはありません。", "No pattern speaks for it or against it."));
  const said = (sign) => [...new Set(reasons.filter(({ vote }) => vote * sign > 0).map(inPlainWords).filter(Boolean))];
  const plain = [said(1).slice(0, 4).map((words) => h("li.for", words)), said(-1).slice(0, 2).map((words) => h("li.against", words))];
  return [h("ul.plain", plain), h("details", { open: !plain.flat().length && "" }, h("summary", t("パターンごとの点数", "Each pattern's vote")), japanese("", votes(reasons)))];
}
