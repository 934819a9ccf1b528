"""A store with passages of the test's own choosing, so that no model decides a test."""

import shutil

import pyarrow as pa
import pytest

from orchestration.archive.programmes import Archive
from orchestration.cli.running import foreground_job
from orchestration.pipelines.ingest.parsing import ingest_paths
from orchestration.services.search.filters import Filters
from orchestration.services.search.searching import SearchSpec, search
from orchestration.services.selection import Selection
from schemas.manifest import Results
from schemas.tables import RESULT_FILES
from teikei.passages.records import PASSAGES
from teikei.timecodes import format_time
from workers.store import Store

# Sentence n, counted from 1, runs from 10n + 0.123 to 10n + 8.456 seconds; `late` is an hour later.
PROGRAMMES = {
    "旅/2021-04-03": [
        "静岡県掛川市。",
        "町の中心にそびえる掛川城。",
        "白い天守が空に映えます。",
        "掛川は茶どころです。",
        "坂の上に小さな寺があります。",
        "京都の職人が庭を造りました。",
        "住職の𠮷田良寛さん。",
    ],
    "旅/2022-11-20": [
        "京都府京都市。",
        "かつての都 京都。",
        "港町ル・アーヴルと縁があります。",
        "京都市は盆地にあります。",
        "秀吉が築いた大坂城。",
        "宇治の茶は香りが違います。",
    ],
    "街/late": [
        "東京都の中心 霞ヶ関。",
        "東京都千代田区。",
        "=SUM(A1)と書かれた江戸城。",
        "千代田城とも呼ばれました。",
    ],
}
# Programme, first and last sentence, kind, name, score. The threshold is 0.5.
FOUND = [
    ("旅/2021-04-03", 1, 1, "place", "静岡県掛川市", 0.9),
    ("旅/2021-04-03", 2, 2, "place", "掛川城", 0.95),
    ("旅/2021-04-03", 4, 4, "place", "掛川", 0.6),
    ("旅/2021-04-03", 5, 6, "place", "", 0.55),
    ("旅/2021-04-03", 7, 7, "person", "𠮷田良寛", 0.7),
    ("旅/2022-11-20", 1, 1, "place", "京都府京都市", 0.99),
    ("旅/2022-11-20", 2, 3, "place", "京都", 0.65),
    ("旅/2022-11-20", 4, 4, "place", "京都市", 0.8),
    ("旅/2022-11-20", 5, 5, "place", "大坂城", 0.97),
    ("旅/2022-11-20", 6, 6, "place", "宇治", 0.48),
    ("街/late", 1, 1, "place", "霞ヶ関", 0.9),
    ("街/late", 2, 2, "place", "東京都千代田区", 0.9),
    ("街/late", 3, 3, "place", "江戸城", 0.75),
    ("街/late", 4, 4, "place", "千代田城", 0.51),
]


def times(programme, first, last):
    hour = 3600 * programme.endswith("late")
    return round(hour + 10 * first + 0.123, 3), round(hour + 10 * last + 8.456, 3)


def write_captions(path, programme):
    path.parent.mkdir(parents=True, exist_ok=True)
    cues = (
        f"{number}\n{' --> '.join(map(format_time, times(programme, number, number))).replace('.', ',')}\n{text}\n\n"
        for number, text in enumerate(PROGRAMMES[programme], 1)
    )
    path.write_text("".join(cues), "utf-8")


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    for programme in PROGRAMMES:
        write_captions(folder / "captions" / f"{programme}.srt", programme)
    store = Store(str(folder / "teikei-store"))
    ingest(store, folder / "captions")
    plant(store, FOUND)
    return folder


@pytest.fixture
def store(planted, teikei, monkeypatch):
    """A copy, which is also the store of the `teikei` fixture."""
    shutil.copytree(planted / "teikei-store", teikei.store)
    monkeypatch.setenv("TEIKEI_CACHE", teikei.env["TEIKEI_CACHE"])
    monkeypatch.setenv("TEIKEI_WORKERS", "1")
    return Store(str(teikei.store))


def ingest(store, path):
    with foreground_job(store, local=True) as job:
        ingest_paths(job, [path])


def plant(store, found, model="first"):
    """As an extraction of the programmes in `found` would leave the store."""
    segments = {rows.programme: rows.segment for rows in Archive(store).rows()}

    def change(manifest):
        for kind in sorted({one[3] for one in found}, reverse=True):
            files = []
            for segment in sorted({segments[one[0]] for one in found}):
                rows = [_passage(*one) for one in found if one[3] == kind and segments[one[0]] == segment]
                files.append(
                    {"segment": segment, "file": store.put_table("results", pa.Table.from_pylist(rows, PASSAGES))}
                )
            file = store.put_table("results", pa.Table.from_pylist(files, RESULT_FILES))
            manifest.results[model + kind] = Results(kind=kind, model=model, file=file, threshold=0.5)
            manifest.latest_results[kind] = model + kind

    store.commit(change)


def published(store):
    return [row for table in Selection(Archive(store)).passages() for row in table.to_pylist()]


def search_passages(store, text, filters=None, limit=None):
    return search(store, SearchSpec(text, filters or Filters(), limit)).hits


def _passage(programme, first, last, kind, name, score):
    text = "".join(PROGRAMMES[programme][first - 1 : last])
    cells = programme, kind, name, *times(programme, first, last), text, score, first, last, text.index(name)
    return dict(zip(PASSAGES.names, cells, strict=False))
