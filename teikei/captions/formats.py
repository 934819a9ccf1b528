"""Tells a file's format by its content, and hands it to that format's reader."""

import re
from pathlib import PurePath

from teikei.captions.cues import Cues
from teikei.captions.decoding import decode
from teikei.captions.recordings import extract_captions, is_recording
from teikei.captions.refusal import Refusal
from teikei.captions.subrip import ARROW_TIMES, SBV_TIMES, read_subrip

_HEAD_CHARS = 20_000
_SUBSTATION = re.compile(r"^(?:\[Script Info\]|\[Events\]|Dialogue: ?(?:Marked=)?[0-9])", re.M | re.I)
_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?tt[\s>]|html|cuepoints|timedtext|transcript>)", re.I)
_JSON = re.compile(r'\{\s*+["}]|\[\s*+[\[{"\]]')
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_PACKAGES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BINARY = "it is binary data of a kind that Teikei does not read; export the captions from its own program as SRT"
_NOTES = re.compile(
    r"(?:^|[\W_])(?:read[ _-]?me|licen[cs]e|copying|changelog)(?![a-z])|^(?:notice|requirements|notes?|memo)\."
    r"|^(?:はじめに|お読みください|説明書?|利用規約|ライセンス|メモ)\.",
    re.I,
)


def read_cues(data: bytes, name: str) -> Cues:
    if is_recording(data):
        data = extract_captions(data, name)
    if not data:
        raise Refusal(name, "empty", "it has no bytes; export it again")
    if data.startswith(_PACKAGES):
        return _read_package(data, name)
    if b'"transcription"' in data[:_HEAD_CHARS]:
        from teikei.captions.speech import mend_split_characters

        data = mend_split_characters(data)
    try:
        text = decode(data, name)
    except Refusal as refusal:
        if refusal.cause == "not text":
            raise Refusal(name, "not captions", _BINARY) from None
        raise
    head = text[:_HEAD_CHARS].lstrip()
    # The rarer readers are imported when they are met, to keep start-up quick.
    if head.startswith("WEBVTT"):
        return read_subrip(text, "vtt")
    if _XML.match(head):
        from teikei.captions.xml_formats import read_xml

        return read_xml(text, name)
    if _JSON.match(head):
        from teikei.captions.speech import read_json

        return read_json(text, name)
    if head.startswith("Lambda字幕"):
        from teikei.captions.lambda_cap import read_lambda_cap

        return read_lambda_cap(text, name)
    if (times := ARROW_TIMES.search("\n" + head)) and not _has_text_beside(times):
        return read_subrip(text, "srt")
    if _SUBSTATION.search(head):
        from teikei.captions.substation import read_substation

        return read_substation(text)
    if SBV_TIMES.search("\n" + head):
        return read_subrip(text, "sbv")
    if _CONTROL.search(head.rstrip("\0")):
        raise Refusal(name, "not captions", _BINARY)
    from teikei.captions.premiere import read_premiere
    from teikei.captions.tabular import NO_COLUMNS, read_tabular

    cues = read_premiere(text, name) or read_tabular(text, name)
    if cues is None and PurePath(name).suffix.lower() in (".csv", ".tsv"):
        raise Refusal(name, "not captions", NO_COLUMNS)
    return cues or _read_plain_text(text, name)


def _read_package(data: bytes, name: str) -> Cues:
    from teikei.captions.tabular import read_sheets
    from teikei.workbooks import is_workbook

    if is_workbook(data) or name.lower().endswith((".xlsx", ".xls", ".ods")):
        return read_sheets(data, name)
    raise Refusal(name, "not captions", "an archive or an office document; unpack it, or save it as text or .xlsx")


def _has_text_beside(times: re.Match[str]) -> bool:
    """A transcript may put the words on the line of its times; cue settings are ASCII."""
    return not times[0].rstrip().isascii()


def _read_plain_text(text: str, name: str) -> Cues:
    """Anything reads as plain text, so only a file whose name allows it is taken as such."""
    path = PurePath(name)
    if path.suffix.lower() not in (".txt", "") or "-->" in text:
        raise Refusal(name, "no cues", "no line of times was found; if it is plain text, name it .txt")
    if _NOTES.search(path.name):
        raise Refusal(name, "not captions", "by its name, notes or a licence; rename it if it is a transcript")
    lines = text.split("\n")
    return Cues("text", lines, [0.0] * len(lines), [0.0] * len(lines), timed=False)
