"""Divides a batch of programmes into chapters."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from teikei.arrays import Indices, Mask
from teikei.chapters.framing import early_chapters, marked_sorts, opening_features
from teikei.chapters.model import ChapterModel, bundled_chapter_model, margins
from teikei.chapters.records import CHAPTER_SORTS, CHAPTERS, ITEM, OPENING
from teikei.chapters.starts import choose_starts, start_chances
from teikei.chapters.timeline import Timeline
from teikei.chapters.titles import subjects
from teikei.outline import Outline


def chapter_table(outline: Outline, model: ChapterModel | None = None) -> pa.Table:
    """The columns of CHAPTERS, in the batch's order. A programme's chapters are the same in any batch."""
    if not outline.programmes.ids:
        return CHAPTERS.empty_table()
    model, timeline = model or bundled_chapter_model(), Timeline(outline)
    marked = marked_sorts(timeline)
    fixed = (timeline.rows == timeline.firsts) | (marked != np.roll(marked, 1))
    starts = choose_starts(timeline, start_chances(timeline, model), model.threshold, fixed, barred=marked > 0)
    edges = np.append(np.flatnonzero(starts), len(starts))

    sorts = marked[edges[:-1]]
    early = early_chapters(timeline, edges)
    opening = margins(model.openings, opening_features(timeline, edges))[early] > 0
    sorts[early[opening & (sorts[early] == 0)]] = CHAPTER_SORTS.index(OPENING)
    kept = ~_continuing(timeline, edges, sorts, subjects(timeline, edges, model.titles))
    edges, names = edges[np.append(kept, True)], [CHAPTER_SORTS[sort] for sort in sorts[kept]]
    titles = ["、".join(phrases) or None for phrases in subjects(timeline, edges, model.titles)]
    return _table(timeline, edges, names, titles)


def _continuing(timeline: Timeline, edges: Indices, sorts: Indices, phrases: list[list[str]]) -> Mask:
    """Whether each chapter only goes on with the one before: an opening's second part, or an item on one subject."""
    same = [False, *(bool(one) and one[:1] == other[:1] for one, other in pairwise(phrases))]
    follows = (timeline.firsts[edges[:-1]] != edges[:-1]) & (sorts == np.roll(sorts, 1))
    return np.asarray(follows & ((sorts > 0) | same))


def _table(timeline: Timeline, edges: Indices, sorts: list[str], titles: list[str | None]) -> pa.Table:
    programmes, firsts, ends = timeline.programmes, edges[:-1], edges[1:]
    # A card or a line may stay on the screen into the next chapter, but chapters must not overlap.
    following = np.where(ends <= timeline.lasts[firsts], np.roll(programmes.starts[firsts], -1), np.inf)
    stops = np.maximum(np.minimum(np.maximum.reduceat(programmes.ends, firsts), following), programmes.starts[firsts])
    columns = [
        programmes.sentences["programme"].take(firsts),
        pa.array(programmes.starts[firsts], from_pandas=True),
        pa.array(stops, from_pandas=True),
        sorts,
        [title if sort == ITEM else None for sort, title in zip(sorts, titles, strict=True)],
        firsts - timeline.firsts[firsts] + 1,
        ends - timeline.firsts[firsts],
    ]
    return pa.table(columns, schema=CHAPTERS)
