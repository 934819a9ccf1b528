"""A batch of programmes: their sentences, times and parses, with no object per sentence."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from teikei.arrays import Floats, Indices, Mask, offsets_of, owners
from teikei.captions import Transcript
from teikei.parsing import Parses, from_columns, parse, to_columns
from teikei.sentence_sorts import sentence_sorts

SENTENCES = pa.schema(
    [
        ("programme", pa.string()),
        ("text", pa.string()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("speaker", pa.string()),
        ("narration", pa.bool_()),
    ]
)


class Programmes:
    def __init__(self, sentences: pa.Table, parses: Parses) -> None:
        """`sentences` has a row for each parsed sentence, and a programme's rows lie together."""
        self.sentences = sentences.select(SENTENCES.names).combine_chunks()
        self.parses = parses
        runs = pc.run_end_encode(self.sentences["programme"].combine_chunks())
        self.ids: list[str] = runs.values.to_pylist()
        self.offsets: Indices = np.concatenate([[0], runs.run_ends.to_numpy()])  # into sentences

    @classmethod
    def parse(cls, transcripts: Mapping[str, Transcript]) -> Self:
        untimed = {name: [None] * len(transcript.texts) for name, transcript in transcripts.items()}
        counts = np.array([len(transcript.texts) for transcript in transcripts.values()], np.int64)
        columns = [
            pa.array(list(transcripts), pa.string()).take(owners(offsets_of(counts))),
            list(chain.from_iterable(transcript.texts for transcript in transcripts.values())),
            list(chain.from_iterable(transcript.starts or untimed[name] for name, transcript in transcripts.items())),
            list(chain.from_iterable(transcript.ends or untimed[name] for name, transcript in transcripts.items())),
            list(chain.from_iterable(transcript.speakers for transcript in transcripts.values())),
            list(chain.from_iterable(transcript.narration for transcript in transcripts.values())),
        ]
        return cls(pa.table(columns, schema=SENTENCES), parse(columns[1]))

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        return cls(table, from_columns(table))

    def to_table(self) -> pa.Table:
        return pa.table({name: self.sentences[name] for name in SENTENCES.names} | to_columns(self.parses))

    @cached_property
    def programme_of(self) -> Indices:
        """For each sentence."""
        return owners(self.offsets)

    @cached_property
    def starts(self) -> Floats:
        """NaN where the source has no times."""
        return np.asarray(self.sentences["start"].to_numpy())

    @cached_property
    def ends(self) -> Floats:
        return np.asarray(self.sentences["end"].to_numpy())

    @cached_property
    def narration(self) -> Mask:
        return np.asarray(self.sentences["narration"].to_numpy())

    @cached_property
    def has_speaker(self) -> Mask:
        return np.asarray(pc.is_valid(self.sentences["speaker"]).to_numpy())

    @cached_property
    def sorts(self) -> Indices:
        """Each sentence's `Sort`."""
        return sentence_sorts(self.sentences)

    def text(self, sentence: int) -> str:
        return str(self.sentences["text"][sentence].as_py())

    def chars(self, start: int, end: int) -> str:
        return self.parses.chars[start:end].tobytes().decode("utf-32-le")

    def morphemes(self, first: int, end: int) -> str:
        return self.chars(self.parses.morpheme_chars[first], self.parses.morpheme_chars[end])

    def neighbour(self, sentences: Indices, step: Indices | int) -> Indices:
        """The sentence so many steps on in the same programme, or -1."""
        programme, moved = self.programme_of[sentences], sentences + step
        return np.where((moved >= self.offsets[programme]) & (moved < self.offsets[programme + 1]), moved, -1)
