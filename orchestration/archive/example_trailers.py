"""The store's example trailers."""

from collections.abc import Collection, Sequence
from pathlib import Path

import pyarrow as pa

from orchestration.archive.programmes import Archive
from schemas.manifest import Manifest
from schemas.tables import EXAMPLE_TRAILERS
from teikei.errors import TeikeiError
from teikei.timecodes import format_time
from teikei.trailers.examples import Example, read_examples
from workers.store import Store
from workers.store.segments import read_rows


def holds_examples(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json")


def read_example_files(store: Store, paths: Sequence[Path]) -> list[Example]:
    """Checked against the store's programmes."""
    archive, examples = Archive(store), []
    for path in paths:
        for line, example in read_examples(path.read_bytes(), str(path)).items():
            try:
                examples.append(_checked(archive, example))
            except TeikeiError as error:
                raise TeikeiError(f"{path}, line {line}: {error}.") from None
    return examples


def add_examples(store: Store, examples: Sequence[Example]) -> None:
    """A programme's example replaces its earlier one."""
    digests = _digests(Archive(store))
    added = [
        {"programme": one.programme, "digest": digests.get(one.programme), "example": one.model_dump_json()}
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
    """Each with whether it is flagged: its programme has been replaced or removed, so its times may not hold."""
    digests = _digests(archive)
    return [
        (Example.model_validate_json(row["example"]), digests.get(row["programme"]) != row["digest"])
        for row in _stored(archive.store, archive.manifest).to_pylist()
    ]


def list_examples(archive: Archive) -> list[dict[str, object]]:
    return [
        {"programme": one.programme, "text": " ".join(line.text for line in one.trailer), "flagged": flagged}
        | one.model_dump()
        for one, flagged in stored_examples(archive)
    ]


def usable_examples(archive: Archive) -> list[Example]:
    examples = [example for example, flagged in stored_examples(archive) if not flagged]
    if not examples:
        raise TeikeiError("The store has no example trailers. Run `teikei labels add FILE.jsonl` first.")
    return examples


def _checked(archive: Archive, example: Example) -> Example:
    if example.programme is None:
        return example
    programme = archive.resolve(example.programme)
    times = read_rows(archive.store, archive.rows([programme]), ["start", "end"])
    starts, ends = times["start"].to_numpy(), times["end"].to_numpy()
    for start, end in (one for ranges in example.acceptable.values() for one in ranges):
        if not ((starts < end) & (start < ends)).any():
            raise TeikeiError(
                f"{programme!r} has no captions from {format_time(start)} to {format_time(end)}; check the times"
            )
    return example.model_copy(update={"programme": programme})


def _digests(archive: Archive) -> dict[str | None, str]:
    return dict(zip(*archive.table("digest").select(["programme", "digest"]).to_pydict().values(), strict=True))


def _stored(store: Store, manifest: Manifest) -> pa.Table:
    return store.get_table(manifest.example_trailers) if manifest.example_trailers else EXAMPLE_TRAILERS.empty_table()


def _write(store: Store, manifest: Manifest, rows: Sequence[object]) -> None:
    manifest.example_trailers = store.put_table("labels", pa.Table.from_pylist(rows, EXAMPLE_TRAILERS))
