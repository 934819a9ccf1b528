"""The store's example trailers."""

from collections.abc import Collection, Sequence
from pathlib import PurePath

import pyarrow as pa

from orchestration.archive.placing import current_digests, read_earlier_texts, read_texts
from orchestration.archive.programmes import Archive
from orchestration.archive.sheets import GivenFile
from schemas.manifest import Manifest
from schemas.tables import EXAMPLE_TRAILERS
from teikei.errors import Invalid, NotFound, TeikeiError
from teikei.quotes import TimedText
from teikei.timecodes import format_time
from teikei.trailers.examples import Example, read_examples
from workers.store import Store
from workers.store.segments import read_rows


def holds_examples(file: GivenFile) -> bool:
    return PurePath(file.name).suffix.lower() in (".jsonl", ".ndjson", ".json")


def read_example_files(store: Store, paths: Sequence[GivenFile]) -> list[Example]:
    """Checked against the store's programmes."""
    archive, examples = Archive(store), []
    for path in paths:
        for line, example in read_examples(path.read_bytes(), str(path)).items():
            try:
                examples.append(_checked(archive, example))
            except TeikeiError as error:
                raise Invalid(f"{path}, line {line}: {error}.") from None
    return examples


def add_examples(store: Store, examples: Sequence[Example]) -> None:
    """A programme's example replaces its earlier one."""
    digests = current_digests(Archive(store), {one.programme for one in examples if one.programme})
    added = [
        {"programme": one.programme, "digest": digests.get(one.programme or ""), "example": one.model_dump_json()}
        for one in examples
    ]

    def change(manifest: Manifest) -> None:
        rows = {
            (row["programme"] or "", "" if row["programme"] else row["example"]): row
            for row in [*_stored(store, manifest).to_pylist(), *added]
        }
        _write(store, manifest, [rows[key] for key in sorted(rows)])

    if added:
        store.commit(change)


def remove_examples(store: Store, programmes: Collection[str]) -> int:
    """The name `written` stands for the examples that have no programme."""
    removed = 0

    def change(manifest: Manifest) -> None:
        nonlocal removed
        rows = _stored(store, manifest).to_pylist()
        kept = [row for row in rows if (row["programme"] or "written") not in programmes]
        if removed := len(rows) - len(kept):
            _write(store, manifest, kept)

    store.commit(change)
    return removed


def stored_examples(archive: Archive) -> list[tuple[Example, bool]]:
    """In their programmes' current times. Each with whether it is flagged: its programme or its ranges are gone."""
    rows = _stored(archive.store, archive.manifest).to_pylist()
    digests = current_digests(archive, {row["programme"] for row in rows} - {None}) if rows else {}
    changed = {(row["programme"], row["digest"]) for row in rows if digests.get(row["programme"]) != row["digest"]}
    earlier = dict(read_earlier_texts(archive, {one for one in changed if one[0] in digests}))
    current, examples = dict(read_texts(archive, {programme for programme, _ in earlier})), []
    for row in rows:
        example, content = Example.model_validate_json(row["example"]), (row["programme"], row["digest"])
        followed = _followed(example, earlier[content], current[content[0]]) if content in earlier else None
        examples.append((followed or example, content in changed and followed is None))
    return examples


def usable_examples(archive: Archive) -> list[Example]:
    examples = [example for example, flagged in stored_examples(archive) if not flagged]
    if not examples:
        raise NotFound("The store has no example trailers. Run `teikei labels add FILE.jsonl` first.")
    return examples


def _checked(archive: Archive, example: Example) -> Example:
    if example.programme is None:
        return example
    programme = archive.resolve(example.programme)
    times = read_rows(archive.store, archive.rows([programme]), ["start", "end"])
    starts, ends = times["start"].to_numpy(), times["end"].to_numpy()
    for start, end in (one for ranges in example.acceptable.values() for one in ranges):
        if not ((starts < end) & (start < ends)).any():
            raise Invalid(
                f"{programme!r} has no captions from {format_time(start)} to {format_time(end)}; check the times"
            )
    return example.model_copy(update={"programme": programme})


def _followed(example: Example, earlier: TimedText, current: TimedText) -> Example | None:
    """With its ranges where their text is now. None if a role has lost them all."""
    acceptable = {}
    for role, ranges in example.acceptable.items():
        acceptable[role] = [span for one in ranges if (span := current.find(earlier.quote(*one), near=one[0]))]
        if ranges and not acceptable[role]:
            return None
    return example.model_copy(update={"acceptable": acceptable})


def _stored(store: Store, manifest: Manifest) -> pa.Table:
    return store.get_table(manifest.example_trailers) if manifest.example_trailers else EXAMPLE_TRAILERS.empty_table()


def _write(store: Store, manifest: Manifest, rows: Sequence[object]) -> None:
    manifest.example_trailers = store.put_table("labels", pa.Table.from_pylist(rows, EXAMPLE_TRAILERS))
