"""The report, in Chromium."""

import html
import sys
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import promote
from orchestration.services import labels, models
from orchestration.services.demo import SAMPLE
from orchestration.services.report import summary
from orchestration.services.report.pages import programme_report
from orchestration.services.selection import Selection
from teikei.labels import Label
from tests import planted as archive
from tests.browsers import HOLD_STILL, MARKUP, SCRIPT, attach, film
from tests.conftest import free_port, wait_for
from workers.store import Store

KAKEGAWA, KYOTO, TOKYO = archive.PROGRAMMES


def written(store, teikei, title=None, transcripts=200):
    page = programme_report(Selection(Archive(store)), title, transcripts, print)
    (path := teikei.folder / "report.html").write_text("".join(page), "utf-8")
    return path


def at(programme):
    return f"#programme?id={quote(programme, safe='')}"


def test_a_programme_shows_what_the_commands_give(teikei, visit):
    passages = teikei.records("extract", "--fast", SAMPLE / "travel" / "travel01.srt", "--explain")
    (trailer,) = teikei.records("trailer")
    attach(Store(str(teikei.store)), teikei, "travel01", media=film(teikei, 900))
    teikei("report", "-o", "report.html")
    page = visit(teikei.folder / "report.html")
    expect(page.locator(".strip i")).to_have_count(len(passages))
    page.get_by_role("link", name="travel01").click()

    expect(page.locator(".item:not(.tint-trailer) p.text")).to_have_text([passage["text"] for passage in passages])
    assert {*page.locator(".sentence mark").all_text_contents()} == {passage["name"] for passage in passages} - {""}
    last = [passage for passage in passages if passage["kind"] == "place"][-1]
    block = page.locator(".lane.tint-place .block").last
    block.click()
    expect(page.locator(".sentence.chosen")).to_have_count(last["last_sentence"] - last["first_sentence"] + 1)
    expect(page.locator(".sentence.chosen").first).to_be_in_viewport()
    assert last["reasons"]
    expect(page.locator(".item.chosen .plain li")).to_have_text(last["why"])
    expect(page.locator(".item.chosen .votes li")).to_contain_text([reason["pattern"] for reason in last["reasons"]])
    lane, (entry,) = page.locator(".lanes").bounding_box(), teikei.records("programmes", "list")
    share = (block.bounding_box()["x"] - lane["x"]) / lane["width"]
    assert share == pytest.approx(last["start"] / entry["end"], abs=0.002)

    page.get_by_role("tab", name="Trailer").click()
    assert trailer["lines"]
    expect(page.locator(".item:visible .text")).to_have_text([line["text"] for line in trailer["lines"]])
    (video := page.locator("video")).evaluate(HOLD_STILL)
    page.get_by_role("button", name="Play the clips in order").click()
    for line in trailer["lines"]:
        expect(page.locator(".item.playing .text")).to_have_text(line["text"])
        expect(page.locator(".sentence").nth(line["sentence"] - 1)).to_contain_class("playing")
        video.evaluate("(video, end) => { video.currentTime = end + 0.01 }", line["end"])
    expect(video).to_have_js_property("paused", True)
    page.reload()  # the address names the passage
    expect(page.locator(".item.chosen .text")).to_have_text(last["text"])


def test_captions_and_catalogue_stay_text(store, teikei, visit, monkeypatch):
    programme, sentence = (
        "<svg onload=alert(3)>#%",
        f"𠮷田さんのかんばんに{SCRIPT}とかいてあるのが このまちのみどころです。",
    )
    cue = f"WEBVTT\n\n00:01.000 --> 00:05.000\n{html.escape(sentence)}\n"
    (path := teikei.folder / f"{programme}.vtt").write_text(cue, "utf-8")
    archive.ingest(store, path)
    monkeypatch.setitem(archive.PROGRAMMES, programme, [sentence])
    archive.plant(store, [(programme, 1, 1, "<b>", SCRIPT, 0.9)])
    attach(store, teikei, programme, title=MARKUP, series=MARKUP, media=f'"{MARKUP}')
    # With the page's policy off, so that it is the escaping that is tested.
    page = visit(written(store, teikei, f"</title>{MARKUP}"), bypass_csp=True)
    assert page.title() == f"</title>{MARKUP}"
    foreign = "img, svg[onload], script:not([type])"
    page.get_by_role("link", name=SCRIPT).first.click()
    expect(page.locator(".hit .text")).to_have_text(sentence)
    expect(page.locator(foreign)).to_have_count(0)
    page.locator(".hit .text").click()
    expect(page.locator(".sentence p")).to_have_text(sentence)
    expect(page.locator(".sentence mark")).to_have_text(SCRIPT)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(foreign)).to_have_count(0)


@pytest.mark.parametrize(("offset", "shift"), [("2.5", 2.5), ("10:00:00;00", 0)])
def test_a_click_seeks_the_video(store, teikei, visit, offset, shift):
    attach(store, teikei, KAKEGAWA, media=film(teikei, 90), offset=offset)
    page = visit(written(store, teikei), at(KAKEGAWA))
    assert page.locator("video").evaluate("video => video.readyState") == 0
    page.locator("video").evaluate(HOLD_STILL)
    for target, sentence in [(".lane.tint-person .block", 7), (".sentence:nth-child(3)", 3)]:
        page.click(target)
        expect(page.locator(".sentence.playing p")).to_have_text(archive.PROGRAMMES[KAKEGAWA][sentence - 1])
        now = page.locator("video").evaluate("video => video.currentTime")
        assert now == pytest.approx(archive.times(KAKEGAWA, sentence, sentence)[0] + shift, abs=0.002)


@pytest.mark.parametrize(("name", "fault"), [("gone.mp4", "was not found"), ("master.mxf", "can't play this format")])
def test_a_video_that_cannot_be_played_is_named(store, teikei, visit, name, fault):
    (teikei.folder / "master.mxf").write_bytes(bytes(100))
    attach(store, teikei, KAKEGAWA, media=teikei.folder / name)
    page = visit(written(store, teikei), at(KAKEGAWA))
    page.locator(".sentence").first.click()
    expect(page.locator(".player")).to_contain_text(f"{fault}{teikei.folder / name}")


def test_a_relative_video_plays_when_the_report_is_served(store, teikei, visit):
    attach(store, teikei, KAKEGAWA, media=film(teikei, 90).name)
    teikei("report", "-o", "out/report.html", "--transcripts", 0)
    server = teikei.spawn([sys.executable, "-um", "http.server", "--bind", "127.0.0.1", str(port := free_port())])
    wait_for(lambda: "Serving" in server.log.read_text())
    page = visit(f"http://127.0.0.1:{port}", f"/out/report.html{at(KAKEGAWA)}")
    page.locator(".item").first.click()
    expect(page.locator("video")).to_have_js_property("duration", 90)


def test_a_bookmark_outlives_a_review_and_a_wrong_address_says_so(store, teikei, visit):
    page = visit(written(store, teikei), at(KAKEGAWA))
    marks = {}
    for name in ("掛川城", "𠮷田良寛"):
        page.locator(".item:visible", has_text=name).click()
        marks[name] = "#" + page.url.partition("#")[2]
    wrong = Label(KAKEGAWA, *archive.times(KAKEGAWA, 2, 2), "place", "掛川城", "no")
    labels.save_verdict(store, labels.VerdictSpec(wrong, wrong))
    path = written(store, teikei)
    expect(visit(path, marks["𠮷田良寛"]).locator(".item.chosen b")).to_have_text("𠮷田良寛")
    expect((page := visit(path, marks["掛川城"])).locator(".note")).to_contain_text("掛川城 is no longer there")
    expect(page.locator(".item.chosen")).to_have_count(0)
    for fragment in (at("nothing"), "#model?name=nothing", "#constructor"):
        page.goto("about:blank")
        page.goto(path.as_uri() + fragment)
        expect(page.locator("h1")).to_have_text("There is no such page")


def test_a_search_gives_every_hit_in_any_spelling_and_back_keeps_the_place(store, teikei, visit):
    page = visit(written(store, teikei), "#programmes?q=霞ケ関", locale="ja", viewport={"width": 900, "height": 400})
    expect(page.locator(".hit mark.typed")).to_have_text(["霞ヶ関"])
    page.get_by_role("searchbox").fill("城")
    page.get_by_role("button", name="検索").click()
    expect(page.locator(".hit .name")).to_have_text(["大坂城", "掛川城", "江戸城", "千代田城"])
    (last := page.locator(".hit .text").last).scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert place > 0
    last.click()
    expect(page.locator(".item.chosen b")).to_have_text("千代田城")
    page.go_back()
    expect(page.locator("html")).to_have_js_property("scrollTop", place)


@pytest.mark.parametrize(("offset", "shown"), [("-3600", "00:00:30"), ("0", "01:00:30"), ("9:00:00;00", "10:00:30")])
def test_captions_at_a_time_of_day_fill_the_timeline_and_times_agree(store, teikei, visit, offset, shown):
    attach(store, teikei, TOKYO, offset=offset)
    page = visit(written(store, teikei), at(TOKYO))
    expect(page.locator(".sentence > .figure").nth(2)).to_have_text(shown)
    expect(page.locator(".item > small").nth(2)).to_contain_text(shown)
    lanes, block = page.locator(".lanes").bounding_box(), page.locator(".tint-place .block").nth(2).bounding_box()
    assert (block["x"] - lanes["x"]) / lanes["width"] == pytest.approx(30.123 / 48.456, abs=0.01)


def test_a_click_on_a_name_picks_its_own_passage_of_two_that_overlap(store, teikei, visit):
    archive.plant(
        store,
        [
            (KAKEGAWA, 1, 3, "place", "掛川市", 0.9),
            (KAKEGAWA, 2, 3, "place", "掛川城", 0.9),
            (KAKEGAWA, 2, 2, "place", "町", 0.9),
        ],
        "second",
    )
    page = visit(written(store, teikei), at(KAKEGAWA))
    for name in ("掛川城", "町", "掛川市"):
        page.locator(".sentence mark", has_text=name).click()
        expect(page.locator(".item.chosen b")).to_have_text(name)


def test_a_model_that_was_just_promoted_is_there(store, teikei, visit):
    promote(store, models.import_model(store, models.export_model(store, "place"), "model.json", "new"))
    expect(visit(written(store, teikei), "#model").locator("h1")).to_have_text("new")


def test_a_large_archive_is_cut_down_and_says_so(store, teikei, visit, monkeypatch):
    monkeypatch.setattr(summary, "MOST_PASSAGES", 6)
    monkeypatch.setattr("orchestration.archive.results._PROGRAMMES_AT_ONCE", 1)
    page = visit(written(store, teikei, transcripts=1))
    expect(page.locator(".tile b")).to_have_text(["3", "0.046", "17", "12", "1"])
    expect(page.locator("a.programme .count")).to_have_text(["5", "4"])
    expect(page.locator(".note")).to_contain_text("all 3 programmes. The list holds the 2 with the most")
    page.get_by_role("searchbox").fill("ﾙ･ｱｰｳﾞﾙ")
    page.keyboard.press("Enter")
    expect(page.locator(".hit mark.typed")).to_have_text("ル・アーヴル")
    page.locator(".hit .text").click()
    expect(page.locator(".item.chosen b")).to_have_text("京都")
    expect(page.locator(".transcript code")).to_have_text(f"teikei report '{KYOTO}'")
    page.go_back()
    expect(page.locator(".hit")).to_have_count(1)


def test_untimed_and_unread_programmes(store, teikei, visit):
    (teikei.folder / "script.txt").write_text("静岡県掛川市。\n町の中心にそびえる掛川城。\n", "utf-8")
    archive.ingest(store, teikei.folder / "script.txt")
    page = visit(written(store, teikei), at("script"), viewport={"width": 380, "height": 700})
    expect(page.locator(".sentence .figure")).to_have_text(["#1", "#2"])
    expect(page.locator(".empty:visible")).to_contain_text("has not been read yet")
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_a_models_curves_pass_through_what_evaluate_gives(teikei, visit):
    teikei("ingest", *sorted(SAMPLE.glob("travel/travel0[1-3].srt")))
    teikei("labels", "add", *sorted(SAMPLE.glob("labels/travel0[12].csv")))
    teikei("train", "place", "--method", "paper", "--rounds", 6, "--stages", 2, "--name", "small")
    teikei("report", "--model", "small", "-o", "seen.html")
    expect(visit(teikei.folder / "seen.html").locator(".curves .note")).to_contain_text("was trained on")

    teikei("labels", "add", SAMPLE / "labels" / "travel03.csv")
    teikei("report", "--model", "small", "-o", "unseen.html")
    page, (scores,) = visit(teikei.folder / "unseen.html"), teikei.records("evaluate", "place", "--model", "small")
    expect(page.locator(".curves p")).to_contain_text("in 1 programme that the model was not trained on")
    marked = [stage for stage in scores["stages"] if stage["found"]]
    assert marked
    dots = page.locator(".curves circle:not(.hover) title").all_text_contents()
    assert [[float(part.split()[-1]) for part in dot.split(": ")[1].split(", ")] for dot in dots] == [
        pytest.approx([stage["precision"], stage["recall"]], abs=0.0051) for stage in marked
    ]
    (model,) = teikei.records("models", "show", "small")
    expect(page.locator(".errors .hover")).to_have_count(sum(part["rounds"] for part in model["parts"]))
    expect(page.locator(".pattern:visible")).to_have_count(model["parts"][0]["stumps"])
    expect(page.locator(".pattern:visible").first.locator(".node.key").first).to_contain_text("KEY")
    assert page.locator(".tree:visible").evaluate_all("trees => trees.every(one => one.scrollWidth <= one.clientWidth)")
