"""The console, in Chromium, against `teikei serve`."""

import html
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from orchestration.services import labels, models, trailers, users
from orchestration.services.demo import SAMPLE
from tests import planted
from tests.browsers import HOLD_STILL, SCRIPT, attach, film
from workers.store import Store

KAKEGAWA, KYOTO, TOKYO = planted.PROGRAMMES


@pytest.fixture
def console(server, visit):
    return lambda fragment="", **options: visit(server.url, f"/#{fragment}", locale="ja-JP", **options)


def verdicts(store):
    return [(label.name, label.verdict) for label in labels.list_labels(store)]


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path().read_bytes()


def compose(page, text):
    """Types through an IME, and presses the Enter that only ends the conversion."""
    browser = page.context.new_cdp_session(page)
    browser.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    browser.send("Input.insertText", {"text": text})


def reviewing(page, name):
    """Skips to that passage."""
    while True:
        expect(page.locator(".judged:not([aria-busy=true]) .editor")).to_be_visible()
        if page.get_by_label("名前").input_value() == name:
            return page
        page.keyboard.press("s")


def test_search_facets_map_name_and_reel(store, teikei, console):
    rows = "掛川城,静岡県掛川市,castle,34.775,138.014\n大坂城,大阪府大阪市,castle,34.687,135.526\n"
    (teikei.folder / "places.csv").write_text(f"name,address,type,latitude,longitude\n{rows}", "utf-8")
    teikei("places", "add", "places.csv")
    attach(store, teikei, KAKEGAWA, media=film(teikei, 90, "mp4"))
    page = console()
    hits = page.locator(".hit .name")
    expect(hits).to_have_count(13)
    page.locator(".facets").get_by_role("link", name="静岡県").click()
    expect(hits).to_have_text(["掛川城"])
    page.locator(".chip").click()
    page.locator(".map").get_by_role("link", name="大阪市").click()
    expect(hits).to_have_text(["大坂城"])
    page.locator(".chip").click()
    expect(hits).to_have_count(13)

    page.keyboard.press("/")
    compose(page, "霞ケ関")
    assert "q=" not in page.url
    page.keyboard.press("Enter")
    expect(page.locator("mark.typed")).to_have_text(["霞ヶ関"])
    page.get_by_role("searchbox").fill("掛川")
    page.keyboard.press("Enter")
    for name in ("掛川城", "静岡県掛川市"):
        page.get_by_label(f"{name}をリールに入れる").check()
    hits.get_by_text("掛川城").click()
    expect(page.locator(".name-head")).to_contain_text("掛川城静岡県掛川市 · 城 · 1番組で紹介")
    page.get_by_role("link", name="並べ替えて書き出す").click()
    page.get_by_label("後ろへ動かす").first.click()
    page.reload()
    assert re.findall("^旅/[^,]*,place,([^,]*)", downloaded(page, "CSV").decode(), re.M) == ["静岡県掛川市", "掛川城"]
    assert downloaded(page, "動画")[4:8] == b"ftyp"


def test_a_programme_plays_in_step_and_takes_a_missed_passage(store, teikei, console):
    for programme, extension in ((KYOTO, "webm"), (KAKEGAWA, "mp4")):
        attach(store, teikei, programme, media=film(teikei, 90, extension).name)
        page = console(f"programme?id={quote(programme)}")
        (video := page.locator("video")).evaluate(HOLD_STILL)
        page.locator(".sentence").nth(2).click()
        expect(page.locator(".sentence.playing p")).to_have_text(planted.PROGRAMMES[programme][2])
        expect(video).to_have_js_property("videoWidth", 64)
        assert video.evaluate("video => video.currentTime") == pytest.approx(30.123, abs=0.01)

    page.get_by_role("link", name="見落としを追加").click()
    page.locator(".editor").get_by_text("京都の職人").click()
    page.locator(".word", has_text="京都").click()
    page.keyboard.press("y")
    expect(page.locator(".item.chosen .line-up")).to_contain_text(re.compile("京都.*確認済み"))
    (label,) = labels.list_labels(store)
    assert label[:6] == (KAKEGAWA, *planted.times(KAKEGAWA, 6, 6), "place", "京都", "yes")
    attach(store, teikei, TOKYO, media="gone.mp4")
    expect(console(f"programme?id={quote(TOKYO)}").locator(".player")).to_contain_text("見つかりません")


def test_a_review_is_mended_undone_and_goes_on_after_a_restart(store, server, console):
    page = reviewing(console("review"), "掛川城")
    page.locator(".word", has_text="城").click()
    expect(page.get_by_label("名前")).to_have_value("掛川")
    page.locator(".editor").get_by_text("白い天守").click()
    page.keyboard.press("e")
    compose(page, "掛川城")
    expect(page.get_by_label("名前")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("y")
    expect(page.locator(".log h3")).to_contain_text("1件")
    assert labels.list_labels(store)[0][:6] == (KAKEGAWA, *planted.times(KAKEGAWA, 2, 3), "place", "掛川城", "yes")

    page = console("review")
    name = page.get_by_label("名前").input_value()
    server.kill()
    page.keyboard.press("n")
    expect(page.locator(".toast")).to_contain_text("サーバーにつながりません")
    server.start()
    page.keyboard.press("n")
    expect(page.locator(".log h3")).to_contain_text("1件")
    assert sorted(verdicts(store)) == sorted([("掛川城", "yes"), (name, "no")])
    page.reload()
    expect(page.locator(".editor")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator(".log h3")).to_contain_text("0件")
    expect(page.get_by_label("名前")).to_have_value(name)
    assert verdicts(store) == [("掛川城", "yes")]


def test_two_reviewers_keep_each_others_work(store, teikei, server, visit):
    pages = []
    for name in ("佐藤", "鈴木"):
        users.add_user(store, name, "reviewer", "long enough")
        pages.append(page := visit(server.url, "/#review?kind=person", locale="ja"))
        page.get_by_label("名前").fill(name)
        page.get_by_label("パスワード").fill("long enough")
        page.keyboard.press("Enter")
        expect(page.locator("input.name")).to_have_value("𠮷田良寛")
        expect(page.locator(".sections a")).to_have_text(["検索", "番組", "レビュー", "予告", "モデル"])
    for page, key in zip(pages, "yn", strict=True):
        page.keyboard.press(key)
        expect(page.locator(".finished")).to_contain_text("もうありません")
    expect(pages[1].locator(".toast")).to_contain_text("ほかの人が先に")
    assert verdicts(store) == [("𠮷田良寛", "yes")]


def test_a_trailer_is_edited_previewed_and_downloaded(store, teikei, console):
    planted.ingest(store, SAMPLE / "nature" / "nature01.srt")
    attach(store, teikei, "nature01", media=film(teikei, 1500, "mp4"))
    page = console("trailer?id=nature01")
    lines = page.locator(".lines textarea")

    def stored():
        expect(page.locator(".lines:not([aria-busy])")).to_be_visible()
        texts = [line["text"] for line in trailers.read_spot(store, "nature01")["lines"]]
        assert lines.evaluate_all("lines => lines.map(line => line.value)") == texts
        return texts

    page.get_by_role("button", name="30秒").click()
    expect(page.locator(".spot > b")).to_have_text("30.0秒")
    page.get_by_role("button", name="指定なし").click()
    before = stored()
    page.get_by_role("button", name="差し替え").nth(1).click()
    other = page.locator(".alternatives span").first.text_content()
    page.locator(".alternatives button").first.click()
    assert stored() == [before[0], other, *before[2:]]
    lines.first.fill(SCRIPT)
    page.keyboard.press("Enter")
    stored()
    page.get_by_label("後ろへ動かす").first.click()
    assert stored() == [other, SCRIPT, *before[2:]]
    page.locator("video").evaluate(HOLD_STILL)
    page.get_by_label("この行を再生").nth(1).click()
    expect(page.locator(".lines .playing textarea")).to_have_value(SCRIPT)
    expect(page.locator(".preview .caption")).to_have_text(SCRIPT)
    assert SCRIPT in downloaded(page, "原稿").decode()
    exported = teikei("export", "nature01", "--trailers", "--format", "edl").stdout
    assert downloaded(page, "EDL").decode().splitlines() == exported.splitlines()


def test_uploads_jobs_and_models_from_an_empty_store(teikei, serve, visit):
    server = serve("--no-jobs", "--flower-url", "http://127.0.0.1:5555")
    page = visit(server.url, "/", locale="ja", bypass_csp=True)  # so that it is the escaping that is tested
    page.get_by_role("link", name="字幕を取り込む").click()
    expect(page.get_by_role("link", name="Flower")).to_have_attribute("href", "http://127.0.0.1:5555")
    sentence = f"かんばんに{SCRIPT}と<img src=x onerror=alert(2)>とかいてあるのが みどころです。"
    cue = f"WEBVTT\n\n00:01.000 --> 00:05.000\n{html.escape(sentence)}\n".encode()
    files = {"<svg onload=alert(3)>.vtt": cue, "empty.srt": b"\0\1\2"}
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    for button, state in (("中止", "中止"), ("再開", "待機中")):
        page.get_by_role("button", name=button).click()
        expect(page.locator(".job .badge")).to_have_text(state)
    teikei.start("orchestrator")
    expect(page.locator(".job .badge")).to_have_text("完了")
    page.get_by_role("link", name="1ファイルを読めませんでした").click()
    (problem,) = [one for one in teikei.records("programmes", "list", "--problems") if one["cause"]]
    expect(page.locator(".job").first).to_contain_text(f"empty.srt{problem['cause']}: {problem['detail']}")

    page.get_by_role("link", name="検索", exact=True).click()
    page.get_by_role("searchbox").fill("かんばん")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="字幕の全文も探す").click()
    page.locator(".hit .text").first.click()
    expect(page.locator("h1")).to_have_text("<svg onload=alert(3)>")
    expect(page.locator(".sentence p")).to_contain_text([SCRIPT])
    expect(page.locator("img, svg[onload], script:not([src])")).to_have_count(0)

    store = Store(str(teikei.store))
    models.import_model(store, models.export_model(store, "person"), "model.json", "copy")
    page.get_by_role("link", name="モデル").click()
    page.get_by_role("button", name="比べて採用").click()
    expect(page.locator(".job .badge")).to_have_text(["完了", "完了"])
    page.get_by_role("button", name="実行: 夜間実行").click()
    expect(page.locator(".job")).to_have_count(3)
    page.get_by_role("link", name="夜間実行の履歴").click()
    expect(page.locator(".job .badge")).to_have_text(["完了"])
    page.get_by_role("link", name="モデル").click()
    expect(in_use := page.locator(".tint-person .in-use .line-up b")).to_have_text("copy")
    page.get_by_role("button", name="前のモデルに戻す").click()
    expect(in_use).to_have_text("bundled-person")
