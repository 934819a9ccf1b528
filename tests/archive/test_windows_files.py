"""The sample's captions, labels and catalogue, as Windows and spreadsheets save them, from ingest to results."""

import csv
import io
import re

import pytest

from orchestration.services.demo import SAMPLE
from teikei.captions import read_file
from teikei.timecodes import format_time
from tests.archive.conftest import write

PROGRAMMES = ["travel01", "travel02"]
CATALOGUE = [
    ["programme", "title", "series", "date", "blurb", "offset", "frame_rate"],
    ["travel01", "城下町, 朝", "小さな旅", "2024-03-31", '"湿原"を歩く; 春', "3600.5", "29.97"],
    ["travel02", "港の灯", "小さな旅", "2023-11-05", "", "-12.25", "25"],
]
JAPANESE = {"programme": "番組", "start": "開始", "end": "終了", "title": "タイトル", "date": "放送日", "text": "字幕"}


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def respelled(rows, *changes):
    for pattern, replacement in changes:
        rows = [[re.sub(pattern, replacement, cell) for cell in row] for row in rows]
    return rows


def japanese_excel(rows):
    header, *body = respelled(rows, (r"^0(\d:)", r"\1"), (r"^(\d{4})-0?(\d+)-0?(\d+)$", r"\1/\2/\3"))
    blank = [""] * len(header)
    return saved([["一覧", *blank[1:]], blank, [JAPANESE.get(one, one) for one in header], *body, blank], "cp932")


def european_excel(rows):
    rows = respelled(rows, (r"^([-\d:]+)\.(\d+)$", r"\1,\2"), (r"^(\d{4})-(\d+)-(\d+)$", r"\3.\2.\1"))
    return saved([[*row, ""] for row in rows], "utf-8-sig", delimiter=";")


def unicode_text(rows):
    return saved([row[::-1] for row in rows], "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL)


def outcome(user, monkeypatch, folder, captions, sheet):
    monkeypatch.setenv("TEIKEI_STORE", f"{folder}-store")
    for name in PROGRAMMES:
        ending, data = captions(SAMPLE / "travel" / f"{name}.srt")
        user("ingest", write(f"{folder}/{name}{ending}", data))
        labels = list(csv.reader((SAMPLE / "labels" / f"{name}.csv").read_text("utf-8").splitlines()))
        user("labels", "add", write(f"{folder}/labels.csv", sheet(labels)))
    user("catalogue", "attach", write(f"{folder}/catalogue.csv", sheet(CATALOGUE)))
    user("train", "place", "--method", "paper", "--name", "own")
    results = user.records("extract", "--fast"), user.records("labels", "list"), user.records("catalogue", "export")
    return *results, user("models", "export", "own").out


def notepad(encoding, ending):
    marks = str.maketrans({"\n": "\r\n"} | ({"♬": "♪", "➡": "→"} if encoding == "cp932" else {}))  # it lacks these
    return lambda path: (ending, path.read_text("utf-8").translate(marks).encode(encoding))


def caption_table(sheet):
    def table(path):
        read = read_file(path)
        times = [list(map(format_time, column)) for column in (read.starts, read.ends)]
        return ".csv", sheet([["start", "end", "text"], *zip(*times, read.texts, strict=True)])

    return table


def test_windows_files_give_the_results_and_the_model_of_the_clean_ones(user, monkeypatch):
    clean = outcome(user, monkeypatch, "clean", lambda path: (".srt", path.read_bytes()), saved)
    assert all(clean) and {row["title"] for row in clean[0]} == {"城下町, 朝", "港の灯"}
    for captions, sheet in (
        (notepad("cp932", ".SRT"), japanese_excel),
        (notepad("utf-8-sig", ".srt.txt"), european_excel),
        (notepad("utf-16", ".srt"), unicode_text),
    ):
        assert outcome(user, monkeypatch, sheet.__name__, captions, sheet) == clean


@pytest.mark.parametrize("sheet", [japanese_excel, european_excel, unicode_text])
def test_captions_kept_in_a_spreadsheet_give_the_passages_of_the_clean_table(user, sheet):
    def passages(folder, how):
        path = write(f"{folder}/a.csv", caption_table(how)(SAMPLE / "travel" / "travel01.srt")[1])
        rows = user.records("extract", "--fast", path, "--prefix", folder)
        return [[row[field] for field in ("kind", "name", "start", "end", "text", "score")] for row in rows]

    assert passages("clean", saved) == passages("other", sheet) != []
