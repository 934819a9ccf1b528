"""Makes the index's documents. Each keeps the record that it was made from, so it can be made again from that."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from tantivy import Document

from orchestration.archive.recurring import wording_of
from orchestration.archive.search.fields import NO_PREFECTURE, Entry, day_number, number
from teikei.labels import name_key
from teikei.readings import readings
from teikei.search_terms import letter_pairs, speaker_keys, words
from teikei.spelling import fold

Record = dict[str, Any]
_AS_THEY_ARE = ("programme", "kind", "series", "genre", "country", "prefecture", "place_type")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def hit_documents(records: Sequence[Record]) -> Iterator[Document]:
    """Of passages and chapters.

    Beside its columns, a record has its `id`. It may have the `earlier` showings of versions that tell it first, and
    the `wording` and `turn` of `orchestration.archive.recurring`.
    """
    texts, names = [record["text"] for record in records], list({record["name"] for record in records})
    named = dict(zip(names, zip(letter_pairs(names), words(names), strict=True), strict=True))
    for record, pairs, own_words in zip(records, letter_pairs(texts), words(texts), strict=True):
        name, score = record["name"], record.get("score")
        document = _document(record, Entry.CHAPTER if score is None else Entry.PASSAGE)
        folded, prefecture, key, read = _name_terms(name)
        terms = {"key": key, "address": prefecture or NO_PREFECTURE, "reading": read}
        terms |= {"name_pairs": named[name][0], "name_words": named[name][1]}
        terms |= {"text_pairs": pairs, "text_words": own_words}
        if record.get("municipality"):  # whole, since towns share names
            terms["municipality"] = (record.get("prefecture") or "") + record["municipality"]
        if record.get("latitude") is not None:
            label = record.get("municipality") or record.get("prefecture") or name
            terms["point"] = f"{record['latitude']},{record['longitude']},{label}"
            document.add_float("latitude", record["latitude"])
            document.add_float("longitude", record["longitude"])
        if score is not None and folded:
            terms["listed"] = "\0".join((record["kind"], folded, name, record["programme"]))
        for field, text in terms.items():
            document.add_text(field, text)
        for flag in _flags(record):
            document.add_text("flag", flag)
        for field in ("id", "cohort", "wording", "turn"):
            if field in record:
                document.add_unsigned(field, record[field])
        for earlier in record.get("earlier", ()):
            document.add_unsigned("earlier", earlier)
        # The id breaks ties, so that the order does not depend on when a document was added.
        document.add_unsigned("order", int((score or 0) * 2**24) << 38 | record["id"] >> 25)
        if score is not None:
            document.add_float("score", score)
            document.add_float("doubt", -abs(_log_odds(score) - _log_odds(record.get("threshold") or 0)))
        yield document


def programme_document(record: Record, texts: Sequence[str] = (), speakers: Sequence[str] = ()) -> Document:
    document = _document(record, Entry.PROGRAMME)
    if record.get("unextracted"):
        document.add_text("flag", "unextracted")
    if not record.get("genre"):
        document.add_text("flag", "no genre")
    if texts:
        document.add_text("text_pairs", letter_pairs(["。".join(texts)])[0])
        document.add_text("speaker", " ".join({key for label in speakers for key in speaker_keys(label)}))
    return document


def state_document(state: Record) -> Document:
    return _document(state, Entry.STATE)


def cohort_of(passage: Record) -> int | None:
    """Shared by the passages that could repeat one another. None for one that says too little to."""
    if wording_of(passage["text"], passage["name"]) is None:
        return None
    return number(passage.get("series"), passage["kind"], passage["name"])


def is_sure(passage: Record) -> bool:
    return bool(passage["score"] >= (passage.get("threshold") or 0))


def _document(record: Record, entry: Entry) -> Document:
    document, given = Document(), {name: value for name, value in record.items() if value is not None}
    document.add_bytes("record", _encode(given).encode())
    document.add_text("entry", entry)
    for field in _AS_THEY_ARE:
        if field in given:
            document.add_text(field, given[field])
    if "date" in given:
        document.add_text("year", given["date"][:4])
        document.add_unsigned("day", day_number(given["date"]))
    return document


def _flags(record: Record) -> list[str]:
    flags = {
        "below": record.get("score") is not None and not is_sure(record),
        "reviewed": record.get("reviewed"),
        "untimed": record.get("start") is None,
        "later version": record.get("earlier"),
        "recurs": "wording" in record,
        "repeat": record.get("turn"),
        "located": record.get("country"),
        "typed": record.get("place_type"),
    }
    return [flag for flag, holds in flags.items() if holds]


@lru_cache(maxsize=2**16)
def _name_terms(name: str) -> tuple[str, str, str, str]:
    read = " ".join(f"{reading}={spelling}" for reading, spelling in readings(name))
    return fold(name), *name_key(name), read


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-4), 1 - 1e-4)
    return math.log(score / (1 - score))
