"""Prunes XLM-R's 250,000 word pieces to those that Japanese needs."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from teikei.networks.pieces import Vocabulary
from teikei.outline import Outline

PRETRAINED = "FacebookAI/xlm-roberta-base"
_MOST_PIECES = 16_500
_KANA = re.compile("[ぁ-ヺ]")


def prune(outlines: Iterable[Outline]) -> tuple[Vocabulary, list[int]]:
    """The vocabulary, and each of its pieces' row in the pretrained embeddings."""
    pretrained = json.loads(Path(hf_hub_download(PRETRAINED, "tokenizer.json")).read_bytes())["model"]["vocab"]
    spelled = [(text.replace("▁", " ").replace("...", "…"), score) for text, score in pretrained]
    texts = [text for text, _ in spelled]
    special = [texts.index(text) for text in ("<s>", "</s>", "<unk>", " ")]
    rows = special + [row for row in range(4, len(spelled) - 1) if row not in special]
    everything, counts = Vocabulary([spelled[row] for row in rows]), np.zeros(len(rows))
    for outline in outlines:
        counts += np.bincount(everything.cut(outline).ids, minlength=len(rows))
    # Any archive's text must be spellable, so every character of Shift JIS stays, and every Japanese word may.
    counts += [1e9 * (len(texts[row]) == 1 and bool(texts[row].encode("shift_jis", "ignore"))) for row in rows]
    counts += [1.5 * bool(_KANA.search(texts[row])) for row in rows]
    counts[: len(special)] = np.inf
    kept = [rows[place] for place in np.sort(np.argsort(-counts, kind="stable")[:_MOST_PIECES])]
    return Vocabulary([(spelled[row][0], round(spelled[row][1], 3)) for row in kept]), kept
