import csv
import io
from pathlib import Path

import pytest

from orchestration.services.demo import SAMPLE
from tests.archive.conftest import PASS, snapshot, write

EMPTY = dict.fromkeys(["series", "date", "media", "blurb", "frame_rate"]) | {"offset": 0}


@pytest.fixture
def two(user):
    user("ingest", write("a.srt"), write("b.srt", PASS))
    return user


def entries(user):
    """Without the genre, which a model gives."""
    rows = {row.pop("programme"): row for row in user.records("catalogue", "export")}
    return {programme: {name: row[name] for name in row if name != "genre"} for programme, row in rows.items()}


def attach(user, text, status=0):
    return user("catalogue", "attach", write("catalogue.csv", text), status=status).err


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("港", {"title": "港"}),
        ("旅/20240331_港", {"title": "20240331_港", "series": "旅", "date": "2024-03-31"}),
        ("局/旅/2024年3月1日", {"title": "2024年3月1日", "series": "旅", "date": "2024-03-01"}),
        ("202403311930", {"title": "202403311930", "date": "2024-03-31"}),
        ("20241399", {"title": "20241399"}),
    ],
)
def test_the_catalogue_starts_from_the_paths(user, name, expected):
    write(f"in/{name}.srt")
    user("ingest", "in")
    assert entries(user) == {name: EMPTY | expected}


@pytest.mark.parametrize("given", ["in", "in/{}.ja.srt"])
def test_a_video_beside_the_captions_is_found_even_if_it_comes_later(user, given):
    name = "episode" * 15
    write(f"in/{name}.ja.srt")
    user("ingest", given.format(name))
    user("catalogue", "export", "--output", "catalogue.csv"), user("catalogue", "attach", "catalogue.csv")
    video = write(f"in/{name}.MP4", b"")
    assert "1 unchanged" in user("ingest", given.format(name)).err
    assert entries(user)[f"{name}.ja"]["media"] == str(video.resolve())


def test_another_episodes_video_is_not_taken(user):
    write("in/12.5.srt"), write("in/12.mp4", b"")
    user("ingest", "in")
    assert entries(user)["12.5"]["media"] is None


def test_an_edited_export_reaches_the_results_with_no_new_ingest_or_extraction(user):
    before = user.records("extract", "--fast", SAMPLE / "travel" / "travel01.srt")
    user("catalogue", "export", "--output", "catalogue.csv")
    header, _ = csv.reader(Path("catalogue.csv").read_text("utf-8-sig").splitlines())
    stored = {name for name in snapshot() if name.startswith(("segments", "results"))}
    attach(
        user, as_csv([header, ["travel01", "城下町", "小さな旅", "2024/3/1", "v.mxf", "あらすじ", "10:00:00", "25"]])
    )
    carried = {"title": "城下町", "series": "小さな旅", "date": "2024-03-01", "media": "v.mxf"}
    assert before and user.records("extract", "--fast") == [
        row | carried | {"offset": 36000, "frame_rate": "25"} for row in before
    ]
    assert stored == {name for name in snapshot() if name.startswith(("segments", "results"))}
    assert user.show("travel01")["blurb"] == "あらすじ"


def test_an_export_attached_again_changes_nothing_and_holds_no_formula(two):
    attach(two, 'programme,title,blurb,offset,frame_rate\na,=1+1,"一行目,\n二行目",-3.604,29.97ndf\nb,,@家,0,\n')
    before = entries(two)
    assert before["a"] == EMPTY | {
        "title": "=1+1",
        "blurb": "一行目,\n二行目",
        "offset": -3.604,
        "frame_rate": "29.97ndf",
    }
    text = two("catalogue", "export").out
    assert text.startswith("\ufeff") and ",'=1+1," in text and ",'@家," in text
    attach(two, text)
    assert entries(two) == before


def test_ids_and_titles_survive_a_spreadsheet_that_respells_them(user):
    user("ingest", write("007.srt"), write("2024-03-01.srt", PASS))
    attach(user, "programme,title,series\n7,7,旅\n2024/3/1,2024/3/1,街\n")
    assert [(one, row["title"], row["series"]) for one, row in entries(user).items()] == [
        ("007", "007", "旅"),
        ("2024-03-01", "2024-03-01", "街"),
    ]


def test_only_the_files_rows_and_columns_change_and_an_empty_cell_clears(two):
    attach(two, "programme,title,series\na,港,旅\nb,峠,旅\n")
    assert "left out: titel" in attach(two, "番組ID,シリーズ,titel\na,,湾\n")
    assert entries(two) == {"a": EMPTY | {"title": "港"}, "b": EMPTY | {"title": "峠", "series": "旅"}}


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("date", ["2024/3/1 19:30", "２０２４年３月２日(土)"], ["2024-03-01", "2024-03-02"]),
        ("date", ["令和元年5月1日", "昭和58年4月4日"], ["2019-05-01", "1983-04-04"]),
        ("date", ["3/1/2024", "3/31/2024"], ["2024-03-01", "2024-03-31"]),
        ("date", ["3.1.2024", "31.3.2024"], ["2024-01-03", "2024-03-31"]),
        ("offset", ["−26:31:28", "'-1:00:00.5"], [-95488, -3600.5]),
        ("offset", ["3,5", "3,600.5"], [3.5, 3600.5]),
        ("frame_rate", ["29.970 fps", "59.94i"], ["29.97", "59.94"]),
    ],
)
def test_cells_as_people_write_them(two, column, cells, expected):
    attach(two, as_csv([["programme", column], *zip("ab", cells, strict=True)]))
    assert [row[column] for row in entries(two).values()] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("programme,title\na,港\nc,寺\n", "row 3: there is no programme 'c'"),
        ("programme,title\na,港\n,寺\n", "row 3: no programme is named"),
        ("programme,title\na,港\na,湾\n", "row 3: 'a' has an earlier row"),
        ("programme,title\na,港\nb,峠,茶屋\n", "row 3: it has more cells"),
        ("programme,date\na,2024-03-01\nb,3/4/2024\n", "row 3: nothing shows whether '3/4/2024'"),
        ("programme,date\na,31/3/2024\nb,3/31/2024\n", "row 3: nothing shows"),
        ("programme,date\na,2024-03-01\nb,2024-02-30\n", "row 3: '2024-02-30' is no date"),
        ('programme,offset\na,5\nb,"36,000"\n', "row 3: the offset '36,000' could be thousands"),
        ("programme;offset\na;2,5\nb;36.000\n", "row 3: the offset '36.000' could be thousands"),
        ("programme,frame_rate\na,25\nb,27\n", "row 3: '27' is no frame rate"),
        ("programme,titel\na,港\n", "no column to take"),
        ("title\n港\n", "must name the columns programme"),
    ],
)
def test_a_faulty_file_is_explained_and_changes_nothing(two, text, message):
    before = snapshot()
    assert message in attach(two, text, status=1)
    assert snapshot() == before
