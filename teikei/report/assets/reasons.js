// Why a passage was chosen: first in plain Japanese, then as the patterns' votes.
import { h, japanese, votes } from "./elements.js";
import { t } from "./language.js";

// `explained` is {why, reasons}, or null if the model in the store no longer finds the passage.
export function why(passage, explained) {
  if (passage.reviewed) return h("small", t("レビューで正しいと判定されました。", "It was marked right in a review."));
  if (!explained) return h("small", t("抽出の後でモデルが変わりました。抽出し直すと理由が出ます。", "The model has changed since it found this. Extract again for its reasons."));
  if (!explained.reasons.length) return h("small", t("当てはまるパターンはありません。", "No pattern speaks for it or against it."));
  return [
    japanese("ul.plain", explained.why.map((sentence) => h("li", sentence))),
    h("details", { open: !explained.why.length && "" }, h("summary", t("パターンごとの点数", "Each pattern's vote")), votes(explained.reasons)),
  ];
}
