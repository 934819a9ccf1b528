"""What broadcast, editing and speech tools write, beyond the one file of each kind in field-cases."""

import datetime
import io
import json

import openpyxl
import pytest

from teikei.captions import Refusal, read_captions, video_name

FIRST, SECOND = "凪浦は塩づくりの町です。", "島が見えます。"
TOKENS = [["凪浦", "は", "塩", "づくり", "の", "町", "です", "。"], ["島", "が", "見え", "ます", "。"]]
WORDS = [(start + 0.25 * n, word) for start, words in zip((2, 6), TOKENS, strict=True) for n, word in enumerate(words)]
STYLES = "Style: big,Gothic,28\nStyle: small,Gothic,14\n"
B24 = "WEBVTT\n\n00:02.000 --> 00:06.000\n{}\n\n00:06.000 --> 00:09.000\n{}\n"


def statement(text):
    return f"<v b24caption1><c>%04%00%00%3F%={{%1F%30%={{%01A!%=}}%1F%20%={{%0C</c>{text}<c>%=}}%=}}</c></v>"


def events(first, style="big"):
    line = "Dialogue: 0,0:00:0{}.00,0:00:0{}.00,{},,0,0,0,,{}\n"
    return STYLES + line.format(2, 5, style, first) + line.format(6, 9, style, "{\\rbig}" + SECOND)


def cues(first, second=SECOND):
    return f"1\n00:00:02,000 --> 00:00:05,000\n{first}\n\n2\n00:00:06,000 --> 00:00:09,000\n{second}\n"


def segments(*texts):
    return json.dumps({"segments": [{"start": s, "end": s + 3, "text": t} for s, t in zip((2, 6), texts, strict=True)]})


SAME_PROGRAMME = {
    "reset-inline.ass": events("凪浦{\\rsmall}なぎうら{\\r}は塩づくりの町です。"),
    "reset-from-small.ass": events("なぎうら{\\rbig}" + FIRST, "small"),
    "steps.ass": events("凪浦{\\fs-1}は{\\fs+1}塩{\\fs0}づくりの町です。"),
    "animated.ass": events("凪浦{\\t(0,500,\\fscy10\\clip(0,0,9,9))}は{\\r}塩{\\fscy0\\t(\\fscy100)}づくりの町です。"),
    "unstated-size.srt": cues('凪浦<font size="18"><font color="#ffff00">なぎうら</font></font>は塩づくりの町です。'),
    "rows.vtt": B24.format(
        statement("<c>%1CGB%^P H%^PH</c>塩づくりの町です。<c>%^H%1CKD</c>なぎうら<c>%^J%^G%1CFB</c>凪浦は<c>%^] A</c>"),
        statement("<c>%^[18;18 W</c>しま<c>%0D%^[36;36 W</c>島が<c>%^I%^J</c>見えます。"),
    ),
    "form-feeds.vtt": f"WEBVTT\r\r\f00:02.000\f-->\f00:05.000\f\r\n{FIRST}\n\rb\r00:06.000 --> 00:09.000\n{SECOND}",
    "doubled-line-ends.vtt": ("WEBVTT\n\n" + cues(FIRST)).replace("\n", "\r\r\n"),
    "nested.cap": 'Lambda字幕V4\tDF1+1\tSCENE"和文標準"\n\n'
    "1\t00000200/00000500\t＠斜３［＠ルビ上［凪浦｜なぎうら］＠］＠は ＠縦右！ ＠行頭\n"
    "\t\t\t\t＠ルビ右［塩｜・］＠づくりの町です。\n2A\t00000600/00000900\t島が\t＠横下\n3\t\t見えます。\t＠継続\n",
    "captions.txt": f"00;00;02;00 - 00;00;05;00\n凪浦は\n塩づくりの町です。\n\n00;00;06;00 - 00;00;09;00\n{SECOND}\n",
    "names-above.txt": f"浜田\n00:00:02:00 - 00:00:05:00\n{FIRST}\n\n岡\n00:00:06:00 - 00:00:09:00\n{SECOND}\n",
    "names-below.txt": f"00:00:02:00 - 00:00:05:00\n浜田\n{FIRST}\n\n00:00:06:00 - 00:00:09:00\nUnknown\n{SECOND}\n",
    "premiere.json": json.dumps(
        {"segments": [{"start": 2, "words": [{"start": s, "duration": 0.25, "text": w} for s, w in WORDS]}]}
    ),
    "whisperx.json": segments(" ".join(FIRST), " ".join(SECOND)),
    "half-aligned.json": segments(FIRST, " ".join(SECOND)),
    "whisperx.srt": cues(" ".join(FIRST), " ".join(SECOND)),
    "amazon.srt": cues(*map(" ".join, TOKENS)),
    "word-chunks.json": json.dumps({"chunks": [{"timestamp": [s, s + 0.25], "text": w} for s, w in WORDS]}),
    "automatic.srv3": '<timedtext format="3"><body><w t="0" id="1"/>'
    '<p t="2000" d="4000"><s>凪浦</s><s t="400">は</s><s t="800">塩</s></p><p t="3090" a="1">\n</p>'
    '<p t="3100" d="6000"><s>づくりの</s><s t="600">町</s><s t="900">です。</s><s t="2900">島</s></p>'
    '<p t="6300" d="3000"><s>が</s><s t="200">見えます。</s></p></body></timedtext>',
    "ruby.srv3": '<timedtext><head><pen id="1" rb="1"/><pen id="2" rb="2"/><pen id="3" rb="4"/></head><body>'
    '<p t="2000" d="3000"><s p="1">凪浦</s><s p="2">(</s><s p="3">なぎうら</s><s p="2">)</s>は塩づくりの町です。</p>'
    f'<p t="6000" d="3000">{SECOND}</p></body></timedtext>',
    "a.srv1": f'<transcript><text start="2" dur="3">{FIRST}</text><text start="6">{SECOND}</text></transcript>',
    "cuepoints.xml": '<cuepoints><cuepoint time="2">'
    '<subtitle x="210" y="450">\n<![CDATA[塩づくりの町です。]]>\n</subtitle>'
    '<subtitle x="254" y="390">\n\t浦は\n</subtitle><subtitle x="210" y="390" substitution_string="凪">〓</subtitle>'
    f'</cuepoint><cuepoint time="6"><subtitle>{SECOND}</subtitle></cuepoint></cuepoints>',
}


def starts_and_texts(data, name):
    transcript = read_captions(data, name)
    return [(round(start, 1), text) for start, text in zip(transcript.starts, transcript.texts, strict=True)]


@pytest.mark.parametrize("name", SAME_PROGRAMME)
def test_every_tool_gives_the_same_sentences(name):
    assert starts_and_texts(SAME_PROGRAMME[name].encode(), name) == [(2, FIRST), (6, SECOND)]


@pytest.mark.parametrize(
    ("name", "speakers"), [("names-above.txt", ["浜田", "岡"]), ("names-below.txt", ["浜田", None])]
)
def test_premiere_speakers(name, speakers):
    assert read_captions(SAME_PROGRAMME[name].encode(), name).speakers == speakers


def test_small_kana_alone_are_a_whisper():
    assert (
        read_captions(cues(FIRST, '<font size="18">ないしょだよ</font>').encode(), "a.srt").texts[1] == "ないしょだよ"
    )


def test_spaces_for_commas_stay(read):
    assert read("朝は 港で 魚を 買い 昼は 山へ 行きます。").texts == ["朝は 港で 魚を 買い 昼は 山へ 行きます。"]


def test_a_character_split_between_two_segments():
    text = (FIRST + SECOND).encode()
    cut = len(FIRST.encode()) + 1
    segment = b'{"timestamps": {"from": "00:00:0%d,000", "to": "00:00:09,000"}, "text": "%s"}'
    data = b'{"transcription": [%s, %s]}' % (segment % (2, text[:cut]), segment % (6, text[cut:]))
    assert starts_and_texts(data, "a.json") == [(2, FIRST), (6, SECOND)]


def test_amazon_without_punctuation_keeps_its_speakers():
    items = [
        {"start_time": str(start), "end_time": str(start + 0.25), "alternatives": [{"content": word}]}
        for start, word in WORDS
        if word != "。"
    ]
    turns = [{"items": [{**item, "speaker_label": f"spk_{int(item['start_time'] > '5')}"} for item in items]}]
    data = json.dumps({"results": {"items": items, "speaker_labels": {"segments": turns}}}).encode()
    assert starts_and_texts(data, "a.json") == [(2, FIRST[:-1]), (6, SECOND[:-1])]
    assert read_captions(data, "a.json").speakers == ["spk_0", "spk_1"]


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


CAPTION_SHEET = [
    ["凪浦の旅"],
    [],
    [None, "開始", "字幕"],
    [1, datetime.time(0, 0, 2), "凪浦は\n塩づくりの町です。"],
    [2, datetime.timedelta(seconds=6), SECOND],
]
LABEL_SHEET = [["programme", "kind", "start", "text"], ["旅", "place", 2, FIRST]]


def test_a_workbook_gives_its_sheet_of_captions():
    assert starts_and_texts(workbook([["表紙"]], LABEL_SHEET, CAPTION_SHEET), "a.xlsx") == [(2, FIRST), (6, SECOND)]


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [([CAPTION_SHEET] * 2, "several tables"), ([LABEL_SHEET], "not captions"), ([], "not captions")],
)
def test_other_workbooks_are_refused(sheets, cause):
    with pytest.raises(Refusal, match=cause):
        read_captions(workbook(*sheets), "a.xlsx")


def test_video_name():
    assert (video_name("旅 1.5.MKV"), video_name("旅.srt")) == ("旅 1.5", None)
