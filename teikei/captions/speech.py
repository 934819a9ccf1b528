"""The JSON of speech recognisers: Whisper and its kin, Premiere Pro, Amazon Transcribe and YouTube."""

import codecs
import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from teikei.captions.cues import Cues, reading_time, voiced
from teikei.captions.refusal import Refusal
from teikei.captions.words import Word, add_words, without_token_spaces
from teikei.captions.youtube import Event, Segment, from_milliseconds, is_ruby_pen, read_events
from teikei.timecodes import BadTime, parse_time

_Item = TypeVar("_Item")
_MALFORMED = (BadTime, LookupError, TypeError, ValueError, AttributeError, OverflowError)
# Segments shorter than this on average are words, as with whisper.cpp's --max-len 1.
_WORD_CHARS = 3


def mend_split_characters(data: bytes) -> bytes:
    """whisper.cpp writes each token's bytes, and a token or a segment may end in the middle of a character."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        segments = json.loads(data.decode("utf-8-sig", "surrogateescape"))["transcription"]
        for segment in segments:
            segment.pop("tokens", None)
            segment["text"] = decoder.decode(segment["text"].encode("utf-8", "surrogateescape"))
        decoder.decode(b"", final=True)
        return json.dumps({"transcription": segments}).encode() if segments else data
    except (*_MALFORMED, RecursionError):
        return data  # Something else is wrong, and reading it will say what.


def read_json(text: str, name: str) -> Cues:
    try:
        document = json.loads(text)
    except RecursionError as error:
        raise Refusal(name, "nested too deeply", "a transcript has a few levels; export it again") from error
    except ValueError as error:
        raise Refusal(name, "broken JSON", f"{error}; it may be cut off, so export it again") from error
    broken: list[str] = []
    try:
        cues = _read_document({"segments": document} if isinstance(document, list) else document, broken)
    except _MALFORMED:
        cues = None
    if cues is None or (broken and not cues.texts):
        raise Refusal(name, "not captions", "JSON, but no transcript from Whisper, Premiere Pro, Amazon or YouTube")
    cues.warn_broken(broken)
    return cues


def _read_document(document: dict[str, Any], broken: list[str]) -> Cues | None:
    for key in ("segments", "transcription", "chunks"):
        if key in document:
            return _read_segments(document[key], document.get("speakers"), broken)
    if "results" in document:
        return _read_amazon(document["results"], broken)
    if "wireMagic" in document or any("tStartMs" in event for event in document.get("events", [])):
        pens = document.get("pens", [])
        ruby = {number for number, pen in enumerate(pens) if is_ruby_pen(pen.get("rbRuby"))}
        return read_events(list(_each(document["events"], lambda event: _youtube_event(event, ruby), broken)))
    return None


def _each(items: Any, read: Callable[[Any], _Item], broken: list[str]) -> Iterator[_Item]:
    if not isinstance(items, list):
        raise TypeError
    for number, item in enumerate(items, 1):
        try:
            yield read(item)
        except _MALFORMED:
            broken.append(f"in segment {number}")


def _read_segments(segments: Any, speakers: Any, broken: list[str]) -> Cues:
    cues = Cues("whisper")
    listed = speakers if isinstance(speakers, list) else []
    names = {str(one.get("id")): str(one.get("name") or "") for one in listed if isinstance(one, dict)}
    words = [word for some in _each(segments, _segment_words, broken) for word in some]
    if names:
        words = [word._replace(speaker=names.get(word.speaker, word.speaker)) for word in words]
    if sum(len(word.text) for word in words) < _WORD_CHARS * len(words):
        add_words(cues, words)
    else:
        for word in words:
            # WhisperX leaves a segment that it could not align without spaces, so each is judged by itself.
            text = without_token_spaces([word.text])[0] if " " in word.text else word.text
            cues.add(word.start, word.end, voiced(word.speaker, text))
    return cues


def _segment_words(segment: Any) -> list[Word]:
    """The segment as one word, unless it has only words, as Premiere Pro's has."""
    speaker = str(segment.get("speaker") or "")
    parts = [segment] if "text" in segment else segment["words"]
    return [Word(*_times(part), _text(part["text"]), speaker) for part in parts]


def _times(part: Any) -> tuple[float, float]:
    if "timestamps" in part:
        start, end = part["timestamps"]["from"], part["timestamps"]["to"]
    else:
        start, end = part["timestamp"] if "timestamp" in part else (part["start"], part.get("end"))
    start = _seconds(start)
    if end is not None:
        return start, _seconds(end)
    return start, start + (_seconds(part["duration"]) if "duration" in part else reading_time(_text(part["text"])))


def _read_amazon(results: Any, broken: list[str]) -> Cues:
    # Older jobs name the speakers only in a list of their own.
    turns = (results.get("speaker_labels") or {}).get("segments", [])
    speakers = {item["start_time"]: item["speaker_label"] for turn in turns for item in turn.get("items", [])}
    words: list[Word] = []

    def read(item: Any) -> Word:
        text = _text(item["alternatives"][0]["content"])
        if "start_time" not in item:  # punctuation
            return words[-1]._replace(text=text)
        speaker = item.get("speaker_label") or speakers.get(item["start_time"], "")
        return Word(_seconds(item["start_time"]), _seconds(item["end_time"]), text, str(speaker))

    for word in _each(results["items"], read, broken):
        words.append(word)
    cues = Cues("transcribe")
    add_words(cues, words)
    return cues


def _youtube_event(event: Any, ruby_pens: set[int]) -> Event:
    segments = [
        Segment(from_milliseconds(part.get("tOffsetMs", 0)), _text(part.get("utf8", "")))
        for part in event.get("segs", [])
        if part.get("pPenId") not in ruby_pens
    ]
    return Event.of(event["tStartMs"], event.get("dDurationMs"), segments)


def _seconds(time: object) -> float:
    return round(time, 3) if isinstance(time, float) and 0 <= time < 1e7 else parse_time(str(time))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
