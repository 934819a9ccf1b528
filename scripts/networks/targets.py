"""Labels turned into what a network should say of ranges of word pieces."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from teikei.arrays import Floats, Indices
from teikei.captions import Transcript
from teikei.labels import Label, Verdict, bare_name
from teikei.networks.outputs import ANY_NAME, KINDS, KindOutputs, Output
from teikei.networks.pieces import Pieces
from teikei.outline import Outline
from teikei.passages.keys import Keys, find_keys
from teikei.passages.targets import POSITIVE, UNKNOWN, find_targets, labelled_sentences
from teikei.programmes import Programmes

_ENTITY_OUTPUTS = {
    "地名": Output.PLACE_NAME,
    "施設名": Output.PLACE_NAME,
    "人名": Output.PERSON_NAME,
    "法人名": Output.GROUP_NAME,
    "政治的組織名": Output.GROUP_NAME,
    "その他の組織名": Output.GROUP_NAME,
    "製品名": Output.THING_NAME,
    "イベント名": Output.THING_NAME,
}
_WEIGHTS = np.array([1, 1, 0.15, 0.15, 0.15, 0.15, 0.25, 0.3, 0.4, 0.3, 0.3])  # by Output
Row = tuple[int, int, int, bool]  # first piece, end, output, truth


class Corpus(NamedTuple):
    """Pieces, and targets in the order of their first pieces."""

    inputs: Indices  # [piece, (id, tag, mention)]
    sentence_pieces: Indices
    programme_pieces: Indices
    firsts: Indices
    ends: Indices
    outputs: Indices
    truths: Floats

    def weights_of(self, targets: Indices) -> Floats:
        return _WEIGHTS[self.outputs[targets]]


def caption_corpus(outline: Outline, pieces: Pieces, labels: Sequence[Label]) -> Corpus:
    keys, rows = find_keys(outline), list[Row]()
    firsts, ends = pieces.morpheme_pieces[keys.firsts], pieces.morpheme_ends[keys.ends - 1]
    for kind, outputs in KINDS.items():
        own = [label for label in labels if label.kind == kind]
        signs = find_targets(outline, keys, own).signs
        for label in (label for label in own if label.verdict == Verdict.YES):
            programme = outline.programmes.ids.index(label.programme)
            sentences = labelled_sentences(outline.programmes, programme, label)
            if not (name := _find_name(outline, sentences, label.name)):
                continue
            # A name such as 果実園 リーベル is two keys, and both are right.
            signs[_overlapping(keys, *name)] = POSITIVE
            rows += _name_rows(keys, pieces, name, outputs.name)
            rows += _span_rows(outline, pieces, sentences, outline.sentence_of[name[0]], outputs)
        known = np.flatnonzero(signs != UNKNOWN)
        rows += [(firsts[key], ends[key], outputs.presented, signs[key] == POSITIVE) for key in known]
    return _corpus(outline, pieces, rows)


def read_entities(path: Path) -> tuple[Outline, list[list[dict]]]:
    """Stockmark's `ner.json`: its sentences as programmes of fifty, and the entities of each."""
    records = json.loads(path.read_bytes())
    order = np.random.default_rng(0).permutation(len(records))
    transcripts = {}
    for start in range(0, len(order), 50):
        texts = [records[one]["text"] for one in order[start : start + 50]]
        transcripts[str(start)] = Transcript(texts, None, None, [None] * len(texts), [False] * len(texts), [], "text")
    return Outline(Programmes.parse(transcripts)), [records[one]["entities"] for one in order]


def entity_corpus(outline: Outline, pieces: Pieces, entities: Sequence[Sequence[dict]]) -> Corpus:
    keys, chars, rows = find_keys(outline), outline.parses.morpheme_chars, list[Row]()
    plain = np.ones(len(keys.firsts), np.bool_)
    for start, own in zip(chars[outline.parses.sentence_morphemes], entities, strict=False):
        for entity in own:
            name = _morphemes(chars, start + entity["span"][0], start + entity["span"][1])
            plain[_overlapping(keys, *name)] = False
            rows += _name_rows(keys, pieces, name, _ENTITY_OUTPUTS[entity["type"]])
    for key in np.flatnonzero(plain)[::2]:
        span = pieces.morpheme_pieces[keys.firsts[key]], pieces.morpheme_ends[keys.ends[key] - 1]
        rows += [(*span, output, False) for output in ANY_NAME]
    return _corpus(outline, pieces, rows)


def joined(corpora: Sequence[Corpus]) -> Corpus:
    shifts = np.cumsum([0, *(len(corpus.inputs) for corpus in corpora)])

    def column(name: str, shifted: bool = False, stop: int | None = None) -> np.ndarray:
        pairs = zip(corpora, shifts * shifted, strict=False)
        return np.concatenate([getattr(corpus, name)[:stop] + shift for corpus, shift in pairs])

    offsets = (np.append(column(name, True, -1), shifts[-1]) for name in ("sentence_pieces", "programme_pieces"))
    return Corpus(
        column("inputs"), *offsets, column("firsts", True), column("ends", True), column("outputs"), column("truths")
    )


def _corpus(outline: Outline, pieces: Pieces, rows: list[Row]) -> Corpus:
    firsts, ends, outputs, truths = np.unique(np.array(rows, np.int64).reshape(-1, 4), axis=0).T
    inputs = np.stack([pieces.ids, pieces.tags, pieces.mentions], axis=1)
    programmes = pieces.sentence_pieces[outline.programmes.offsets]
    return Corpus(inputs, pieces.sentence_pieces, programmes, firsts, ends, outputs, truths.astype(np.float64))


def _find_name(outline: Outline, sentences: Indices, name: str) -> tuple[int, int] | None:
    """The morphemes of its first mention."""
    chars, edges = outline.parses.morpheme_chars, outline.parses.sentence_morphemes
    pattern = r"\W*".join(map(re.escape, bare_name(name)))
    for sentence in sentences if pattern else ():
        if match := re.search(pattern, outline.programmes.morphemes(edges[sentence], edges[sentence + 1])):
            return _morphemes(chars, *(chars[edges[sentence]] + edge for edge in match.span()))
    return None


def _morphemes(chars: Indices, start: int, end: int) -> tuple[int, int]:
    return int(chars.searchsorted(np.int32(start), "right")) - 1, int(chars.searchsorted(np.int32(end)))


def _overlapping(keys: Keys, first: int, end: int) -> Indices:
    near = np.arange(*keys.ends.searchsorted([first + 1, end + 32]))
    return near[keys.firsts[near] < end]


def _name_rows(keys: Keys, pieces: Pieces, name: tuple[int, int], sort: Output) -> Iterator[Row]:
    first, end = pieces.morpheme_pieces[name[0]], pieces.morpheme_ends[name[1] - 1]
    for output in ANY_NAME:
        yield first, end, output, output == sort
    for piece in range(first, min(end + 1, len(pieces.ids))):
        yield piece, piece + 1, Output.JOINED, first < piece < end
    for key in _overlapping(keys, *name):  # the 大都市 of 大都市ホーチミン
        outside = (pieces.morpheme_pieces[keys.firsts[key]], first), (end, pieces.morpheme_ends[keys.ends[key] - 1])
        yield from ((left, right, sort, False) for left, right in outside if left < right)


def _span_rows(outline: Outline, pieces: Pieces, sentences: Indices, own: int, outputs: KindOutputs) -> Iterator[Row]:
    for sentence in range(sentences[0] - 1, sentences[-1] + 2):
        if sentence != own and outline.programmes.neighbour(np.array(own), sentence - own) >= 0:
            output = outputs.before if sentence < own else outputs.after
            yield *pieces.sentence_pieces[sentence : sentence + 2], output, sentence in sentences
