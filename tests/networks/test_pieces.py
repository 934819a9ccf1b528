"""The kernel that cuts word pieces, against trying every cut."""

from functools import cache
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from teikei.networks.pieces import SPACE, UNKNOWN
from teikei.networks.weights import vocabulary
from teikei.outline import IS_NOMINAL
from tests.outlines import outline_of

WORDS = [
    "清水寺",
    "静岡県",
    "の",
    "は",
    " ",
    "。",
    "…",
    "「",
    "ホーチミン",
    "ぴぃす",
    "FOOD",
    "さん",
    "です",
    "𠮷",
    "2",
]
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(lambda words: "町" + "".join(words))


@cache
def scores():
    return dict(vocabulary().pieces[SPACE:])


@cache
def best_score(text):
    if not text:
        return 0.0
    known = [scores()[text[:end]] + best_score(text[end:]) for end in range(1, len(text) + 1) if text[:end] in scores()]
    return max([-30 + best_score(text[1:]), *known])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(SENTENCES, min_size=1, max_size=3))
def test_each_run_of_words_gets_its_best_cut(texts):
    outline = outline_of(texts)
    pieces, limits, nominal = (
        vocabulary().cut(outline),
        outline.parses.sentence_morphemes,
        IS_NOMINAL[outline.parses.pos],
    )
    edges = np.union1d(limits, np.flatnonzero(np.diff(nominal)) + 1)
    for first, end in pairwise(edges):
        text = outline.programmes.morphemes(first, end)
        ids = pieces.ids[pieces.morpheme_pieces[first] : pieces.morpheme_ends[end - 1]]
        cut = [("𠮷", -30) if one == UNKNOWN else vocabulary().pieces[one] for one in ids]
        assert "".join(piece for piece, _ in cut) == text
        assert np.isclose(sum(score for _, score in cut), best_score(text))
    assert np.array_equal(pieces.morpheme_pieces[limits[:-1]], pieces.sentence_pieces[:-1] + 1)


def test_a_noun_is_new_again_in_the_next_programme():
    outline = outline_of(["海。", "海。", *["はい。"] * 12, "海。"], ["海。"])
    pieces = vocabulary().cut(outline)
    assert pieces.mentions[pieces.sentence_pieces[[0, 1, 14, 15]] + 1].tolist() == [1, 2, 3, 1]
