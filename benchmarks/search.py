"""Times `teikei search`, start-up included, on a store's results copied up to a million passages.

    uv run python benchmarks/search.py STORE NEW_FOLDER

STORE is a folder in which `teikei extract` has run.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import result_files
from orchestration.services.selection import Selection
from schemas.manifest import Manifest
from schemas.tables import RESULT_FILES
from teikei.versions import BINS
from workers.store import Store
from workers.store.index import append_index, read_index

PASSAGES = 1_000_000  # that reach their model's threshold; those below it are copied too
COMMANDS = [
    ["--version"],
    ["search", "京都"],
    ["search", "大阪城", "--kind", "place"],
    ["search", "ラーメン屋"],
    ["search", "京都 庭造り"],
    ["search", "ル・アーヴル"],
    ["search", "京都", "--mentions"],
    ["names", "--limit", "50"],
]


def multiply(source: Path, target: Path) -> None:
    shutil.copytree(source, target)
    archive, random = Archive(Store(str(target))), np.random.default_rng(0)
    store, index = archive.store, read_index(archive.store, archive.manifest)
    index = index.filter(pc.is_valid(index["segment"]))
    copies = PASSAGES // sum(map(len, Selection(archive).passages())) + 1
    runs = {key: result_files(archive, key) for key in archive.manifest.latest_results.values()}
    rows, files = [], {key: [] for key in runs}
    for copy in range(copies):
        some = _prefixed(index, f"{copy}-", "source", "programme", "segment")
        signatures = pa.array([random.bytes(2 * BINS) for _ in range(len(index))])
        rows.append(some.set_column(some.column_names.index("signature"), "signature", signatures))
        (target / f"{copy}-segments").symlink_to("segments")
        for key, segments in runs.items():
            for segment, file in ((segment, file) for segment, own in segments.items() for file in own):
                table = _prefixed(store.get_table(file), f"{copy}-", "programme")
                # A real archive has far more names than copies would.
                table = _prefixed(table, chr(0x4E00 + copy) if copy % 8 == 1 else "", "name")
                files[key].append({"segment": f"{copy}-{segment}", "file": store.put_table("results", table)})

    def change(manifest: Manifest) -> None:
        manifest.index = []
        append_index(store, manifest, pa.concat_tables(rows))
        for key, own in files.items():
            manifest.results[key].file = store.put_table("results", pa.Table.from_pylist(own, RESULT_FILES))

    store.commit(change)


def _prefixed(table: pa.Table, prefix: str, *columns: str) -> pa.Table:
    for name in columns:
        table = table.set_column(
            table.column_names.index(name), name, pc.binary_join_element_wise(prefix, table[name], "")
        )
    return table


def timed(arguments: list[str]) -> tuple[float, float]:
    """Seconds of the clock, and of the processor."""
    began, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "orchestration", *arguments], check=True, capture_output=True)
    return time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main(source: Path, folder: Path) -> None:
    if not (folder / "store").exists():
        multiply(source, folder / "store")
    shutil.rmtree(folder / "cache", ignore_errors=True)
    os.environ.update(TEIKEI_STORE=str(folder / "store"), TEIKEI_CACHE=str(folder / "cache"))
    print("indexing: {:.1f} s, {:.1f} s of processor".format(*timed(["search", "京都"])))
    for arguments in COMMANDS:
        clock, processor = map(statistics.median, zip(*(timed(arguments) for _ in range(5)), strict=True))
        print(f"{' '.join(arguments)}: {clock:.2f} s, {processor:.2f} s of processor")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
