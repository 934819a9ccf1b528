import pytest

from orchestration.archive.label_files import add_label_files
from orchestration.archive.labels import read_labels
from orchestration.archive.programmes import Archive
from teikei.errors import TeikeiError
from tests.planted import published

HEADER = "programme,start,end,kind,name,verdict\n"
CLEAN = f"""{HEADER}旅/2021-04-03,00:00:10.000,00:01:20.000,place,,complete
旅/2021-04-03,00:00:20.100,00:00:38.500,place,掛川城,yes
旅/2021-04-03,00:00:40.100,00:00:48.500,place,掛川,no
"""
EXPECTED = [(10, 80, "", "complete"), (20.1, 38.5, "掛川城", "yes"), (40.1, 48.5, "掛川", "no")]


def add(store, tmp_path, *contents):
    paths = [tmp_path / f"{number}.csv" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return add_label_files(store, paths)


def labels(store, kind="place"):
    stored = read_labels(Archive(store), kind).values()
    return [(one.start, one.end, one.name, one.verdict) for own in stored for one in own]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("cp932"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        "Labels,,,,,\n" + CLEAN.replace("\n", "\n,,,,,\n\n"),
        CLEAN.replace(HEADER, "番組,開始,終了,種類,名前,判定\n").replace("place", "場所").replace("yes", "○"),
        CLEAN.replace("yes", "").replace("no\n", "FALSE\n").replace("旅/2021-04-03", "2021-04-03.srt"),
        CLEAN.replace(",00:", ",").replace("00,", ","),
        CLEAN.replace("00:00:20.100", "20.1")
        .replace("00:01:20.000", "1分20秒")
        .replace("00:00:10.000", "０：００：１０"),
    ],
    ids=["clean", "cp932", "bom", "utf-16", "semicolons", "empty rows", "japanese", "short", "excel times", "times"],
)
def test_as_people_save_them(store, tmp_path, content):
    add(store, tmp_path, content)
    assert labels(store) == EXPECTED


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nowhere,10,20,place,掛川,yes", "no programme 'nowhere'"),
        ("旅/2021-04-03,50,58,place,掛川,yes", "'掛川' is not in the captions"),
        ("旅/2021-04-03,500,580,place,,complete", "no captions"),
        ("旅/2021-04-03,48,40,place,掛川,yes", "not after its start"),
        ("旅/2021-04-03,soon,48,place,掛川,yes", "not a time"),
        ("旅/2021-04-03,10,18,place,掛川,perhaps", "no verdict"),
        ("旅/2021-04-03,10,18,,掛川,yes", "no kind"),
        ("旅/2021-04-03,40.1,48.5,place,掛川,yes", "opposite verdict"),
        ("旅/2021-04-03,10,18,place,掛川,yes,市", "more cells"),
        ("街/late,00:00.0,00:50.0,place,,complete", "lost its hour"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_added(store, tmp_path, row, cause):
    with pytest.raises(TeikeiError, match=f"row 5: .*{cause}"):
        add(store, tmp_path, CLEAN, f"{CLEAN}{row}\n")
    assert labels(store) == []


def test_every_faulty_row_at_once(store, tmp_path):
    with pytest.raises(TeikeiError, match=r"(?s)row 2: .*row 3: "):
        add(store, tmp_path, HEADER + "nowhere,10,20,place,掛川,\n街/late,3610,3618,place,掛川,\n")


def test_a_later_label_replaces_an_earlier(store, tmp_path):
    add(store, tmp_path, CLEAN)
    add(store, tmp_path, CLEAN)
    add(store, tmp_path, HEADER + "旅/2021-04-03,40,48,place,掛川,yes\n")
    assert labels(store) == [*EXPECTED[:2], (40, 48, "掛川", "yes")]


def test_a_complete_range_leaves_the_results_to_the_model_but_for_a_no(store, tmp_path):
    before = published(store)
    add(store, tmp_path, CLEAN)
    assert published(store) == [one for one in before if one["name"] != "掛川"]
