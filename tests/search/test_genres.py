"""Factual or fiction: the mark, the filters and the corrections."""

import shutil

import pytest

from orchestration.services.demo import SAMPLE
from tests.archive.conftest import srt
from tests.archive.test_format_1 import FIXTURE

DRAMA = """おい 待てよ！ どこ行くんだ？
関係ないでしょ。 放っといてよ。
お前 まさか あいつに会うつもりか？
だったら何？ あんたには分からないわ。
俺は お前のためを思って言ってるんだ。
ごめんなさい。 でも もう決めたの。
警部 犯人が逃げました！
何だと？ すぐに追え！
ここは かつての宿場町 静岡県掛川市。
お父さん… 私 どうしたらいいの？
大丈夫だ。 心配するな。""".splitlines()


@pytest.fixture
def archive(teikei):
    for series in ("旅", "刑事"):
        (teikei.folder / "captions" / series).mkdir(parents=True)
    for name in ("travel01", "travel02"):
        shutil.copy(SAMPLE / f"travel/{name}.srt", teikei.folder / "captions/旅")
    (teikei.folder / "captions/刑事/1.srt").write_text(srt(DRAMA), "utf-8")
    teikei("ingest", "captions")


def genres(teikei):
    return [one["genre"] for one in teikei.records("programmes", "list")]


def programmes(teikei, *command):
    return sorted({one["programme"] for one in teikei.records(*command)})


def test_programmes_are_marked_and_filtered(teikei, archive):
    assert genres(teikei) == ["fiction", "factual", "factual"]
    assert programmes(teikei, "programmes", "list", "--genre", "fiction") == ["刑事/1"]
    assert programmes(teikei, "search", "静岡県掛川市", "--kind", "mention", "--genre", "fiction") == ["刑事/1"]
    assert programmes(teikei, "search", "宿場町 静岡県掛川市", "--kind", "mention", "--genre", "factual") == []
    teikei("extract", "--fast")
    assert programmes(teikei, "export", "--genre", "factual") == ["旅/travel01", "旅/travel02"]
    assert programmes(teikei, "search", "高鍋", "--genre", "factual") == ["旅/travel01"]

    teikei("catalogue", "genre", "fiction", "travel01")
    assert programmes(teikei, "export", "--genre", "factual") == ["旅/travel02"]
    assert programmes(teikei, "search", "高鍋", "--genre", "factual") == []
    assert teikei.records("names", "高鍋", "--genre", "fiction") == teikei.records("names", "高鍋") != []
    teikei("catalogue", "genre", "fiction", "--series", "旅")
    assert teikei.records("names", "--genre", "factual") == []


def test_a_series_correction_holds_for_later_programmes_and_yields_to_their_own(teikei, archive):
    teikei("catalogue", "genre", "factual", "travel02")
    assert "旅/travel02" in teikei("catalogue", "genre", "fiction", "--series", "旅").stderr
    shutil.copy(SAMPLE / "travel/travel03.srt", teikei.folder / "captions/旅")
    teikei("ingest", "captions")
    assert genres(teikei) == ["fiction", "fiction", "factual", "fiction"]
    teikei("catalogue", "genre", "auto", "travel02")
    assert genres(teikei) == ["fiction"] * 4

    teikei("catalogue", "export", "-o", "unchanged.csv")
    teikei("catalogue", "attach", "unchanged.csv")
    teikei("catalogue", "genre", "auto", "--series", "旅")
    assert genres(teikei) == ["fiction", "factual", "factual", "factual"]


def test_a_sheet_corrects_it(teikei, archive):
    sheet = teikei.folder / "catalogue.csv"
    sheet.write_text("番組,区分\n刑事/1,Factual\ntravel01,フィクション\n", "utf-8")
    teikei("catalogue", "attach", sheet)
    assert genres(teikei) == ["factual", "fiction", "factual"]
    sheet.write_text("programme,genre\n刑事/1,\ntravel02,drama\n", "utf-8")
    assert "'drama' is no genre" in teikei("catalogue", "attach", sheet, status=1).stderr
    sheet.write_text("programme,genre\n刑事/1,\n", "utf-8")
    teikei("catalogue", "attach", sheet)
    assert genres(teikei) == ["fiction", "fiction", "factual"]
    assert "no series" in teikei("catalogue", "genre", "fiction", "--series", "街", status=1).stderr
    assert "Name programmes" in teikei("catalogue", "genre", "fiction", status=1).stderr


def test_an_earlier_store_is_marked_by_its_next_extraction(teikei):
    shutil.copytree(FIXTURE / "store", teikei.store)
    for command in (["export"], ["programmes", "list"]):
        assert "no genre yet" in teikei(*command, "--genre", "factual", status=1).stderr
    teikei("extract", "--fast")
    assert len(programmes(teikei, "export", "--genre", "factual")) == 4
