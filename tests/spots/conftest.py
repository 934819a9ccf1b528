import csv
import shutil

import pytest

from orchestration.services.trailers import Changes, NewLine, edit_spot
from teikei.timecodes import format_time
from tests.conftest import Teikei
from tests.planted import planted, store
from workers.store import Store

__all__ = ["planted", "store"]

# Invented. Each sentence takes 2.5 of 10 seconds, so the programme crosses the minute at which frame numbers drop.
SENTENCES = [
    "今回は 日本の夏に欠かせない風鈴をご紹介します。",
    "江戸時代 風鈴は 魔よけでした。",
    "しかし 職人は ガラスを息だけで膨らませます。",
    "なぜ 風鈴の縁は ぎざぎざなのでしょうか？",
    "正解は 音色を響かせるためです。",
    "岩手の南部鉄器で作る風鈴もあります。",
    "名人は わずか3分で金魚を描きます。",
    "夏の軒先に涼しさを運ぶ風鈴。",
]
# Not in the programme's order. The last is the editor's own.
LINES = [("intro", 1, None), ("feature", 7, None), ("question", 4, None), ("closing", 6, "風鈴の秘密に迫ります。")]


def start_of(sentence):
    return 10 * sentence - 9.6


def write_captions(path, sentences=SENTENCES):
    cues = (
        f"{number}\n{format_time(start_of(number))} --> {format_time(start_of(number) + 2.5)}\n＜{text}＞\n"
        for number, text in enumerate(sentences, 1)
    )
    path.write_text("\n".join(cues), "utf-8")
    return path


def attach(teikei, programme="furin", **cells):
    with (teikei.folder / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["programme", *cells], [programme, *cells.values()]])
    teikei("catalogue", "attach", "catalogue.csv")


@pytest.fixture(scope="session")
def edited_store(tmp_path_factory):
    runner = Teikei(tmp_path_factory.mktemp("spots"))
    runner("ingest", write_captions(runner.folder / "furin.srt"))
    lines = [NewLine(role=role, sentence=at, text=text or SENTENCES[at - 1]) for role, at, text in LINES]
    edit_spot(Store(str(runner.store)), "furin", Changes(lines=lines, seconds=15))
    return runner.store


@pytest.fixture
def editor(teikei, edited_store):
    """`teikei`, with a spot of LINES and of 15 seconds in its store."""
    shutil.copytree(edited_store, teikei.store)
    return teikei
