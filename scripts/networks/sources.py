"""Everything that the networks learn from, as one corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled import Labelled

from networks.targets import Corpus, caption_corpus, entity_corpus, joined, read_entities
from networks.vocabulary import prune
from teikei.arrays import Indices
from teikei.captions import read_file
from teikei.networks.pieces import Vocabulary
from teikei.outline import Outline
from teikei.passages.corpus import text_mark
from teikei.programmes import Programmes
from teikei.versions import signatures

_PROGRAMMES_AT_ONCE = 64


class Sources(NamedTuple):
    """Programmes of a corpus. None of them is held out."""

    travel: Indices  # the real travel narration: little text, and nearly every sentence matters
    real: Indices  # all the other real captions
    written: Indices
    entities: Indices


class Gathered(NamedTuple):
    vocabulary: Vocabulary
    rows: list[int]  # of its pieces in the pretrained embeddings
    corpus: Corpus
    sources: Sources
    trained_on: list[str]  # a mark of each programme among the sources


def gather(programmes: Sequence[Labelled], entity_file: Path) -> Gathered:
    batches = [programmes[at : at + _PROGRAMMES_AT_ONCE] for at in range(0, len(programmes), _PROGRAMMES_AT_ONCE)]
    outlines = [Outline(Programmes.parse({one.programme: read_file(one.path) for one in own})) for own in batches]
    wikipedia, entities = read_entities(entity_file)
    vocabulary, rows = prune([*outlines, wikipedia])
    corpora = [
        caption_corpus(outline, vocabulary.cut(outline), [label for one in own for label in one.labels])
        for outline, own in zip(outlines, batches, strict=True)
    ]
    corpus = joined([*corpora, entity_corpus(wikipedia, vocabulary.cut(wikipedia), entities)])
    groups = np.array([one.group for one in programmes])
    travel, real, written = (np.flatnonzero(groups == group) for group in ("travel", "real", "written"))
    sources = Sources(travel, real, written, np.arange(len(programmes), len(corpus.programme_pieces) - 1))
    marks = [text_mark(sketch) for outline in outlines for sketch in signatures(outline.programmes)]
    return Gathered(vocabulary, rows, corpus, sources, sorted({marks[one] for one in (*travel, *real, *written)}))
