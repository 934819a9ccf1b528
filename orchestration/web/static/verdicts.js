// Verdicts are saved at once. This tab remembers its own, so that they can be undone even after a reload.
import { t } from "../shared/language.js";
import { kept, send, toast } from "./api.js";

export const given = kept(sessionStorage, "verdicts-1", []);
const stretch = ({ kind, name, start, end }) => ({ kind, name, start, end });

// `found` is the passage as it was shown, if the model found it. `seen` is the revision that it was shown at.
export async function saveVerdict({ programme, verdict, passage, found, seen }) {
  const body = { programme, verdict, passage: stretch(passage), found: found && stretch(found), text: found?.text, seen };
  const { addition, lost, hidden } = await send("POST", "verdicts", { body });
  given.write([...given.read(), { addition, verdict, name: passage.name, kind: passage.kind, row: found && { ...stretch(found), text: found.text, score: found.score, programme, seen } }]);
  if (lost) toast(t("字幕が変わったため、この判定は使われません", "The captions have changed, so this verdict is not used"), { bad: true });
  if (hidden.length) toast(t(`「${hidden[0]}」は常に除外されている名前です`, `${hidden[0]} is a hidden name`), { detail: "teikei labels never --undo", bad: true });
}

// Gives the verdict that was undone. One that can't be is forgotten too, or it would block those before it.
export async function undoVerdict() {
  const last = given.read().at(-1), forget = () => given.write(given.read().slice(0, -1));
  try {
    if (last.addition) await send("DELETE", `verdicts/${last.addition}`);
  } catch (error) {
    if ([404, 409].includes(error.status)) forget();
    throw error;
  }
  forget();
  return last;
}
