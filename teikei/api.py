"""Files in, records out, in the caller's own process."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import NotRequired, TypedDict

from teikei.captions import Transcript, read_file
from teikei.captions.records import Sentence, lone_id, sentence_records
from teikei.chapters.finding import chapter_table
from teikei.errors import Invalid
from teikei.models import Model, bundled_model, read_model
from teikei.outline import Outline
from teikei.parsing import parse
from teikei.parsing.display import ParseRecord, parse_records
from teikei.passages import finding
from teikei.passages.model import PassageModel
from teikei.passages.plain_reasons import with_plain_reasons
from teikei.passages.reasons import Reason
from teikei.places.locating import with_locations
from teikei.programmes import Programmes

__all__ = [
    "Chapter",
    "Passage",
    "Sentence",
    "find_chapters",
    "find_passages",
    "load_model",
    "parse_sentences",
    "read_sentences",
]

AnyPath = str | PathLike[str]
Files = AnyPath | Iterable[AnyPath] | Mapping[str, AnyPath]  # a mapping gives the programmes' ids
_SENTENCES_AT_ONCE = 30_000


class Passage(TypedDict):
    programme: str
    kind: str
    name: str  # empty where the captions leave the name to the screen
    start: float | None  # seconds; None where the file has no times
    end: float | None
    text: str
    score: float
    first_sentence: int  # counted from 1
    last_sentence: int
    key_start: int  # where the name starts in the text
    country: str | None  # this and the next six are None where unknown, and for other kinds than place
    prefecture: str | None
    municipality: str | None
    place_type: str | None
    latitude: float | None
    longitude: float | None
    located_by: str | None
    why: NotRequired[list[str]]  # up to three sentences of plain Japanese
    reasons: NotRequired[list[Reason]]  # the patterns behind them


class Chapter(TypedDict):
    programme: str
    start: float | None  # seconds; None where the file has no times
    end: float | None
    sort: str  # item, opening, preview or credits
    title: str | None  # only an item has one
    first_sentence: int  # counted from 1
    last_sentence: int


def read_sentences(path: AnyPath) -> list[Sentence]:
    """The clean sentences of a caption file in any format."""
    return list(sentence_records(read_file(Path(path)), lone_id(Path(path))))


def parse_sentences(texts: str | Iterable[str]) -> list[ParseRecord]:
    """The bunsetsu and dependencies of a sentence, or of each of several."""
    return list(parse_records(parse([texts] if isinstance(texts, str) else list(texts))))


def load_model(path: AnyPath) -> Model:
    """A file that `teikei models export` wrote."""
    return read_model(Path(path).read_bytes(), str(path))


def find_passages(
    paths: Files,
    kind: str | None = None,
    *,
    model: Model | None = None,
    min_score: float | None = None,
    explain: bool = False,
    fast: bool = False,
) -> list[Passage]:
    """The passages of a caption file or of several, in order of file and time.

    By default, both places and people, by the bundled models and from each one's own threshold.
    """
    if model and kind not in (None, model.kind):
        raise Invalid(f"This model is for {model.kind}, not {kind}. Give a kind or a model.")
    chosen = [model] if model else [bundled_model(one) for one in ([kind] if kind else ["place", "person"])]
    models = [one for one in chosen if isinstance(one, PassageModel)]
    if not models:
        raise Invalid("A trailer model finds no passages. Call compose_trailer.")
    passages: list[Passage] = []
    for batch in _batches(named_files(paths)):
        outline, places = Outline(Programmes.parse(batch)), {name: place for place, name in enumerate(batch)}
        found = [
            with_plain_reasons(passage)
            for one in models
            for passage in with_locations(outline, finding.find_passages(outline, one, explain, fast)).to_pylist()
            if passage["score"] >= (one.threshold if min_score is None else min_score)
        ]
        passages += sorted(found, key=lambda one: (places[one["programme"]], one["first_sentence"], one["kind"]))
    return passages


def find_chapters(paths: Files) -> list[Chapter]:
    """The chapters of a caption file or of several, in order of file and time."""
    tables = (chapter_table(Outline(Programmes.parse(batch))) for batch in _batches(named_files(paths)))
    return [chapter for table in tables for chapter in table.to_pylist()]


def named_files(paths: Files) -> dict[str, Path]:
    """By programme id."""
    if isinstance(paths, Mapping):
        return {name: Path(path) for name, path in paths.items()}
    files: dict[str, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        if (name := lone_id(path)) in files:
            raise Invalid(f"{files[name]} and {path} would both be {name!r}. Give a dictionary from ids to files.")
        files[name] = path
    return files


def _batches(files: Mapping[str, Path]) -> Iterator[dict[str, Transcript]]:
    batch: dict[str, Transcript] = {}
    sentences = 0
    for name, path in files.items():
        batch[name] = read_file(path)
        sentences += len(batch[name].texts)
        if sentences >= _SENTENCES_AT_ONCE:
            yield batch
            batch, sentences = {}, 0
    if batch:
        yield batch
