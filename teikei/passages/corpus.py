"""The programmes that a model is trained or scored on. `Corpus` hides where they are kept and where the work runs."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from teikei.arrays import Floats
from teikei.boosting.learning import ExampleSet, MemoryExamples
from teikei.captions import Transcript
from teikei.outline import Outline
from teikei.passages.collecting import Lesson, collect
from teikei.passages.finding import find_passages
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Labels
from teikei.programmes import Programmes
from teikei.versions import group_versions, signatures

_PROGRAMMES_AT_ONCE = 32


class Batch(NamedTuple):
    """Programmes of one fold, whose examples make one part."""

    programmes: list[str]
    fold: int
    model: PassageModel  # the stages so far, trained without this fold


class Versions(Protocol):
    """Which programmes are versions of one another, and which a model has seen."""

    def first_version(self, programme: str) -> str: ...

    def one_version_each(self, programmes: Iterable[str]) -> list[str]: ...

    def marks(self, programmes: Collection[str]) -> dict[str, str]:
        """What a model keeps of each programme that it was trained on."""

    def seen_by(self, trained_on: Collection[str], programmes: Collection[str]) -> set[str]:
        """Those of the programmes of which any version has one of these marks."""


class Corpus(Protocol):
    @property
    def versions(self) -> Versions: ...

    def collect(
        self, name: str, batches: Sequence[Batch], labels: Labels, base: PassageModel | None, lesson: Lesson
    ) -> ExampleSet:
        """What `collecting.collect` gives for each batch. `name` says in progress reports what they are for."""

    def find(self, models: Sequence[PassageModel], programmes: Sequence[str], fast: bool) -> Iterable[list[pa.Table]]:
        """For some programmes at a time, what `finding.find_passages` gives with each model."""

    def sentence_middles(self, programmes: Collection[str]) -> dict[str, Floats]:
        """In seconds, by programme."""


class MemoryCorpus:
    """A `Corpus` in this process."""

    def __init__(self, transcripts: Mapping[str, Transcript]) -> None:
        programmes = Programmes.parse(dict(sorted(transcripts.items())))
        table, edges = programmes.to_table(), programmes.offsets.tolist()
        self._sentences = {name: table[edges[at] : edges[at + 1]] for at, name in enumerate(programmes.ids)}
        self.versions = _MemoryVersions(programmes)

    def collect(
        self, name: str, batches: Sequence[Batch], labels: Labels, base: PassageModel | None, lesson: Lesson
    ) -> MemoryExamples:
        parts = []
        for programmes, fold, model in batches:
            own = [label for programme in programmes for label in labels[programme]]
            parts.append(collect(self._outline(programmes), own, model, base, lesson, fold))
        return MemoryExamples(parts)

    def find(self, models: Sequence[PassageModel], programmes: Sequence[str], fast: bool) -> Iterator[list[pa.Table]]:
        for first in range(0, len(programmes), _PROGRAMMES_AT_ONCE):
            outline = self._outline(programmes[first : first + _PROGRAMMES_AT_ONCE])
            yield [find_passages(outline, model, fast=fast) for model in models]

    def sentence_middles(self, programmes: Collection[str]) -> dict[str, Floats]:
        return {programme: middles_of(self._sentences[programme]) for programme in programmes}

    def _outline(self, programmes: Sequence[str]) -> Outline:
        return Outline(Programmes.from_table(pa.concat_tables([self._sentences[one] for one in programmes])))


def middles_of(sentences: pa.Table) -> Floats:
    middles: Floats = (sentences["start"].to_numpy() + sentences["end"].to_numpy()) / 2
    return middles


def text_mark(signature: np.ndarray) -> str:
    return hashlib.sha256(signature.tobytes()).hexdigest()[:10]


class _MemoryVersions:
    def __init__(self, programmes: Programmes) -> None:
        ids, sketches = programmes.ids, signatures(programmes)
        self._firsts: dict[str, str] = {
            one: ids[first] for one, first in zip(ids, group_versions(sketches).tolist(), strict=True)
        }
        self._marks = dict(zip(ids, map(text_mark, sketches), strict=True))

    def first_version(self, programme: str) -> str:
        return self._firsts[programme]

    def one_version_each(self, programmes: Iterable[str]) -> list[str]:
        return sorted({self._firsts[one]: one for one in sorted(programmes, reverse=True)}.values())

    def marks(self, programmes: Collection[str]) -> dict[str, str]:
        return {programme: self._marks[programme] for programme in programmes}

    def seen_by(self, trained_on: Collection[str], programmes: Collection[str]) -> set[str]:
        marks = set(trained_on)
        seen = {self._firsts[programme] for programme, mark in self._marks.items() if mark in marks}
        return {programme for programme in programmes if self._firsts[programme] in seen}
