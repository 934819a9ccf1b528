"""Finds where stored labels lie now: in their programme's current captions, and in its other versions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from orchestration.archive.stored_labels import Place, StoredLabel, load_quotes
from schemas.messages import Rows
from schemas.tables import INDEX
from teikei.labels import ROUNDING_SECONDS, Verdict
from teikei.quotes import Span, TimedText
from teikei.versions import BINS, group_versions
from workers.store.segments import read_rows
from workers.store.store import conformed

Content = tuple[str, str]  # a programme, and the digest of captions that it has or had
_COLUMNS = ("text", "start", "end")
_WHERE = pa.schema(map(INDEX.field, [*Rows.model_fields, "digest"]))
_PROGRAMMES_AT_ONCE = 200


def place_labels(archive: Archive, labels: Sequence[StoredLabel]) -> bool:
    """Sets their `spans`. Captions are read only for what their `places` don't tell; returns whether any were."""
    labels = [one for one in labels if one.label.programme]
    if not labels:
        return False
    versions = _versions(archive, {one.label.programme: one.signature for one in labels})
    digests = current_digests(archive, {version for group in versions.values() for version in group})
    unplaced = defaultdict(list)
    for one in labels:
        for version in versions[one.label.programme]:
            if all(place.digest != digests[version] for place in one.every_place()):
                unplaced[version].append(one)
    quote_labels(archive, [one for own in unplaced.values() for one in own])
    for version, text in read_texts(archive, unplaced):
        for one in unplaced[version]:
            places = [Place(version, digests[version], *span) for span in _find(one, text)]
            one.places += places or [Place(version, digests[version], None, None)]
    for one in labels:
        found = {version: _spans(one, digests[version]) for version in versions[one.label.programme]}
        one.spans = {version: spans for version, spans in found.items() if spans}
    return bool(unplaced)


def quote_labels(archive: Archive, labels: Sequence[StoredLabel]) -> None:
    """Gives each its quote. One from a store of format 1 is quoted from the captions that it was made on."""
    load_quotes(archive.store, archive.manifest, labels)
    unquoted = defaultdict(list)
    for one in labels:
        if one.quote is None and one.digest:
            unquoted[one.label.programme, one.digest].append(one)
    for content, text in read_earlier_texts(archive, list(unquoted)):
        for one in unquoted.pop(content):
            one.quote = text.quote(one.label.start, one.label.end)
    # Those captions are gone. The current ones will do if they show no sign of another timing.
    for programme, text in read_texts(archive, {programme for programme, _ in unquoted}):
        for own in (own for content, own in unquoted.items() if content[0] == programme):
            if _still_fit(own, text):
                for one in own:
                    one.quote = text.quote(one.label.start, one.label.end)


def current_digests(archive: Archive, programmes: Collection[str]) -> dict[str, str]:
    table = archive.table("digest", only=programmes)
    return dict(zip(table["programme"].to_pylist(), table["digest"].to_pylist(), strict=True))


def read_texts(archive: Archive, programmes: Collection[str]) -> Iterator[tuple[str, TimedText]]:
    """The current captions of those that are stored."""
    stored = sorted(archive.rows(programmes), key=lambda rows: rows.segment) if programmes else []
    for batch in range(0, len(stored), _PROGRAMMES_AT_ONCE):
        some = stored[batch : batch + _PROGRAMMES_AT_ONCE]
        table, first = read_rows(archive.store, some, _COLUMNS), 0
        for rows in some:
            yield rows.programme, _timed_text(table.slice(first, rows.sentences))
            first += rows.sentences


def read_earlier_texts(archive: Archive, contents: Collection[Content]) -> Iterator[tuple[Content, TimedText]]:
    """Those of the contents that the store still has."""
    missing = set(contents)
    for content, table in archive.earlier_captions(contents).items() if contents else ():
        missing.remove(content)
        yield content, _timed_text(table)
    # Format 1 kept no record of what it replaced, but its older index files last until a compaction.
    for name, _ in archive.store.files.list("index") if missing else ():
        if name.endswith(".parquet"):
            index = conformed(archive.store.get_table(name, _WHERE.names), _WHERE)
            for row in index.filter(pc.field("digest").isin([digest for _, digest in missing] or [""])).to_pylist():
                content = row["programme"], row.pop("digest")
                if content in missing and row["segment"] and archive.store.files.written(row["segment"]):
                    missing.remove(content)
                    yield content, _timed_text(read_rows(archive.store, [Rows(**row)], _COLUMNS))


def _timed_text(sentences: pa.Table) -> TimedText:
    return TimedText(sentences["text"].to_pylist(), sentences["start"].to_numpy(), sentences["end"].to_numpy())


def _find(one: StoredLabel, text: TimedText) -> list[Span]:
    if one.quote is None:
        return []
    if one.label.verdict == Verdict.COMPLETE:
        return text.find_parts(one.quote)
    span = text.find(one.quote, one.label.name, one.label.start)
    return [span] if span else []


def _spans(one: StoredLabel, digest: str) -> list[Span]:
    places = [place for place in one.every_place() if place.digest == digest]
    return sorted({(start, end) for _, _, start, end in places if start is not None and end is not None})


def _still_fit(labels: Sequence[StoredLabel], text: TimedText) -> bool:
    passages = [one.label for one in labels if one.label.verdict != Verdict.COMPLETE] or [labels[0].label]
    cut = sum(text.is_cut_at(label.start, label.end, ROUNDING_SECONDS) for label in passages)
    return 2 * cut > len(passages) and all(text.holds(label.name, label.start, label.end) for label in passages)


def _versions(archive: Archive, signatures: Mapping[str, bytes | None]) -> dict[str, list[str]]:
    """For each programme, its stored versions. Those of a removed one are known by the signature that it had."""
    stored = current_digests(archive, signatures)
    versions = {one: archive.versions.get(one, [one]) if one in stored else [] for one in signatures}
    if removed := {one: signature for one, signature in signatures.items() if signature and one not in stored}:
        table = archive.table("signature")
        packed = b"".join([*table["signature"].to_pylist(), *removed.values()])
        firsts = group_versions(np.frombuffer(packed, np.uint16).reshape(-1, BINS))
        for one, first in zip(removed, firsts[len(table) :], strict=True):
            versions[one] = table["programme"].filter(firsts[: len(table)] == first).to_pylist()
    return versions
