"""An updated index is the same as a new one, whatever happened in between."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestration.archive import search_index
from orchestration.archive.catalogue import edit_catalogue
from orchestration.archive.programmes import Archive, remove_programmes
from orchestration.archive.search import updating
from orchestration.services import labels
from orchestration.services.search.filters import Filters
from orchestration.services.search.searching import SearchSpec, search
from teikei.labels import Label
from tests import planted
from workers.cache import index_folder

OPENING = "旅の始まりは いつも東京 日本橋のたもとから。"
SPECS = [
    SearchSpec(facets=["kind", "series"]),
    SearchSpec("東京", Filters(mentions=True)),
    SearchSpec(filters=Filters(min_score=0.1)),
    SearchSpec(filters=Filters(since="2022")),
]


def reject(store, hit):
    label = Label(hit["programme"], hit["start"], hit["end"], hit["kind"], hit["name"], "no")
    labels.save_verdict(store, labels.VerdictSpec(label))


def answers(store):
    return [(found.hits.to_pylist(), *found[1:]) for found in (search(store, spec) for spec in SPECS)]


@pytest.fixture
def rewritten(monkeypatch):
    """The programmes whose documents are made."""
    programmes, read = [], updating.programme_records
    monkeypatch.setattr(
        updating, "programme_records", lambda archive, ids: programmes.extend(ids) or read(archive, ids)
    )
    return programmes


@pytest.mark.parametrize("seed", range(2))
def test_any_history(store, tmp_path, monkeypatch, seed):
    dice, found = random.Random(seed), list(planted.FOUND)

    def add(step):
        """A new episode with the series' opening, or another version of a programme."""
        programme, model = f"旅/202{dice.randrange(5)}-01-{step + 1:02}", dice.choice(Archive(store).ids)
        own = [f"{chr(0x4E00 + 50 * step + line)}の{chr(0x6000 + 50 * step + line)}です。" for line in range(30)]
        is_version = step % 3 == 2
        monkeypatch.setitem(planted.PROGRAMMES, programme, planted.PROGRAMMES[model] if is_version else [OPENING, *own])
        copied = [(programme, *one[1:]) for one in found if one[0] == model]
        found.extend(copied if is_version else [(programme, 1, 1, "place", "東京", dice.choice([0.3, 0.6, 0.9]))])
        planted.write_captions(tmp_path / "inbox" / f"{programme}.srt", programme)
        planted.ingest(store, tmp_path / "inbox")
        planted.plant(store, [one for one in found if one[0] in Archive(store).ids])

    def any_hit():
        return dice.choice([one for one in planted.search_passages(store, "").to_pylist() if one["name"]])

    def redate(_):
        programme = any_hit()["programme"]
        edit_catalogue(store, {programme: {"programme": programme, "date": f"202{dice.randrange(5)}-06-01"}})

    changes = [add] * 5 + [redate, lambda _: reject(store, any_hit())] * 2
    changes += [lambda _: remove_programmes(store, [any_hit()["programme"]])]
    changes += [lambda _: labels.hide(store, [any_hit()["name"]])]
    for step, change in enumerate(dice.sample(changes, len(changes))):
        change(step)
        updated = answers(store)
        with monkeypatch.context() as fresh:
            fresh.setenv("TEIKEI_CACHE", str(tmp_path / f"fresh{step}"))
            assert answers(store) == updated, step
        exported = planted.published(store)
        hits = [{name: hit[name] for name in exported[0]} for hit in updated[0][0]]
        assert sorted(map(repr, hits)) == sorted(map(repr, exported))


def test_a_verdict_rewrites_one_programme_and_a_hidden_name_none(store, rewritten):
    (hit,) = planted.search_passages(store, "大坂城").to_pylist()
    rewritten.clear()
    reject(store, hit)
    labels.hide(store, ["京都府京都市"])
    assert planted.search_passages(store, "大坂城")["name"].to_pylist() == []
    assert planted.search_passages(store, "京都")["name"].to_pylist() == ["京都", ""]
    labels.unhide(store, ["京都府京都市"])
    assert len(planted.search_passages(store, "京都")) == 4
    assert rewritten == [hit["programme"]]


def test_threads_share_one_update(store, rewritten):
    with ThreadPoolExecutor(6) as threads:
        totals = set(threads.map(lambda _: search(store, SearchSpec("きょうと")).total, range(30)))
    assert totals == {4} and sorted(rewritten) == sorted(planted.PROGRAMMES)


def test_an_update_that_was_cut_short_is_finished(store, tmp_path, monkeypatch):
    for number, programme in enumerate(("旅/a", "旅/b")):
        monkeypatch.setitem(planted.PROGRAMMES, programme, [OPENING, *planted.PROGRAMMES["街/late"][number::2]])
        planted.write_captions(tmp_path / "inbox" / f"{programme}.srt", programme)
    planted.ingest(store, tmp_path / "inbox")
    planted.plant(store, [(programme, 1, 1, "place", "日本橋", 0.9) for programme in ("旅/a", "旅/b")], "second")
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(updating, "_mark_repeats", lambda *_: 1 / 0)
        search(store, SearchSpec())
    assert planted.search_passages(store, "日本橋")["repeats"].to_pylist() == [1]


@pytest.mark.parametrize("lost", ["*.marks", "*.table", "*.store", "meta.json", "."])
def test_a_cache_that_has_lost_files(store, lost):
    (hit,) = planted.search_passages(store, "大坂城").to_pylist()
    (folder,) = index_folder(store).glob("passages-*")
    shutil.rmtree(folder) if lost == "." else [file.unlink() for file in folder.glob(lost)]
    search_index._open.clear()
    reject(store, hit)
    assert (len(planted.search_passages(store, "大坂城")), len(planted.search_passages(store, "掛川"))) == (0, 3)
