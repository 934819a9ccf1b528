import json
from xml.etree import ElementTree

import pytest

import teikei as library
from teikei.places.records import LOCATION
from tests.review.desk import HEADER, srt, write

PROGRAMMES = {
    "a": ["青森県八戸市。", "町の北にある海音寺。", "境内には 漁師の奉納した絵馬が残されています。"],
    "b": ["青森県八戸市。", "港を見下ろす高台に建つ海音寺。", "本堂は 江戸時代に再建されたと伝わります。"],
    "c": ["松林の奥にたたずむ海音寺。", "この寺には 古い鐘が今も大切に保管されています。"],
}


@pytest.fixture
def user(teikei):
    for name, lines in PROGRAMMES.items():
        write(teikei, f"captions/{name}.srt", srt(lines))
    teikei("extract", "captions", "--fast", "--kind", "place")
    return teikei


def temples(user, *command):
    found = (one for one in user.records(*command or ["export"]) if one["name"] == "海音寺")
    return {one["programme"]: [one[field] for field in ("municipality", "place_type", "located_by")] for one in found}


def test_the_archive_places_what_one_programme_does_not(user):
    expected = dict.fromkeys("abc", ["八戸市", "temple", "context"])  # noqa: RUF024
    assert temples(user) == temples(user, "search", "海音寺") == expected
    assert temples(user, "extract", "--fast", "--kind", "place") == expected
    alone = {name: library.find_passages(user.folder / f"captions/{name}.srt", "place", fast=True) for name in "ac"}
    assert [one["municipality"] for own in alone.values() for one in own if one["name"] == "海音寺"] == ["八戸市", None]


def test_a_correction_shows_at_once_and_outlasts_compaction(user):
    user("places", "correct", "海音寺", "--programme", "c", "--in", "萩", "--at", "34.4, 131.4")
    user("places", "correct", "海音寺", "--programme", "c", "--type", "史跡")
    user("compact", "--grace-minutes", 0)
    found = temples(user, "search", "海音寺")
    assert (found["a"], found["c"]) == (["八戸市", "temple", "context"], ["萩市", "site", "user"])
    assert [one["latitude"] for one in user.records("export", "c") if one["name"] == "海音寺"] == [34.4]
    listed = user.records("places", "list")
    user("places", "list", "--output", "places.csv")
    user("places", "remove", "海音寺")
    assert temples(user)["c"] == ["八戸市", "temple", "context"]
    user("places", "add", "places.csv")
    assert user.records("places", "list") == listed
    assert "is named '海恩寺'" in user("places", "correct", "海恩寺", "--in", "萩", status=1).stderr


def test_a_gazetteer_is_taken_whole_and_its_namesakes_are_told_apart(user):
    faulty = "name,prefecture,municipality,latitude,longitude\n"
    faulty += "海音寺,青森県,,,\n甲寺,青森県,萩市,,\n乙寺,,,141,40\n丙寺,,,nan,1\n"
    said = user("places", "add", write(user, "faulty.csv", faulty), status=1).stderr
    assert [f"row {number}:" in said for number in (2, 3, 4, 5)] == [False, True, True, True]
    assert user.records("places", "list") == []
    sheet = "名称,住所,緯度,経度\n海音寺,山口県萩市椿東1,34.4,131.4\n海音寺,〒031-0841 青森県八戸市鮫町2,40.53,141.56\n"
    user("places", "add", write(user, "temples.csv", sheet.encode("cp932")))
    found = [(one["latitude"], one["located_by"]) for one in user.records("export") if one["name"] == "海音寺"]
    assert found == [(40.53, "user")] * 3


def test_a_passage_that_a_reviewer_adds_is_located_by_its_name(user):
    write(user, "captions/d.srt", srt(["きのう 友人と姫路城の話をしました。"]))
    user("extract", "captions", "--fast", "--kind", "place")
    user("labels", "add", write(user, "labels.csv", HEADER + "d,0:00:10,0:00:18,place,姫路城,yes\n"))
    assert [(one["municipality"], one["reviewed"]) for one in user.records("export", "d")] == [("姫路市", True)]


def test_exports_carry_the_fields(user):
    user("places", "correct", "海音寺", "--programme", "c", "--in", "山口県")
    said = user("export", "--output", "map.geojson").stderr
    features = json.loads((user.folder / "map.geojson").read_bytes())["features"]
    assert [one["properties"] for one in features] == [one for one in user.records("export") if one["latitude"]]
    assert features[0]["geometry"] == {"type": "Point", "coordinates": pytest.approx([141.49, 40.51], abs=0.02)}
    assert "no coordinates: 1 place passage" in said
    assert set(LOCATION.names) <= set(user("export", "--format", "csv").stdout.splitlines()[0].split(","))
    coverage = ElementTree.fromstring(user("export", "a", "--format", "pbcore").stdout).findall(".//{*}coverage")
    references = {one.text: one.get("ref") for one in coverage}
    assert references["海音寺"].startswith("geo:40.5") and {"JP", "青森県", "青森県八戸市"} <= references.keys()
