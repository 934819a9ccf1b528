"""Time, memory and disk on a collection and on ten times it."""

from pathlib import Path

from benchmarks.harness import Bench, copy_captions, report

_COPIES = 10


def on_celery(bench: Bench) -> None:
    bench.warm_up()
    with bench.cluster() as cluster:
        cost = bench.run("extract", "--fast", bench.captions, TEIKEI_BROKER_URL=cluster.url)
        report("extract FOLDER --fast, two Celery workers", cost, cluster.peaks())
        print((bench.folder / "log").read_text().split(" left\n")[-1])


def run(bench: Bench) -> None:
    bench.warm_up()
    once = _measure(bench, bench.captions)
    copy_captions(bench.files(), bench.captions, bench.folder / "copies", _COPIES)
    tenfold = _measure(bench, bench.folder / "copies")
    report("processor time a file, copies against the original", f"{tenfold / once:.2f} x")


def _measure(bench: Bench, captions: Path) -> float:
    files = [path for path in captions.rglob("*") if path.is_file()]
    bench.reset()
    cost = bench.run("extract", "--fast", captions, "--all-versions", TEIKEI_WORKERS="2")
    report(f"extract FOLDER --fast, {len(files):,} files, two processes", cost)
    stored = sum(path.stat().st_size for path in bench.store.rglob("*") if path.is_file())
    report(
        "  store", f"{stored / 1e6:,.0f} MB", f"{stored / sum(file.stat().st_size for file in files):.2f} x the files"
    )
    again = bench.run("ingest", captions)
    report("  ingest with nothing changed", again, f"{len(files) / again.seconds:,.0f} files a second")
    for arguments in (["search", "京都"], ["export", "--format", "csv"], ["report", "--output", "report.html"]):
        report(f"  {' '.join(arguments[:1])}", bench.run(*arguments))
    return cost.processor / len(files)
