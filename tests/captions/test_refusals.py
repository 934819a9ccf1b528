import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teikei.captions import MAX_FILE_BYTES, MAX_SENTENCE_CHARS, Refusal, load, read_captions

ENTITY = '<?xml version="1.0"?><!DOCTYPE tt [<!ENTITY a SYSTEM "a.txt">]><tt><body><p>&a;</p></body></tt>'
REFUSED = [
    ("a.srt", b"", "empty"),
    ("a.srt", "\ufeff \r\n", "empty"),
    ("a.srt", "字幕はありません", "no cues"),
    ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n♬～\n", "no speech"),
    ("a.srt", b"\x00\x00\x00\x18ftypmp42\x00\x01\x02", "unreadable recording"),
    ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not captions"),
    ("a.pdf", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n\x81", "not captions"),
    ("a.docx", b"PK\x03\x04word/document.xml", "not captions"),
    ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "unreadable workbook"),
    (
        "a.json",
        b'{"transcription": [{"timestamps": {"from": 1, "to": 2}, "text": "\xe5\xb2 \x81"}]}',
        "unreadable text",
    ),
    ("a.txt", "あ" * (MAX_SENTENCE_CHARS + 1), "sentence too long"),
    ("README.txt", "このフォルダーの説明です。", "not captions"),
    ("labels.csv", "programme,start,end,kind,name\n旅,0:01,0:04,place,汐見\n", "not captions"),
    ("labels.txt", "programme\tstart\tend\tkind\ttext\n旅\t1\t4\tplace\t汐見です\n", "not captions"),
    ("catalogue.csv", "title,date\n旅,2020-01-01\n", "not captions"),
    ("a.csv", "start,text\n朝,汐見です\n", "unreadable times"),
    ("a.csv", "start,text\n0.354166667,朝です\n0.354224537,船です\n", "unreadable times"),
    ("a.csv", 'start,text\n1,"朝です\n2,船です\n', "broken table"),
    ("a.csv", "start,end,speaker\n0:01,0:04,浜田\n0:05,0:08,岡\n", "broken table"),
    ("package.json", '{"name": "a"}', "not captions"),
    ("a.json", '{"segments": [{"start"', "broken JSON"),
    ("a.json", "[" * 100_000, "nested too deeply"),
    ("a.xml", '<?xml version="1.0"?><project/>', "not captions"),
    ("a.ttml", "<tt><body><p>朝", "broken XML"),
    ("a.ttml", "<tt>" + "<div>" * 200, "nested too deeply"),
    ("a.ttml", ENTITY, "XML entities"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[f"{name} {cause}" for name, _, cause in REFUSED])
def test_refusal_names_the_file_and_the_cause(name, content, cause):
    with pytest.raises(Refusal) as refusal:
        read_captions(content if isinstance(content, bytes) else content.encode(), name)
    assert refusal.value.cause == cause
    assert str(refusal.value).startswith(f"{name}: {cause}: ")
    assert ("UTF-8" in refusal.value.detail) == (cause == "unreadable text")


def test_load_refuses_large_and_missing_files(tmp_path):
    with (tmp_path / "large.srt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for name, cause in [("large.srt", "too large"), ("missing.srt", "cannot be opened")]:
        with pytest.raises(Refusal, match=cause):
            load(tmp_path / name)


def assert_sentences_or_refusal(data, name):
    try:
        transcript = read_captions(data, name)
    except Refusal as refusal:
        assert refusal.cause and refusal.detail
        return
    assert len(transcript.texts) == len(transcript.speakers) == len(transcript.narration) > 0
    for text in [*transcript.texts, *filter(None, transcript.speakers)]:
        assert 0 < len(text) <= MAX_SENTENCE_CHARS
        assert text == text.strip()
        assert not re.search("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufdd0\ufdd1]", text)
    if transcript.starts is not None:
        assert transcript.starts == sorted(transcript.starts)
        assert all(0 <= start <= end < 1e9 for start, end in zip(transcript.starts, transcript.ends, strict=True))


PIECES = [
    *'港あア。！.…（）()[]＜＞<>《》「」➡―♬≫：,\t\r\n\0\x02\ufdd0\ufdd1 {}"9',
    "です",
    "&#13;",
    "\\N",
    "\\ud800",
    "<v 岡>",
    "-->",
    *"［］〔〕“”・―—?",
    "(♪",
    "＞\n\n9\n0:0:9 --> 0:0:9\n＜",
]
CAPTION_TEXT = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=25).map("".join)
SAMPLES = sorted(path for path in Path(__file__).parent.glob("*cases/*") if path.suffix not in (".ts", ".mp4"))
quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@quick
@given(st.binary() | CAPTION_TEXT.map(str.encode), st.sampled_from(["a.srt", "a.txt", "a.csv"]))
def test_any_bytes(data, name):
    assert_sentences_or_refusal(data, name)


@quick
@given(st.lists(CAPTION_TEXT, max_size=5))
def test_any_cues(srt, cues):
    assert_sentences_or_refusal(srt(*cues), "a.srt")


@quick
@given(st.sampled_from(SAMPLES), st.integers(0, 700), st.integers(0, 30), CAPTION_TEXT)
def test_any_damage_to_a_sample(path, place, length, text):
    data = path.read_bytes()
    place %= len(data)
    assert_sentences_or_refusal(data[:place] + text.encode() + data[place + length :], path.name)
