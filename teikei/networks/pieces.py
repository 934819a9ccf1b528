"""Sentences cut into the networks' word pieces.

The pieces and their scores are those of XLM-R's unigram model. They are cut here, on the batch's own arrays, so that
each keeps its place in the text and none straddles the edge of a name.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teikei.arrays import Floats, Hashes, Indices, Mask
from teikei.hashing import mix, span_hash, word_hash
from teikei.kernel import kernel
from teikei.outline import IS_NOMINAL, Outline
from teikei.parsing import Parses, Pos
from teikei.patterns.lookup import Lookup, slot_of

START, END, UNKNOWN, SPACE = range(4)  # the first pieces of every vocabulary
TAGS = len(Pos) + 12  # a part of speech, or how a sentence opens
MENTIONS = 4  # no noun; a noun that is new to the programme; one of the last few sentences; an earlier one
_RECENT_SENTENCES = 12
_UNKNOWN_SCORE = -30.0


class Pieces(NamedTuple):
    """Those of a batch. Each sentence opens with a piece of its own, which covers no text."""

    ids: NDArray[np.int32]
    tags: NDArray[np.int32]
    mentions: NDArray[np.int32]
    sentence_pieces: NDArray[np.int32]  # offsets
    morpheme_pieces: NDArray[np.int32]  # the piece in which each morpheme starts
    morpheme_ends: NDArray[np.int32]  # one past the piece in which it ends


class Vocabulary:
    def __init__(self, pieces: Sequence[tuple[str, float]]) -> None:
        """Each piece's text and log-probability, in the order of their ids."""
        self.pieces = pieces
        ids = {text[:end]: -1 for text, _ in pieces for end in range(1, len(text))}  # only the start of a piece
        ids |= {text: number for number, (text, _) in enumerate(pieces) if number >= SPACE}
        self._lookup = Lookup(np.array([word_hash(text) for text in ids], np.uint64))
        self._ids = np.array(list(ids.values()), np.int32)
        self._scores = np.array([score for _, score in pieces])
        self._plain = _plain_characters()

    def cut(self, outline: Outline) -> Pieces:
        parses, programmes = outline.parses, outline.programmes
        pauses = np.searchsorted([0.7, 2.5], np.nan_to_num(outline.pauses[:-1]))
        openings = len(Pos) + 4 * pauses + 2 * programmes.narration + programmes.has_speaker
        nominal = IS_NOMINAL[parses.pos]
        mentions = _mentions(parses, nominal, programmes.offsets[programmes.programme_of])
        chars = self._plain[np.minimum(parses.chars, len(self._plain) - 1)]
        table = self._lookup.hashes, self._lookup.slots, self._ids, self._scores
        return Pieces(*_cut(parses, chars, nominal, mentions, openings, *table))


def _plain_characters() -> NDArray[np.uint32]:
    """Each character as XLM-R spells it, where that is one character too."""
    table = np.arange(0x10000, dtype=np.uint32)
    for code in (*range(0x2000, 0x3400), *range(0xF900, 0xFFF0)):
        if len(plain := unicodedata.normalize("NFKC", chr(code))) == 1:
            table[code] = ord(plain)
    for char, plain in zip("〝〞〟〜‥", "“””~…", strict=True):
        table[ord(char)] = ord(plain)
    return table


@kernel
def _mentions(parses: Parses, nominal: Mask, first_sentences: Indices) -> NDArray[np.int32]:
    mentions, last_seen = np.zeros(len(nominal), np.int32), {np.uint64(0): -1}
    for sentence in range(len(first_sentences)):
        for morpheme in range(parses.sentence_morphemes[sentence], parses.sentence_morphemes[sentence + 1]):
            if nominal[morpheme]:
                seen = last_seen.get(parses.surfaces[morpheme], -1)
                last_seen[parses.surfaces[morpheme]] = sentence
                if seen < first_sentences[sentence]:
                    mentions[morpheme] = 1
                else:
                    mentions[morpheme] = 2 if sentence - seen <= _RECENT_SENTENCES else 3
    return mentions


@kernel
def _cut(
    parses: Parses,
    chars: NDArray[np.uint32],
    nominal: Mask,
    morpheme_mentions: NDArray[np.int32],
    openings: Indices,
    hashes: Hashes,
    slots: NDArray[np.int32],
    piece_ids: NDArray[np.int32],
    scores: Floats,
) -> tuple[NDArray[np.int32], ...]:
    most = len(chars) + len(openings)
    ids, tags, mentions = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.int32)
    sentence_pieces = np.zeros(len(openings) + 1, np.int32)
    morpheme_pieces, morpheme_ends = np.empty(len(nominal), np.int32), np.empty(len(nominal), np.int32)
    best, best_ids, best_ends = np.empty(len(chars) + 1), np.empty(most, np.int32), np.empty(most, np.int32)
    edges, count, seed = parses.morpheme_chars, 0, span_hash(chars, 0, 0)
    for sentence in range(len(openings)):
        ids[count], tags[count], mentions[count] = SPACE, openings[sentence], 0
        count += 1
        morpheme, last = parses.sentence_morphemes[sentence], parses.sentence_morphemes[sentence + 1]
        while morpheme < last:
            # A run of nouns, or of other words, is cut by itself, into the pieces with the best total score.
            run_end = morpheme + 1
            while run_end < last and nominal[run_end] == nominal[morpheme]:
                run_end += 1
            start, end = edges[morpheme], edges[run_end]
            best[end] = 0.0
            for left in range(end - 1, start - 1, -1):
                best[left], best_ids[left], best_ends[left] = best[left + 1] + _UNKNOWN_SCORE, UNKNOWN, left + 1
                state = seed
                for right in range(left + 1, end + 1):
                    state = mix(state, chars[right - 1])
                    found = slots[slot_of(hashes, slots, state)]
                    if found < 0:
                        break
                    piece = piece_ids[found]
                    if piece >= 0 and best[right] + scores[piece] > best[left]:
                        best[left], best_ids[left], best_ends[left] = best[right] + scores[piece], piece, right
            unstarted = morpheme
            while start < end:
                ids[count], tags[count] = best_ids[start], parses.pos[morpheme]
                mentions[count] = morpheme_mentions[morpheme]
                start = best_ends[start]
                while unstarted < run_end and edges[unstarted] < start:
                    morpheme_pieces[unstarted] = count
                    unstarted += 1
                count += 1
                while morpheme < run_end and edges[morpheme + 1] <= start:
                    morpheme_ends[morpheme] = count
                    morpheme += 1
        sentence_pieces[sentence + 1] = count
    return ids[:count], tags[:count], mentions[:count], sentence_pieces, morpheme_pieces, morpheme_ends
