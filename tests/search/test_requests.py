"""Requests as researchers put them: by area, sort of place, reading, speaker and chapter, and as a reel."""

import pyarrow as pa
import pytest

from orchestration.archive.chapters import add_chapters, chapters_key
from orchestration.archive.programmes import Archive
from orchestration.services.search.filters import Filters
from orchestration.services.search.searching import SearchSpec, search
from schemas.tables import RESULT_FILES
from teikei.chapters.records import CHAPTERS
from teikei.errors import TeikeiError
from teikei.exports.clips import cut_clips, joined
from tests import planted
from tests.archive.conftest import srt

PLACES = """name,prefecture,municipality,type
掛川城,静岡県,掛川市,castle
静岡県掛川市,静岡県,掛川市,area
大坂城,大阪府,大阪市,castle
江戸城,東京都,千代田区,castle
"""


@pytest.fixture
def located(store, teikei):
    search(store, SearchSpec())  # so that the gazetteer reaches an index that exists
    (teikei.folder / "places.csv").write_text(PLACES, "utf-8")
    teikei("places", "add", "places.csv")
    return store


def names(store, text="", **filters):
    return search(store, SearchSpec(text, Filters(**filters))).hits["name"].to_pylist()


def test_areas_and_types(located, teikei):
    assert names(located, "静岡県") == ["静岡県掛川市", "掛川城"]
    assert names(located, "静岡県の城") == names(located, "静岡 お城") == names(located, "掛川市にある城") == ["掛川城"]
    assert names(located, "秀吉の城") == ["大坂城"]
    assert names(located, areas=["静岡"]) == ["掛川城", "静岡県掛川市"]
    assert names(located, place_types=["城"]) == ["大坂城", "掛川城", "江戸城"]
    assert names(located, "中心", areas=["静岡県", "大阪府"], place_types=["castle"]) == ["掛川城"]
    assert names(located, box=(34, 137, 36, 141), place_types=["castle"]) == ["掛川城", "江戸城"]
    assert names(located, "京都の寺") == [""]  # it is not known to be elsewhere
    assert "Understood as: in 静岡県, of type castle." in teikei("search", "静岡の城").stderr
    assert [one["name"] for one in teikei.records("export", "--in", "大阪府")] == ["大坂城"]
    found = search(located, SearchSpec("", Filters(place_types=["castle"]), 1, 0, ["municipality", "year", "point"]))
    assert (found.total, found.facets["year"]) == (3, {"2021": 1, "2022": 1})
    assert len(found.facets["point"]) == len(found.facets["municipality"]) == 3
    assert all(len(names(located, areas=[town], place_types=["城"])) == 1 for town in found.facets["municipality"])


@pytest.mark.parametrize(
    "filters",
    [{"areas": ["どこか"]}, {"areas": ["府中市"]}, {"place_types": ["qq"]}, {"speaker": "秀吉", "areas": ["静岡県"]}],
)
def test_a_filter_that_is_not_understood_is_refused(store, filters):
    with pytest.raises(TeikeiError):
        names(store, **filters)


def test_readings_and_whole_names(store):
    assert names(store, "きょうと") == names(store, "京都")
    assert names(store, "おおさかじょう") == ["大坂城"]
    assert names(store, names=["京都市"]) == ["京都府京都市", "京都市"]
    found = search(store, SearchSpec("大阪城 秀吉", spans=True))
    assert (found.understood, found.spans) == (None, [[(0, 2), (6, 9)]])


def test_a_shop_has_two_words(store, tmp_path):
    (path := tmp_path / "shop.srt").write_text(srt(["角の和菓子屋に入ります。", "名古店とは言いません。"]), "utf-8")
    planted.ingest(store, path)
    assert names(store, "和菓子店", kinds=["mention"]) == ["和菓子屋"]
    assert names(store, "名古屋", kinds=["mention"]) == []


def test_a_speakers_scenes(store, teikei):
    talk = [f"（番頭）蔵の{number}番を開けましょう。" for number in range(40)]
    episodes = {
        "幕末/1": [
            "（龍馬）わしは坂本龍馬じゃ。",
            "（姉）海へ行くのかい。",
            "（龍馬）船に乗るき。",
            *talk,
            "（龍馬）戻ったぜよ。",
        ],
        "幕末/2": ["（龍馬の声）手紙を書いちゅう。", "（龍馬の母）元気そうだね。"],
        "学園/1": ["（龍馬）宿題を忘れた。", "（坂本）廊下に立っていろ。"],
    }
    for programme, lines in episodes.items():
        (path := teikei.folder / "dramas" / f"{programme}.srt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(srt(lines), "utf-8")
    planted.ingest(store, teikei.folder / "dramas")

    def scenes(*arguments):
        found = teikei.records("search", *arguments)
        return [(one["programme"], one["first_sentence"], one["last_sentence"]) for one in found]

    found = scenes("--speaker", "坂本竜馬")
    assert [programme for programme, _, _ in found] == ["幕末/1", "幕末/1", "幕末/2"]
    assert found[0][1] == 1 and 3 < found[0][2] < found[1][1] < found[1][2] == 44
    assert len(names(store, speaker="龍馬")) == 4
    assert scenes("船", "--speaker", "龍馬") == found[:1]
    assert "speaks in 2 programmes" in teikei("search", "坂本龍馬").stderr


def test_chapters_are_hits_and_a_reel_has_no_footage_twice(store, teikei):
    assert names(store, "茶どころ") == ["掛川"]
    rows = Archive(store).rows(["旅/2021-04-03"])[0]
    chapter = [rows.programme, *planted.times(rows.programme, 1, 4), "item", "掛川、茶どころ", 1, 4]
    table = pa.Table.from_pylist([dict(zip(CHAPTERS.names, chapter, strict=True))], CHAPTERS)
    listing = pa.Table.from_pylist([{"segment": rows.segment, "file": store.put_table("results", table)}], RESULT_FILES)
    store.commit(lambda manifest: add_chapters(store, manifest, chapters_key(), listing))
    hits = teikei.records("search", "茶どころ")
    assert [(one["kind"], one["chapter"], one["chapter_end"]) for one in hits] == [
        ("chapter", "掛川、茶どころ", 48.456),
        ("place", "掛川、茶どころ", 48.456),
    ]
    assert names(store, "掛川", kinds=["chapter"]) == ["掛川、茶どころ"]
    assert len(teikei.records("export", "--search", "掛川", "--mentions")) == 7
    assert teikei("export", "--search", "掛川", "--mentions", "--format", "edl").stdout.count("FROM CLIP NAME") == 1


def test_overlapping_clips_join_in_the_place_of_the_first():
    spans = [("a", 50, 60), ("b", 10, 20), ("a", 0, 5), ("a", 10, 20), ("a", 19, 49), ("a", 12, 14)]
    records = [
        {"programme": programme, "start": start, "end": end, "frame_rate": "25"} for programme, start, end in spans
    ]
    clips = joined(cut_clips(records, handles=1, min_length=0))
    assert [(clip.record, clip.frames) for clip in clips] == [
        (records[0], range(9 * 25, 61 * 25)),
        (records[1], range(9 * 25, 21 * 25)),
        (records[2], range(0, 6 * 25)),
    ]
