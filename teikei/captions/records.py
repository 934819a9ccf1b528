"""A transcript as a record for each sentence."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypedDict, cast

import pyarrow as pa

from teikei.captions.reading import programme_name
from teikei.captions.sentences import Transcript
from teikei.sentence_sorts import SORT_NAMES, sentence_sorts


class Sentence(TypedDict):
    programme: str
    start: float | None  # seconds; None where the file has no times
    end: float | None
    speaker: str | None
    text: str
    narration: bool
    sort: str  # one of `teikei.sentence_sorts.SORT_NAMES`
    number: int  # counted from 1


def lone_id(path: Path) -> str:
    """The programme id of a file that is given by itself."""
    return unicodedata.normalize("NFC", programme_name(path.name) or path.stem)


def sentence_records(transcript: Transcript, programme: str) -> Iterator[Sentence]:
    untimed = [None] * len(transcript.texts)
    columns: dict[str, Sequence[Any]] = {
        "programme": [programme] * len(transcript.texts),
        "start": transcript.starts or untimed,
        "end": transcript.ends or untimed,
        "speaker": transcript.speakers,
        "text": transcript.texts,
        "narration": transcript.narration,
    }
    sorts = sentence_sorts(pa.table(columns)).tolist()
    for number, (*values, sort) in enumerate(zip(*columns.values(), sorts, strict=True), 1):
        yield cast("Sentence", dict(zip(columns, values, strict=True)) | {"sort": SORT_NAMES[sort], "number": number})
