"""Times the search index on a store's results, copied up to a million passages.

    uv run python benchmarks/search.py STORE NEW_FOLDER

STORE is a folder in which `teikei extract` has run. Each time is given by the processor and by the clock.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import published_runs
from orchestration.archive.search.fields import FACETS
from orchestration.archive.search_index import open_index
from orchestration.services.labels import VerdictSpec, save_verdict
from orchestration.services.search.filters import Filters
from orchestration.services.search.searching import SearchSpec, search
from orchestration.services.selection import Selection
from schemas.manifest import Manifest
from schemas.tables import RESULT_FILES
from teikei.labels import Label
from teikei.versions import BINS
from workers.store import Store
from workers.store.index import append_index, read_index

PASSAGES = 1_000_000  # that a search can give; their repeats and those below the threshold are copied too
NIGHT = 300  # programmes
TEXTS = ["京都", "大阪城", "ラーメン屋", "京都の寺", "静岡県", "京都 庭", "きょうと", "ありがとうございます"]
SPECS = {text: SearchSpec(text) for text in TEXTS} | {
    "--type temple": SearchSpec(filters=Filters(place_types=["temple"])),
    "everything": SearchSpec(),
}
COMMANDS = [["--version"], ["search", "京都"], ["names", "京都"], ["names", "--limit", "50"]]


def multiply(source: Store, target: Store) -> Callable[[], None]:
    """Returns a function that adds one night's programmes."""
    archive, random = Archive(source), np.random.default_rng(0)
    index = read_index(source, archive.manifest)
    owners = pa.concat_tables(Selection(archive).passages())["programme"]
    is_copied = pc.field("programme").isin(owners.unique())
    # Most dramas have no passage, and copying them too would make twice the programmes of a real archive.
    index = index.filter(pc.field("segment").is_valid() & is_copied).sort_by("segment")
    copies = PASSAGES // len(owners) + 1
    runs = published_runs(archive)

    @cache
    def results(file: str) -> pa.Table:
        return source.get_table(file).filter(is_copied)

    def add(copy: int, programmes: pa.Table) -> None:
        segments, folder = set(programmes["segment"].to_pylist()), f"{copy}-"
        (Path(target.address) / f"{folder}segments").symlink_to("segments")
        rows = _renamed(_prefixed(programmes, folder, "source", "segment"), folder)
        # Versions stay versions of one another, and of no other copy.
        signatures = np.frombuffer(b"".join(rows["signature"].to_pylist()), np.uint16).reshape(-1, BINS)
        signatures = signatures ^ random.integers(2**16, size=BINS, dtype=np.uint16)
        rows = rows.set_column(rows.column_names.index("signature"), "signature", pa.array(map(bytes, signatures)))

        def change(manifest: Manifest) -> None:
            append_index(target, manifest, rows)
            for run in runs:
                listing = target.get_table(manifest.results[str(run.key)].file).to_pylist()
                for segment, file in ((one, file) for one in segments & set(run.files) for file in run.files[one]):
                    table = _renamed(results(file), folder)
                    # A real archive has far more names than copies would.
                    table = _prefixed(table, chr(0x4E00 + copy) if copy % 8 == 1 else "", "name")
                    name = file.replace("/", f"/{folder}")
                    pq.write_table(table, Path(target.address, name))  # the store would wait for the disk each time
                    listing.append({"segment": folder + segment, "file": name})
                listed = pa.Table.from_pylist(listing, RESULT_FILES)
                manifest.results[str(run.key)].file = target.put_table("results", listed)

        target.commit(change)

    if not Path(target.address).exists():
        shutil.copytree(source.address, target.address, copy_function=os.link)
        for copy in range(1, copies):
            add(copy, index)
    return lambda: add(len(list(Path(target.address).glob("*-segments"))) + 1, index[:NIGHT])


def _prefixed(table: pa.Table, prefix: str, *columns: str) -> pa.Table:
    for name in columns:
        column = pc.binary_join_element_wise(prefix, table[name], "")
        table = table.set_column(table.column_names.index(name), name, column)
    return table


def _renamed(table: pa.Table, mark: str) -> pa.Table:
    """Each copy has series of its own, or all its passages would be repeats."""
    ids = pc.binary_join_element_wise(mark, pc.replace_substring(table["programme"], "/", f"{mark}/"), "")
    return table.set_column(table.column_names.index("programme"), "programme", ids)


def timed(name: str, work: Callable[[], object], runs: int = 1) -> None:
    """Prints the medians."""

    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(runs):
        processor, clock = used(), time.perf_counter()
        work()
        times.append((used() - processor, time.perf_counter() - clock))
    print("{}: {:.3f} s, {:.3f} s".format(name, *map(statistics.median, zip(*times, strict=True))), flush=True)


def command(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "orchestration", *arguments], check=True, capture_output=True)


def first_search() -> None:
    """Prints its most memory, with and without the mapped files, which the system may take back at any time."""
    resident = own = 0
    with psutil.Popen([sys.executable, "-m", "orchestration", "search", "京都"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            memory = process.memory_info()
            resident, own = max(resident, memory.rss), max(own, memory.rss - memory.shared)
            time.sleep(0.05)
    print(f"memory: {own / 1e6:.0f} MB, or {resident / 1e6:.0f} MB with mapped files")


def main(source: Path, folder: Path) -> None:
    os.environ.update(TEIKEI_STORE=str(folder / "store"), TEIKEI_CACHE=str(folder / "cache"))
    store = Store(str(folder / "store"))
    add_night = multiply(Store(str(source)), store)
    timed("the first search", first_search)
    print(f"the cache: {sum(file.stat().st_size for file in folder.glob('cache/**/*')) / 1e6:.0f} MB")
    for name, spec in SPECS.items():
        name += f" ({search(store, spec._replace(limit=0)).total:,} hits)"
        timed(name, partial(search, store, spec._replace(limit=50)), 7)
        timed("  with every facet", partial(search, store, spec._replace(limit=50, facets=FACETS)), 7)
    castles = SearchSpec("城", limit=50)
    for hit in [one for one in search(store, castles).hits.to_pylist() if one["name"] in one["text"]][:4]:
        label = Label(hit["programme"], hit["start"], hit["end"], hit["kind"], hit["name"], "no")
        timed("storing a verdict", partial(save_verdict, store, VerdictSpec(label)))
        timed("  the search after it", partial(search, store, castles))
        assert hit not in search(store, castles).hits.to_pylist()
    add_night()
    timed(f"indexing {NIGHT} more programmes", partial(open_index, store))
    for arguments in COMMANDS:
        timed(f"teikei {' '.join(arguments)}", partial(command, *arguments), 3)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
