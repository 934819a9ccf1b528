"""Finds mentions and scenes. The index names the programmes, whose sentences are then read from the store."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tantivy import Query

from orchestration.archive.recurring import wording_of
from orchestration.archive.repeats import letters
from orchestration.archive.search.fields import Entry, all_of, among, any_of, term
from orchestration.archive.search.snapshot import Record
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import MENTION, SCENE, Filters
from orchestration.services.search.query import Request, said, snippet, with_aliases
from schemas.messages import Rows
from teikei.arrays import Indices
from teikei.passages.records import closed
from teikei.search_terms import name_halves, speaker_keys
from teikei.sentence_sorts import SORT_NAMES, sentence_sorts
from teikei.spelling import Phrase, fold
from workers.store.segments import read_rows

_COLUMNS = ["programme", "start", "end", "speaker", "text", "narration"]
_PROGRAMMES_AT_ONCE = 16
# Captions name a speaker only now and then, so a scene is the talk around each such line, up to a silence.
_SILENT_SECONDS = 8
_AROUND_SECONDS = 30
_SECONDS_A_SENTENCE = 4  # where there are no times


class Page(NamedTuple):
    hits: list[Record]
    total: int  # the programmes that were not read are taken to be like the others
    exact: bool  # all were read


class InCaptions(ABC):
    """Hits in order of programme and time. What versions repeat is given once."""

    def __init__(self, index: Index, filters: Filters, wanted: Query) -> None:
        self._index, self._filters = index, filters
        self.query = all_of(wanted, term("entry", Entry.PROGRAMME), *filters.of_programmes(index))
        self.programmes = index.count(self.query)  # that may have a hit

    def page(self, offset: int, limit: int | None) -> Page:
        hits, count, read = list[Record](), 0, 0
        end = None if limit is None else offset + limit
        for own in self.by_programme():
            hits += own[max(offset - count, 0) : None if end is None else max(end - count, 0)]
            count, read = count + len(own), read + 1
            if end is not None and count > end and read % _PROGRAMMES_AT_ONCE == 0:
                break
        return Page(hits, round(count * self.programmes / max(read, 1)), read == self.programmes)

    def by_programme(self) -> Iterator[list[Record]]:
        programmes = self._index.records(self.query, by="programme")
        told: dict[str, dict[str, str]] = defaultdict(dict)  # by first version: a hit's letters, and who has it
        while some := list(islice(programmes, _PROGRAMMES_AT_ONCE)):
            rows = [Rows(**{field: one[field] for field in Rows.model_fields}) for one in some]
            table, first = read_rows(self._index.store, rows, _COLUMNS), 0
            for programme in some:
                sentences, first = table.slice(first, programme["sentences"]), first + programme["sentences"]
                hits = [programme | hit for hit in self._hits(programme, sentences)]
                if programme["versions"] and not self._filters.programmes:
                    earlier = told[min(programme["programme"], *programme["versions"])]
                    hits = [hit for hit in hits if _is_new(hit, earlier)]
                yield hits

    @abstractmethod
    def _hits(self, programme: Record, sentences: pa.Table) -> Iterator[Record]: ...


class Mentions(InCaptions):
    def __init__(self, index: Index, request: Request, filters: Filters) -> None:
        super().__init__(index, filters, request.in_captions())
        self._request = request
        self._first_in_series: dict[tuple[str | None, str], str] = {}

    def _hits(self, programme: Record, sentences: pa.Table) -> Iterator[Record]:
        rows = np.flatnonzero(pc.match_substring_regex(sentences["text"], self._request.pattern()).to_numpy())
        sorts = sentence_sorts(sentences) if len(rows) else rows
        for row, sentence in zip(rows.tolist(), sentences.take(rows).to_pylist(), strict=True):
            if (span := self._request.find(sentence["text"])) and not self._is_repeat(programme, sentence["text"]):
                numbers = dict.fromkeys(("sentence", "first_sentence", "last_sentence"), row + 1)
                found = {"kind": MENTION, "name": sentence["text"][slice(*span)], "key_start": span[0]}
                shown = {"match": "text", "snippet": snippet(sentence["text"], span[0]), "sort": SORT_NAMES[sorts[row]]}
                yield sentence | numbers | found | shown

    def _is_repeat(self, programme: Record, text: str) -> bool:
        if self._filters.repeats or (wording := wording_of(text, self._request.whole.phrases[0].text)) is None:
            return False
        own = programme["programme"]
        return bool(self._first_in_series.setdefault((programme.get("series"), wording), own) != own)


class Scenes(InCaptions):
    """The stretches in which someone speaks. With a request, those in which it is said."""

    def __init__(self, index: Index, speaker: str, request: Request | None, filters: Filters) -> None:
        phrases = with_aliases(index, speaker)
        self._request, self._keys = request, {phrase.key for phrase in phrases}
        self.names = [phrase.text for phrase in phrases]
        labelled = among("speaker", self._keys)
        if shorter := _shorter_label(index, phrases[0]):
            self.names.append(shorter[0])
            self._keys.add(f"={fold(shorter[0])}")
            labelled = any_of([labelled, shorter[1]])
        super().__init__(index, filters, all_of(labelled, request.in_captions()) if request else labelled)

    def _hits(self, programme: Record, sentences: pa.Table) -> Iterator[Record]:
        labels = [one for one in pc.unique(sentences["speaker"]).to_pylist() if one and speaker_keys(one) & self._keys]
        rows = np.flatnonzero(pc.is_in(sentences["speaker"], pa.array(labels, pa.string())).to_numpy())
        for line, first, last in _talk_around(rows, sentences):
            scene = sentences.slice(first, last + 1 - first).select(["start", "end", "speaker", "text"]).to_pydict()
            texts, speaker = list(map(closed, scene["text"])), scene["speaker"][line - first]
            text, before = "".join(texts).rstrip(), sum(map(len, texts[: line - first]))
            if span := self._request.find(text) if self._request else (before, before):
                yield {
                    **{"kind": SCENE, "name": speaker, "speaker": speaker, "text": text, "key_start": span[0]},
                    **{"start": scene["start"][0], "end": scene["end"][-1]},
                    **{"first_sentence": first + 1, "last_sentence": last + 1},
                    **{"match": "speaker", "snippet": snippet(text, span[0])},
                }


def _talk_around(rows: Indices, sentences: pa.Table) -> list[tuple[int, int, int]]:
    """For each scene, the first of these rows that is in it, and its own first and last rows."""
    starts, ends = sentences["start"].to_numpy(), sentences["end"].to_numpy()
    if np.isnan(starts).any():
        starts = ends = np.arange(len(starts), dtype=np.float64) * _SECONDS_A_SENTENCE
    starts = np.maximum.accumulate(starts)
    talks = np.cumsum(np.append(False, starts[1:] - ends[:-1] > _SILENT_SECONDS))
    firsts = np.maximum(np.searchsorted(talks, talks[rows]), np.searchsorted(starts, starts[rows] - _AROUND_SECONDS))
    stops = np.minimum(
        np.searchsorted(talks, talks[rows], "right"), np.searchsorted(starts, starts[rows] + _AROUND_SECONDS, "right")
    )
    scenes: list[tuple[int, int, int]] = []
    for line, first, stop in zip(rows.tolist(), firsts.tolist(), stops.tolist(), strict=True):
        if scenes and first <= scenes[-1][2]:
            line, first, _ = scenes.pop()
        scenes.append((line, first, stop - 1))
    return scenes


def _shorter_label(index: Index, name: Phrase) -> tuple[str, Query] | None:
    """Captions label 坂本龍馬 as 龍馬. That counts in the series that give the whole name, and not of any other 龍馬.

    The family name is tried only if the given name labels nobody, since a drama has many of one family.
    """
    halves = list(name_halves(name.text))
    giving = any_of([said(name), term("speaker", name.key)])
    within = any_of([giving, among("series", [title for title, _ in index.terms("series", giving)])] if halves else [])
    for part in [*(given for _, given in halves), *(family for family, _ in reversed(halves))]:
        query = all_of(term("speaker", f"={fold(part)}"), within)
        if len(part) > 1 and index.count(query):
            return part, query
    return None


def _is_new(hit: Record, earlier: dict[str, str]) -> bool:
    """Whether no other version has given this text already."""
    own = letters(hit["text"])
    if any(other != hit["programme"] and own in text for text, other in earlier.items()):
        return False
    earlier[own] = hit["programme"]
    return True
