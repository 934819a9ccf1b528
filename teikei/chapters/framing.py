"""Finds what frames a programme's items: openings, previews and credits."""

from itertools import pairwise

import numpy as np

from teikei.arrays import Indices, count_in
from teikei.chapters.model import Features
from teikei.chapters.records import CHAPTER_SORTS, CREDITS, OPENING, PREVIEW
from teikei.chapters.timeline import Timeline
from teikei.sentence_sorts import Sort

_EDGE_SECONDS = 300  # how near a programme's start or end its theme song is
_SONG_LINES = 5
_PREVIEW_SECONDS = 90
_BREAK_SECONDS = 4  # a pause that sets a preview apart
_LEAD_IN_SECONDS = 40  # 次回 may be said after the preview's scenes
_NEXT_TIME = (
    "^[「『〝“]?(?:さて|さあ|そして)?[ 、]?(?:次回|次週)(?:予告|[は 。、！「『…]|$)"
    "|^予告|(?:次回|来週|次週).*お楽しみに"
)
_NEXT_WEEK = "^(?:さて|さあ)?[ 、]?(?:来週[はの]|次回の)"  # characters say these too, so they count in narration alone
_INTRODUCES = "(?:今回|本日|今夜|こよい|今宵|今週)[はの]|前回|これまでの|ようこそ|こんばんは|番組|シリーズ"


def marked_sorts(timeline: Timeline) -> Indices:
    """For each sentence, a position in CHAPTER_SORTS. It is an item's unless songs, credits or phrases say not."""
    marked, sorts = np.zeros(len(timeline.rows), np.int8), timeline.programmes.sorts
    closing = (timeline.remaining < _PREVIEW_SECONDS) & (timeline.remaining < timeline.elapsed / 3)
    previews = timeline.match(_NEXT_TIME, closing) | timeline.match(_NEXT_WEEK, closing & timeline.programmes.narration)
    lead_ins = timeline.reach(-_LEAD_IN_SECONDS)
    for row in np.flatnonzero(previews).tolist():
        first = row
        if timeline.remaining[row] < _LEAD_IN_SECONDS / 2:
            breaks = np.flatnonzero(timeline.pauses[lead_ins[row] : row + 1] >= _BREAK_SECONDS)
            first = lead_ins[row] + breaks[-1] if len(breaks) else row
        marked[first : timeline.lasts[row] + 1] = CHAPTER_SORTS.index(PREVIEW)

    for first, end in _songs(timeline):
        before, after = timeline.elapsed[first], timeline.remaining[end - 1]
        if min(before, after) < _EDGE_SECONDS:
            marked[first:end] = CHAPTER_SORTS.index(OPENING if before < after else CREDITS)

    # Promotions and credits count when nothing else follows them.
    for sort, least in ((PREVIEW, Sort.PROMOTION), (CREDITS, Sort.CREDITS)):
        own = (sorts < Sort.CREDITS.value) | (sorts > least.value)
        last = count_in(own, timeline.rows, timeline.lasts + 1) == 0
        marked[last] = CHAPTER_SORTS.index(sort)
    return marked


def _songs(timeline: Timeline) -> list[tuple[int, int]]:
    """Ranges of sentences that are lyrics, but for a line or two that were missed or spoken over them."""
    lines = np.flatnonzero(timeline.programmes.sorts == Sort.LYRICS.value)
    apart = (np.diff(lines) > 3) | (timeline.seconds(lines[:-1], lines[1:]) > 40)
    edges = [0, *(np.flatnonzero(apart) + 1).tolist(), len(lines)]
    return [(lines[first], lines[end - 1] + 1) for first, end in pairwise(edges) if end - first >= _SONG_LINES]


def early_chapters(timeline: Timeline, edges: Indices) -> Indices:
    """Those that may be openings: they end early, and are not their programme's main part."""
    lasts = edges[1:] - 1
    return np.flatnonzero(timeline.elapsed[lasts] < np.minimum(_EDGE_SECONDS, timeline.remaining[lasts] / 3))


def opening_features(timeline: Timeline, edges: Indices) -> Features:
    """Of each chapter. An opening touches on what comes later, and dwells on nothing."""
    firsts, ends, nouns = edges[:-1], edges[1:], timeline.nouns
    chapters = np.searchsorted(edges, nouns.sentences, "right") - 1
    last_use = np.zeros(nouns.words.max(initial=0) + 1, np.int64)
    np.maximum.at(last_use, nouns.words, chapters)
    weight = np.bincount(chapters, nouns.idf, len(firsts))
    recurring = np.bincount(chapters, nouns.idf * (last_use[nouns.words] > chapters), len(firsts))
    introduces = timeline.match(_INTRODUCES, timeline.elapsed < _EDGE_SECONDS)
    return {
        "bias": np.ones(len(firsts)),
        "first": timeline.firsts[firsts] == firsts,
        "length": np.log1p(timeline.seconds(firsts, ends - 1)),
        "nouns that come again": recurring / (weight + 1),
        "introduces": count_in(introduces, firsts, ends) > 0,
        "narration": count_in(timeline.programmes.narration, firsts, ends) / (ends - firsts),
    }
