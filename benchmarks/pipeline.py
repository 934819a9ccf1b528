"""From caption files to passages and trailers."""

import time
from contextlib import suppress
from pathlib import Path

import fugashi

from benchmarks.harness import Bench, Cost, report
from teikei.captions import Refusal, read_file

_GINZA_PROGRAMMES = 20  # it takes seconds for each, so it is timed on some and scaled by characters


def against_peers(bench: Bench) -> None:
    bench.warm_up()
    programmes = _sentences(bench.files())
    texts, tagger = [text for programme in programmes for text in programme], fugashi.Tagger("-Owakati")
    floor, ginza = bench.timed(lambda: [tagger.parse(text) for text in texts]), _ginza(programmes)
    report(f"{len(programmes):,} programmes", f"{len(texts):,} sentences")
    report("floor: fugashi -Owakati, without start-up", f"{floor:.2f} s")
    report("GiNZA's parser alone, without start-up", f"{ginza:,.0f} s", f"{ginza / floor:.0f} x floor")

    def against(name: str, cost: Cost) -> None:
        report(name, cost, f"{cost.seconds / floor:.2f} x floor", f"{ginza / cost.seconds:,.0f} x as fast as GiNZA")

    against("extract FOLDER, places and people", bench.median("extract", bench.captions))
    against("extract FOLDER --fast", bench.median("extract", bench.captions, "--fast"))
    against("ingest FOLDER", bench.median("ingest", bench.captions))
    ingested = bench.keep("ingested")
    against("extract --fast, stored, one model", bench.median("extract", "--fast", "--kind", "place", store=ingested))
    against("extract --fast, stored, two models", bench.median("extract", "--fast", store=ingested))
    against("chapters, stored archive", bench.median("chapters", store=ingested))
    against("trailer, stored archive", bench.median("trailer", store=ingested))


def on_two_cores(bench: Bench) -> None:
    bench.warm_up()
    bench.run("ingest", bench.captions)
    ingested = bench.keep("ingested")
    compare_pools(bench, "ingest", ["ingest", bench.captions], None)
    compare_pools(bench, "extraction", ["extract"], ingested)


def compare_pools(bench: Bench, name: str, arguments: list[object], store: Path | None) -> None:
    one, two = (bench.median(*arguments, store=store, TEIKEI_WORKERS=count) for count in "12")
    report(f"{name}, one process", one)
    report(f"{name}, two processes", two, f"{one.seconds / two.seconds:.2f} x as fast as one")
    costs = []
    for _ in range(bench.repeats):  # new workers each time, since they keep their shards
        bench.reset(store)
        with bench.cluster() as cluster:
            costs.append((bench.run(*arguments, TEIKEI_BROKER_URL=cluster.url), cluster.peaks()))
    celery, peaks = sorted(costs)[len(costs) // 2]
    report(f"{name}, two Celery workers", celery, f"{celery.seconds / two.seconds:.2f} x the time of two", peaks)


def _sentences(files: list[Path]) -> list[list[str]]:
    programmes = []
    for file in files:
        with suppress(Refusal):
            programmes.append(read_file(file).texts)
    return programmes


def _ginza(programmes: list[list[str]]) -> float:
    import spacy

    parser = spacy.load("ja_ginza", enable=["tok2vec", "parser"])
    texts = [text for one in programmes[:: max(len(programmes) // _GINZA_PROGRAMMES, 1)] for text in one]
    list(parser.pipe(texts[:100]))
    start = time.perf_counter()
    list(parser.pipe(texts))
    seconds = time.perf_counter() - start
    return seconds * sum(len(text) for one in programmes for text in one) / sum(map(len, texts))
