import subprocess
import sys

import pytest

from orchestration.archive.aliases import add_aliases, read_aliases, remove_aliases
from orchestration.archive.programmes import remove_programmes
from orchestration.archive.search.fields import Part
from orchestration.archive.search_index import open_index
from orchestration.services.demo import SAMPLE
from orchestration.services.search.filters import Filters
from orchestration.services.search.names import list_names
from orchestration.services.search.searching import SearchSpec, look_elsewhere, search
from teikei.errors import TeikeiError
from tests.planted import FOUND, ingest, plant, published, search_passages, write_captions


def names(store, text, **filters):
    return search_passages(store, text, Filters(**filters))["name"].to_pylist()


def counts(store, text=None):
    return {one["name"]: (one["passages"], one["programmes"]) for one in list_names(open_index(store), Filters(), text)}


def aliases(store, tmp_path, text, replace=False):
    (path := tmp_path / "aliases.csv").write_bytes(text.encode("cp932"))
    return add_aliases(store, path, replace)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("掛川", ["掛川", "静岡県掛川市", "掛川城"]),
        ("京都", ["京都", "京都府京都市", "京都市", ""]),
        ("京都府京都市", ["京都府京都市", "京都市"]),
        ("愛知県掛川市", []),
        ("大阪城", ["大坂城"]),
        ("霞が関", ["霞ヶ関"]),
        ("吉田", ["𠮷田良寛"]),
        ("ﾙｱｰﾌﾞﾙ", ["京都"]),
        ("庭　京都", [""]),
        ("庭 掛川", []),
    ],
)
def test_best_first(store, text, expected):
    assert names(store, text) == expected


def test_hits_are_the_stored_passages(store):
    (hit,) = search_passages(store, "京都", limit=1).to_pylist()
    assert (hit.pop("match"), hit.pop("snippet"), hit.pop("repeats")) == ("name", hit["text"], 0)
    assert {name: hit[name] for name in published(store)[0]} in published(store)
    assert search_passages(store, "奈良").schema == search_passages(store, "京都").schema


def test_filters(store):
    assert names(store, "京都", until="2021") == [""]
    assert names(store, "京都", since="2021/4/4", until="2022年11月") == ["京都", "京都府京都市", "京都市"]
    assert names(store, "京都", since="2021-04-03", until="20210403") == [""]
    assert names(store, "京都", min_score=0.8) == ["京都府京都市", "京都市"]
    assert (names(store, "宇治"), names(store, "宇治", min_score=0.1)) == ([], ["宇治"])
    assert names(store, "中心", series=["街"]) == ["霞ヶ関"]
    assert (names(store, "住職", kinds=["人物"]), names(store, "住職", kinds=["place"])) == (["𠮷田良寛"], [])


@pytest.mark.parametrize(
    "filters", [{"since": "2021-13"}, {"until": "4/3/2021"}, {"series": ["海"]}, {"kinds": ["dish"]}]
)
def test_a_filter_that_can_match_nothing_is_refused(store, filters):
    with pytest.raises(TeikeiError):
        names(store, "京都", **filters)


def test_names(store):
    assert next(iter(counts(store).items())) == ("京都府京都市", (2, 1))
    assert "" not in counts(store) and "宇治" not in counts(store)
    assert counts(store, "京都") == {"京都府京都市": (2, 1), "京都": (1, 1)}
    assert counts(store, "奈良") == {}


def test_aliases(store, tmp_path):
    assert aliases(store, tmp_path, "名前;別名\r\n江戸城;千代田城\r\n;\r\n江戸城;皇居\r\n京都市;京都\r\n") == 3
    assert names(store, "皇居") == names(store, "千代田城") == ["江戸城", "千代田城"]
    assert (counts(store)["江戸城"], counts(store)["京都市"]) == ((2, 1), (3, 1))
    assert remove_aliases(store, ["皇居", "京都市"]) == 2
    assert names(store, "皇居") == []
    aliases(store, tmp_path, "name,alias\n大坂城,錦城\n", replace=True)
    assert (names(store, "錦城"), names(store, "千代田城")) == (["大坂城"], ["千代田城"])


@pytest.mark.parametrize("row", ["大坂城,皇居", "皇居,宮城", "大坂城,", "大坂城,錦城,金城"])
def test_a_faulty_alias_adds_none(store, tmp_path, row):
    with pytest.raises(TeikeiError, match="row 3"):
        aliases(store, tmp_path, f"name,alias\n江戸城,皇居\n{row}\n")
    assert not read_aliases(store, store.manifest())


def test_mentions_follow_the_passages(store):
    found = search_passages(store, "京都", Filters(mentions=True)).to_pylist()
    assert [one["kind"] for one in found] == ["place"] * 4 + ["mention"] * 4
    assert [(one["programme"][2:6], one["sentence"], one["start"]) for one in found[4:]] == [
        ("2021", 6, 60.123),
        ("2022", 1, 10.123),
        ("2022", 2, 20.123),
        ("2022", 4, 40.123),
    ]
    assert search_passages(store, "京都", Filters(kinds=["mention"])).to_pylist() == found[4:]
    assert names(store, "茶", kinds=["mention"]) == ["茶", "茶"]
    remove_programmes(store, ["2021-04-03"])
    assert len(names(store, "京都", kinds=["mention"])) == 3
    assert names(store, "京都", kinds=["mention"], since="2030") == []
    spec = SearchSpec("香り")
    assert look_elsewhere(store, spec, search(store, spec)).mentions.total == 1


@pytest.mark.parametrize("size", [1, 3])
def test_pages_make_up_the_whole_list(store, size):
    for spec in (SearchSpec("京都", Filters(mentions=True)), SearchSpec()):
        whole = search(store, spec).hits.to_pylist()
        pages = [search(store, spec._replace(limit=size, offset=at)) for at in range(0, len(whole) + size, size)]
        assert [hit for page in pages for hit in page.hits.to_pylist()] == whole
        assert {page.total for page in pages} == {len(whole)}
        assert [page.more for page in pages] == [True] * (len(pages) - 2) + [False, False]


def test_never_stale(store):
    assert names(store, "大坂城") == ["大坂城"]
    plant(store, [(*one[:4], one[4].replace("大坂城", "大坂"), one[5]) for one in FOUND], "second")
    assert names(store, "大坂城") == ["大坂"]
    remove_programmes(store, ["2022-11-20"])
    assert names(store, "大坂城") == []


def test_a_version_is_one_result_even_before_it_is_extracted(store, tmp_path):
    write_captions(tmp_path / "a.srt", "旅/2022-11-20")
    ingest(store, tmp_path / "a.srt")
    (hit,) = search_passages(store, "大坂城").to_pylist()
    assert (hit["programme"], hit["versions"]) == ("旅/2022-11-20", ["a"])


def test_extracting_a_few_files_adds_them_and_hides_none(store, teikei):
    teikei("ingest", SAMPLE / "travel/travel01.srt")
    assert "1 programme" in teikei("search", "掛川").stderr
    passage = next(one for one in teikei.records("extract", "--fast", SAMPLE / "travel/travel01.srt") if one["name"])
    assert passage["text"] in search_passages(store, passage["name"])["text"].to_pylist()
    assert names(store, "掛川") == ["掛川", "静岡県掛川市", "掛川城"]


def test_commands(store, teikei):
    assert "00:00:50;02" in teikei("search", "大阪城", "--format", "table").stdout
    done = teikei("search", "掛川", "--limit", "2")
    assert len(done.stdout.splitlines()) == 2 and "The first 2 of 3" in done.stderr
    done = teikei("search", "天守")
    assert not done.stdout and "but 1 mention" in done.stderr
    assert [one["text"] for one in teikei.records("search", "天守", "--mentions")] == ["白い天守が空に映えます。"]
    assert teikei.records("names", "--limit", "1")[0]["spellings"] == ["京都府京都市", "京都市"]
    assert [one["name"] for one in teikei.records("names", "--programme", "late", "城")] == ["千代田城", "江戸城"]
    assert "say what to look for" in teikei("search", status=2).stderr
    assert "teikei extract" in teikei("search", "掛川", status=1, TEIKEI_STORE="nothing").stderr


def test_a_search_does_not_load_the_kernels(store, teikei):
    for part in Part:
        open_index(store, part)
    command = [sys.executable, "-X", "importtime", "-m", "orchestration", "search", "天守"]
    done = subprocess.run(command, cwd=teikei.folder, env=teikei.env, capture_output=True, text=True, check=True)
    assert "pyarrow" in done.stderr and "numba" not in done.stderr
