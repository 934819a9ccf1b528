"""How much the words before a sentence have in common with those from it on."""

import numpy as np

from teikei.arrays import Floats, Indices
from teikei.chapters.timeline import Timeline
from teikei.kernel import kernel

MOST_USES = 3  # further uses of a word in a window add nothing


def cohesion(timeline: Timeline, seconds: int) -> Floats:
    """For each sentence, the cosine of the nouns in the windows on its two sides (Hearst 1997), weighted by IDF."""
    nouns = timeline.nouns
    weights = np.round(nouns.idf**2).astype(np.int64)
    edges = [nouns.offsets[rows] for rows in (timeline.reach(-seconds), timeline.rows, timeline.reach(seconds))]
    return window_cosines(nouns.words, weights, np.stack(edges, axis=1))


def turnover(timeline: Timeline, seconds: int) -> tuple[Floats, Floats]:
    """For each sentence, the weight of the runs of a noun that begin in it, and of those that end in it.

    A run is a noun's uses with no gap of more than so many seconds. The more uses, the more it weighs.
    """
    nouns = timeline.nouns
    order = np.argsort(nouns.words, kind="stable")
    words, sentences = nouns.words[order], nouns.sentences[order]
    apart = (np.diff(words, prepend=-1) != 0) | (timeline.seconds(np.roll(sentences, 1), sentences) > seconds)
    firsts = np.flatnonzero(apart)
    uses = np.diff(firsts, append=len(words))
    weights, count = nouns.idf[order[firsts]] * np.log(uses) ** 2, len(timeline.rows)
    begun, ended = (np.bincount(sentences[edge], weights, count) for edge in (firsts, firsts + uses - 1))
    return begun.astype(np.float64), ended.astype(np.float64)


@kernel
def window_cosines(words: Indices, weights: Indices, edges: Indices) -> Floats:
    """A row of `edges` is where one window begins, where the two meet and where the other ends. None moves back."""
    uses = np.zeros((words.max() + 1 if len(words) else 0, 2), np.int64)
    cosines, reached = np.zeros(len(edges)), np.zeros(3, np.int64)
    shared = left = right = 0
    for row in range(len(edges)):
        # A use enters the right window, passes to the left one, and leaves.
        for edge, to_left, to_right in ((2, 0, 1), (1, 1, -1), (0, -1, 0)):
            for use in range(reached[edge], edges[row, edge]):
                word, weight = words[use], weights[use]
                old_left, old_right = min(uses[word, 0], MOST_USES), min(uses[word, 1], MOST_USES)
                uses[word, 0] += to_left
                uses[word, 1] += to_right
                new_left, new_right = min(uses[word, 0], MOST_USES), min(uses[word, 1], MOST_USES)
                shared += weight * (new_left * new_right - old_left * old_right)
                left += weight * (new_left**2 - old_left**2)
                right += weight * (new_right**2 - old_right**2)
            reached[edge] = edges[row, edge]
        if shared:
            cosines[row] = shared / np.sqrt(float(left) * float(right))
    return cosines
