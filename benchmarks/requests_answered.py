"""Scores the search on the requests of data/search, beside a plain full-text search of the same captions.

    uv run python benchmarks/requests_answered.py STORE [MORE.places.csv ...]

STORE holds the collection that data/labels is of. Hits that have no judgement yet are printed, to be judged.
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from orchestration.archive.programmes import Archive
from orchestration.services.search.filters import Filters
from orchestration.services.search.searching import SearchSpec, search
from teikei.passages.records import closed
from teikei.timecodes import parse_time
from workers.store import Store

DATA = Path(__file__).parent.parent / "data"
_AROUND = 2  # sentences on either side in which the plain search looks for the other words
Row = dict[str, str]


class Hit(NamedTuple):
    programme: str
    start: float
    end: float
    text: str


def rows(*files: Path) -> Iterator[Row]:
    for file in files:
        yield from csv.DictReader(file.read_text("utf-8").splitlines())


def plain_search(archive: Archive, requests: list[Row]) -> list[list[Hit]]:
    """Stretches of five sentences that hold all the words, by BM25's weight of their counts. の divides words."""
    words = [re.split("[ の]", request["request"] or request["speaker"]) for request in requests]
    found: list[list[tuple[float, Hit]]] = [[] for _ in requests]
    live = set(archive.one_version_each(archive.ids))
    for segment in pc.unique(archive.table()["segment"]).to_pylist():
        table = archive.store.get_table(segment, ["programme", "start", "end", "speaker", "text"])
        lines = pc.binary_join_element_wise(table["speaker"], table["text"], " ", null_handling="skip")
        for own, hits in zip(words, found, strict=True):
            last = -1
            for row in np.flatnonzero(pc.match_substring_regex(lines, own[0]).to_numpy()).tolist():
                first, programme = max(row - _AROUND, 0), table["programme"][row].as_py()
                text = "".join(map(closed, lines[first : row + _AROUND + 1].to_pylist()))
                if row > last and programme in live and all(word in text for word in own):
                    last = row + _AROUND
                    near = [one for one in table[first : last + 1].to_pylist() if one["programme"] == programme]
                    weight = sum(n / (n + 0.3 + 0.9 * len(text) / 75) for n in map(text.count, own))
                    hits.append((-weight, Hit(programme, near[0]["start"] or 0, near[-1]["end"] or 0, text)))
    return [[hit for _, hit in sorted(hits)] for hits in found]


def teikei_search(store: Store, request: Row) -> list[Hit]:
    spec = SearchSpec(request["request"], Filters(speaker=request["speaker"] or None))
    return [
        Hit(one["programme"], one["start"] or 0, one["end"] or 0, f"[{one['name']}] {one['snippet']}")
        for one in search(store, spec).hits.to_pylist()
    ]


def known_answers(archive: Archive, request: Row, places: list[Row], labels: list[Row]) -> list[Hit]:
    """The labelled passages that answer it, by their place or their name."""
    if request["name"]:
        known = [one for one in labels if one["verdict"] == "yes" and re.search(request["name"], one["name"])]
    else:
        known = [
            one for one in places if request["area"] and request["area"] in (one["prefecture"], one["municipality"])
        ]
        known = [one for one in known if request["place_type"] in ("", one["type"])]
    sources = {one["programme"]: one["source"] for one in rows(*DATA.glob("labels/*.programmes.csv"))}
    answers = {(sources[one["programme"]], one["start"], one["end"]) for one in known}
    return [Hit(archive.resolve(source), parse_time(start), parse_time(end), "") for source, start, end in answers]


def main(store: Store, more_places: list[Path]) -> None:
    archive, requests = Archive(store), list(rows(DATA / "search/requests.csv"))
    left_out = re.compile("|".join((DATA / "search/left-out.txt").read_text("utf-8").splitlines()))
    judged = {
        (one["request"], one["programme"], one["start"]): one["relevant"]
        for one in rows(DATA / "search/judgements.csv")
    }
    places = list(rows(*DATA.glob("places/*.places.csv"), *more_places))
    labels = list(rows(*DATA.glob("labels/*.labels.csv")))
    scores = defaultdict(list)
    for request, plain in zip(requests, plain_search(archive, requests), strict=True):
        title = request["request"] or f"--speaker {request['speaker']}"
        known = known_answers(archive, request, places, labels)
        for system, every in (("Teikei", teikei_search(store, request)), ("plain", plain)):
            hits = [hit for hit in every if not left_out.search(hit.programme)]
            verdicts = [judged.get((title, hit.programme, f"{hit.start:.1f}")) for hit in hits[:10]]
            for hit in (hit for hit, verdict in zip(hits, verdicts, strict=False) if verdict is None):
                print("unjudged", system, title, hit.programme, f"{hit.start:.1f}", hit.text, sep="\t")
            right = verdicts.count("yes")
            reached = sum(any(_overlap(hit, answer) for hit in hits) for answer in known)
            scores[system, "precision at ten"].append(right / 10)
            scores[system, "share of the first hits that are right"] += [right / len(verdicts)] if verdicts else []
            scores[system, "recall"] += [reached / len(known)] if known else []
            print(f"{title}, {system}: {right} of {len(verdicts)} right; {reached} of {len(known)} known")
    for (system, measure), values in scores.items():
        print(f"{system}, {measure}: {mean(values):.2f} over {len(values)} requests")


def _overlap(one: Hit, other: Hit) -> bool:
    return one.programme == other.programme and one.start < other.end and other.start < one.end


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Store(sys.argv[1]), list(map(Path, sys.argv[2:])))
