import pyarrow as pa
import pytest

from teikei.captions import read_file
from teikei.errors import Invalid, NotFound
from teikei.outline import Outline
from teikei.places.agreement import agreed_area
from teikei.places.locating import with_locations
from teikei.places.records import Area, Location, locations_of
from teikei.places.typed import find_areas, find_place_type, is_whole_type, read_area, read_place_type
from teikei.programmes import Programmes
from tests.review.desk import srt

# The captions, whose last sentence is the passage; its name; its area, sort and source.
CASES = [
    ("静岡県浜松市。", "静岡県浜松市", "静岡県浜松市 area name"),
    ("京都市左京区岩倉。", "京都市左京区岩倉", "京都府京都市 area name"),
    ("高知県高岡郡梼原町。", "高知県高岡郡梼原町", "高知県檮原町 area name"),
    ("職人の町 浅草。", "浅草", "東京都台東区 area name"),
    ("今川氏の本拠だった駿府。", "駿府", "静岡県静岡市 area name"),
    ("商人の都 大坂。", "大坂", "大阪府大阪市 area name"),
    ("加賀百万石の城下町 金沢。", "金沢", "石川県金沢市 area name"),
    ("海に浮かぶ厳島神社。", "厳島神社", "広島県廿日市市 shrine name"),
    ("北海道釧路市。|高台に厳島神社があります。", "厳島神社", "北海道釧路市 shrine context"),
    ("青森県八戸市。|町の北にある海音寺です。", "海音寺", "青森県八戸市 temple context"),
    ("青森県八戸市。|船は鹿児島へ向かいました。|町の北にある海音寺です。", "海音寺", "青森県八戸市 temple context"),
    ("青森県八戸市。|手本は名高い姫路城でした。", "姫路城", "兵庫県姫路市 castle name"),
    ("知多半島を南へ進みます。|海辺の町 美浜町。", "美浜町", "愛知県美浜町 area context"),
    ("海辺の町 美浜町。", "美浜町", "JP area context"),
    ("町の北にある海音寺です。", "海音寺", "JP temple context"),
    ("イタリア モデナ", "イタリア モデナ", "IT area name"),
    ("フランス リヨン|評判のレストラン ルヴァンテ。", "ルヴァンテ", "FR shop context"),
    ("ここがルヴァンテです。", "ルヴァンテ", ""),
    ("長野県松本市。|この店は朝から行列です。", "", "長野県松本市 shop context"),
]


@pytest.fixture(scope="module")
def locate(tmp_path_factory):
    folder, transcripts = tmp_path_factory.mktemp("cases"), {}
    for number, (text, _, _) in enumerate(CASES):
        (path := folder / f"{number}.srt").write_text(srt(text.split("|")), "utf-8")
        transcripts[number] = read_file(path)

    def locate(numbers, kind="place"):
        rows = []
        for number in numbers:
            name, texts = CASES[number][1], transcripts[number].texts
            where = {"first_sentence": len(texts), "last_sentence": len(texts), "key_start": texts[-1].index(name)}
            rows.append({"programme": str(number), "kind": kind, "name": name, "text": texts[-1], **where})
        outline = Outline(Programmes.parse({str(number): transcripts[number] for number in numbers}))
        return locations_of(with_locations(outline, pa.Table.from_pylist(rows)))

    return locate


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0] for case in CASES])
def test_a_place_is_located_by_its_name_and_context(locate, number):
    (found,) = locate([number])
    assert " ".join(map(str, filter(None, [found.area, found.place_type, found.located_by]))) == CASES[number][2]


def test_a_batch_changes_nothing(locate):
    numbers = range(len(CASES))
    alone = [locate([number])[0] for number in numbers]
    assert locate(numbers) == alone == locate(numbers[::-1])[::-1]


def test_only_a_municipality_or_the_place_itself_gives_coordinates(locate):
    hamamatsu, temple, somewhere, modena, restaurant = locate([0, 9, 14, 15, 16])
    assert (hamamatsu.latitude, hamamatsu.longitude) == pytest.approx((34.71, 137.73), abs=0.02)
    assert (temple.latitude, temple.longitude) == pytest.approx((40.51, 141.49), abs=0.02)
    assert (modena.latitude, modena.longitude) == pytest.approx((44.65, 10.93), abs=0.02)
    assert somewhere.latitude is restaurant.latitude is None


def test_other_kinds_are_not_located(locate):
    assert locate([0], "person") == [Location()]


@pytest.mark.parametrize(
    ("typed", "area"),
    [
        *((text, "静岡県") for text in ("静岡県", "静岡", " 静岡県　", "しずおかけん", "駿河")),
        *((text, "静岡県浜松市") for text in ("浜松市", "浜松", "濱松", "静岡県浜松市", "静岡県 浜松市", "はままつ")),
        *((text, "FR") for text in ("フランス", "ﾌﾗﾝｽ", "fr", "France")),
        *(("きょうと", "京都府"), ("京都市", "京都府京都市"), ("東京", "東京都"), ("台東区", "東京都台東区")),
        *(("広島県府中市", "広島県府中市"), ("箱根", "神奈川県箱根町"), ("アメリカ", "US"), ("イギリス", "GB")),
        *(("韓国", "KR"), ("日本", "JP"), ("北海道", "北海道"), ("ひろしまし", "広島県広島市")),
    ],
)
def test_a_typed_area_is_read(typed, area):
    assert str(read_area(typed)) == area


def test_a_typed_area_is_never_guessed():
    with pytest.raises(Invalid, match=r"(?=.*東京都府中市)(?=.*広島県府中市)"):
        read_area("府中市")
    for text in ("汐見県", "", "パリ", "浅草", "静岡県府中市", "あ" * 10_000):
        with pytest.raises(NotFound):
            read_area(text)
    assert {area.prefecture for area in find_areas("四国")} == {"徳島県", "香川県", "愛媛県", "高知県"}


def test_a_typed_sort_is_read():
    words = {
        "寺": "temple",
        "お寺": "temple",
        "Temples": "temple",
        "和菓子屋": "shop",
        "滝": "nature",
        "城跡": "castle",
    }
    assert {word: read_place_type(word) for word in words} == words
    assert is_whole_type("寺") and not is_whole_type("和菓子屋")
    assert find_place_type("清水寺") is find_place_type("歴史") is None
    with pytest.raises(Invalid, match="temple, shrine"):
        read_place_type("tempel")


def test_programmes_speak_for_others_only_as_far_as_they_agree():
    hagi, hofu, nara = Area("JP", "山口県", "萩市"), Area("JP", "山口県", "防府市"), Area("JP", "奈良県")
    assert agreed_area("海音寺", [hagi, hagi, Area("JP")]) == hagi
    assert agreed_area("海音寺", [hagi, hofu]) == Area("JP", "山口県")
    assert agreed_area("海音寺", [hagi]) is agreed_area("海音寺", [hagi, hagi, nara]) is None
    assert agreed_area("資料館", [hagi, hagi]) is None
