"""Copies new and changed files into the store for the workers."""

from collections.abc import Iterator

import pyarrow as pa

from orchestration.pipelines.ingest.planning import Plan
from schemas.messages import Ingest
from schemas.tables import BUNDLE
from teikei.captions import Refusal, video_name
from workers.store import Store, digest
from workers.store.index import DERIVATION, Row

# A bundle is a second or two of work. A small ingest gets smaller ones, so that every process has some.
_MOST_BYTES, _LEAST_BYTES, _MOST_FILES = 2**22, 2**19, 500


def read_changed(plan: Plan) -> Iterator[Row]:
    """Rows of a bundle. A file that can't be read goes to the plan's rows."""
    for file, programme in plan.changed:
        try:
            data = plan.contents.load(file)
        except Refusal as refusal:
            captionless = refusal.cause == "no caption stream"
            skipped = not file.named and (captionless or video_name(file.source) is not None)
            row = plan.row(file, skipped=skipped, cause=refusal.cause, detail=refusal.detail, derivation=DERIVATION)
            # With no size it is tried again next time, when its permissions or the extras may be mended.
            plan.rows.append(row if captionless else row | {"size": -1})
        else:
            yield plan.row(file, programme=programme, digest=digest(data), data=data)


def stage(store: Store, plan: Plan, slots: int) -> Iterator[Ingest]:
    """Copies a bundle at a time, as the tasks are drawn."""
    left = sum(file.size for file, _ in plan.changed)
    files: list[Row] = []
    size = 0
    for row in read_changed(plan):
        files.append(row)
        size += len(row["data"])
        # The last bundles shrink, so that the processes finish together.
        if size >= min(_MOST_BYTES, max(_LEAST_BYTES, left // (2 * slots - 1))) or len(files) == _MOST_FILES:
            yield bundled(store, files)
            files, size, left = [], 0, left - sum(file["size"] for file in files)
    if files:
        yield bundled(store, files)


def write_bundle(store: Store, table: pa.Table) -> str:
    return store.put_table("bundles", table, use_dictionary=False, write_statistics=False)


def bundled(store: Store, files: list[Row]) -> Ingest:
    bundle = write_bundle(store, pa.Table.from_pylist(files, BUNDLE))
    return Ingest(bundle=bundle, sources=[file["source"] for file in files])
