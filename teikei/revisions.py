"""Tells a corrected programme from another one, by how much of each text is in the other."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from teikei.arrays import Mask
from teikei.parsing.morphemes import code_points

_NOT_LETTERS = re.compile(r"[\W_]+")
_RUN = 5  # letters; shorter runs are shared by chance
_MOST, _NEARLY_ALL = 0.7, 0.9
# An item is a stretch of about half a minute of speech, most of which the other text lacks.
_ITEM_LETTERS, _ITEM_LACKING = 200, 120


class Revision(Enum):
    CORRECTED = "corrected"  # in wording, times or format
    EDITED = "edited"  # cut or extended, but not both
    OTHER = "other"  # another programme, or a rerun with an item exchanged


def compare_texts(earlier: Iterable[str], later: Iterable[str]) -> Revision:
    """Punctuation, width and the division into sentences make no difference."""
    old, new = _runs(earlier), _runs(later)
    kept, inherited = _shared_letters(old, new), _shared_letters(new, old)
    cut, extended = _lacks_an_item(kept), _lacks_an_item(inherited)
    if min(kept.mean(), inherited.mean()) >= _MOST and not (cut or extended):
        return Revision.CORRECTED
    if kept.mean() >= _MOST and not (cut and extended):
        return Revision.EDITED
    # A few lines may be most of a very short programme.
    return Revision.EDITED if inherited.mean() >= _NEARLY_ALL and not (cut or extended) else Revision.OTHER


def _runs(sentences: Iterable[str]) -> NDArray[np.uint64]:
    """A hash of each run of letters."""
    letters = _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", "".join(sentences))).ljust(_RUN)
    weights = np.uint64(0x9E3779B97F4A7C15) ** np.arange(_RUN, dtype=np.uint64)
    return sliding_window_view(code_points(letters).astype(np.uint64), _RUN) @ weights


def _shared_letters(runs: NDArray[np.uint64], others: NDArray[np.uint64]) -> Mask:
    """For each letter, whether it lies in a run that the other text has too. So a typing error costs one letter."""
    return np.convolve(np.isin(runs, others), np.ones(_RUN, np.int32)) > 0


def _lacks_an_item(shared: Mask) -> bool:
    return bool(np.convolve(~shared, np.ones(_ITEM_LETTERS)).max() >= _ITEM_LACKING)
