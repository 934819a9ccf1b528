import pytest

from teikei.captions import read_captions

AGENTS = '<agent id="h"><name>浜田</name></agent><agent id="o"><name>岡</name></agent>'


def document(body, head="", parameters=""):
    return f"<tt {parameters}><head>{head}</head><body>{body}</body></tt>"


def read(*parts):
    return read_captions(document(*parts).encode(), "a.ttml")


@pytest.mark.parametrize(
    ("parameters", "time", "seconds"),
    [
        ('timeBase="smpte" frameRateMultiplier="1000 1001"', "01:00:00", 3603.6),
        ('frameRateMultiplier="1000 1001"', "01:00:00", 3600),
        ('timeBase="smpte" dropMode="dropNTSC" frameRateMultiplier="1000 1001"', "00:01:00:02", 60.06),
        ('timeBase="smpte" dropMode="dropPAL" frameRateMultiplier="1000 1001"', "00:02:00:04", 120.12),
        ('frameRate="25" subFrameRate="4"', "00:00:01:05.2", 1.22),
        ('frameRate="25" subFrameRate="4"', "150t", 1.5),
    ],
)
def test_times(parameters, time, seconds):
    assert read(f'<p begin="{time}" dur="2s">朝です。</p>', "", parameters).starts == [seconds]


@pytest.mark.parametrize(
    ("spans", "sentences"),
    [
        ('<span>朝です。</span><span begin="5s">船です。</span>', [(10, 20, "朝です。"), (15, 20, "船です。")]),
        ('<span begin="1s" end="99s">朝です。</span><span begin="30s">船です。</span>', [(11, 20, "朝です。")]),
        ('<span begin="1s" end="2s">汐見</span><span begin="2s" end="3s">港です。</span>', [(11, 13, "汐見港です。")]),
        ('朝です。<span display="none">メモ</span>', [(10, 20, "朝です。")]),
    ],
)
def test_spans_in_a_timed_paragraph(spans, sentences):
    transcript = read(f'<p begin="10s" end="20s">{spans}</p>')
    assert list(zip(transcript.starts, transcript.ends, transcript.texts, strict=True)) == sentences


def test_text_that_is_never_shown_is_reported():
    transcript = read('<div end="5s"><p>朝です。</p><p begin="9s">船です。</p></div>')
    assert transcript.warnings == ["text that is never shown left out: 1 pieces"]


def test_agents_on_a_div_and_on_spans():
    body = '<div agent="h" begin="1s" end="4s"><p>朝だ。<span agent="o">船だ。</span>行こう。</p></div>'
    body += '<p begin="5s" end="8s"><span agent="o">待て。</span>日が昇る。</p>'
    assert read(body, AGENTS).speakers == ["浜田", "岡", "浜田", "岡", None]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('origin="10% 70%" extent="80% 8%"', 'origin="5% 78%" extent="80% 8%"'),
        ('origin="400px 1600px"', 'origin="900px 1600px"'),
        ('origin="0% 70%" extent="90% 20%"', 'origin="0% 60%" extent="90% 30%" displayAlign="after"'),
        ('origin="90% 9%" extent="5% 80%" writingMode="tbrl"', 'origin="85% 5%" extent="5% 80%" writingMode="tbrl"'),
    ],
)
@pytest.mark.parametrize("tag", ["p", "span"])
def test_lines_go_in_screen_order(first, second, tag):
    head = f'<style id="s" {first}/><region id="a" style="s"/><region id="b"><style {second}/></region>'
    lines = f'<{tag} region="b">が見えます</{tag}><{tag} region="a">海音寺</{tag}>'
    outer = "div" if tag == "p" else "p"
    assert read(f'<{outer} begin="1s" end="4s">{lines}</{outer}>', head).texts == ["海音寺が見えます"]


@pytest.mark.parametrize(
    ("span", "text"),
    [
        ('<span fontSize="50%">しおみ</span>', "汐見です。"),
        ('<span fontSize="72px 72px"><span>シオミ</span></span>', "汐見です。"),
        ('<span ruby="word">Shiomi</span>', "汐見です。"),
        ('<span fontSize="72px 144px">ホテル</span>', "汐見ホテルです。"),
        ('<span fontSize="50%">港</span>', "汐見港です。"),
    ],
)
def test_ruby_is_half_the_height(span, text):
    assert read(f'<p begin="1s" end="4s" fontSize="144px">汐見{span}です。</p>').texts == [text]


def test_one_document_after_another():
    stream = "\n".join('<?xml version="1.0"?>' + document(f'<p begin="{n}s">{n}番です。</p>') for n in (1, 4))
    transcript = read_captions(stream.encode(), "a.ttml")
    assert (transcript.starts, transcript.ends[0]) == ([1, 4], 4)
