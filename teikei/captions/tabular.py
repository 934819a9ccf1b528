"""Tables of times and text, with or without a header row."""

import re
from itertools import product

from teikei.captions.cues import Cues
from teikei.captions.refusal import MAX_FILE_BYTES, Refusal, check_size
from teikei.captions.rows import read_rows, timed_row
from teikei.tables import DELIMITERS, MAX_TITLE_ROWS, Row, Table, find_table, split_rows
from teikei.workbooks import read_workbook

_COLUMNS = {
    column: spellings.split()
    for column, spellings in {
        "start": "starttime startsec startms begin in from tcin intc timein "
        "開始 開始時間 開始時刻 開始秒 開始タイムコード 開始tc "
        "提示時間 提示時刻 イン イン点 in点",
        # The start, unless another column is: then this may be a length.
        "time": "timecode tc timestamp 表示時間 表示時刻 時間 時刻 タイム タイムコード",
        "end": "endtime endsec endms stop out to tcout outtc timeout "
        "終了 終了時間 終了時刻 終了秒 終了タイムコード 終了tc 消去時間 消去時刻 アウト アウト点 out点",
        "text": "caption captions closedcaption subtitle subtitles transcript dialogue content sentence "
        "クローズドキャプション キャプション 字幕 字幕文 字幕テキスト 字幕内容 "
        "本文 テキスト 内容 セリフ 台詞 せりふ 発話 発言 発言内容 発話内容 文字起こし",
        # The text, unless another column is.
        "script": "narration japanese ナレーション 原稿 日本語",
        "speaker": "speakername character 話者 話者名 発話者 発言者 話し手",
    }.items()
}
# Labels, catalogues and Teikei's own results are tables too, and are often kept beside the captions.
_OTHER_COLUMNS = {
    "programme": ["program", "番組", "番組名"],
    "kind": ["種類", "種別"],
    "verdict": ["判定"],
    "blurb": [],
    "series": [],
}
NO_COLUMNS = "no columns of times and text; head them start and text, or 開始 and 字幕"
_MARKUP_TO_TEXT = 4
_CLOCK = r"[0-9０-９]{1,3}(?:[:：][0-9０-９]{2}){1,2}(?:[.:;][0-9]{1,3})?"
_TIMED_LINE = re.compile(rf"\[?({_CLOCK})(?: ?(?:-{{1,2}}>?|[～〜]) ?({_CLOCK}))?(?:\]|[ 　])[ 　]*+(.+)")
# Transcripts copied from a video's page put each time on the line above its words.
_TIME_ALONE = re.compile(rf"^({_CLOCK}) *\n(?!{_CLOCK})(.+)", re.M)
_SERIAL_NUMBER = re.compile(rf'^[0-9]{{1,6}}[,\t;](?="?{_CLOCK}(?:,[0-9]+)?"?[,\t;])', re.M)
_HOLDS_TIME = re.compile(rf"{_CLOCK}(?:,[0-9]+)?|[0-9]+\.[0-9]+")


def read_tabular(text: str, name: str) -> Cues | None:
    """None if the text is no table of captions."""
    other = find_table(text[:20_000].rpartition("\n")[0].replace('"', ""), name, _OTHER_COLUMNS)
    if other and len(other.columns) > 1:
        raise Refusal(name, "not captions", "a table of labels, programmes or results; keep it out of the captions")
    table = _find_caption_table(text, name)
    rows = table.rows if table else _headless_rows(text, name)
    # Read without its header, such a table would give the speakers' names as speech.
    if rows and not table and find_table(text, name, {"speaker": _COLUMNS["speaker"]}):
        raise Refusal(name, "broken table", "a column of speakers, but none headed start or none headed text; add it")
    return read_rows(rows, name) if table or rows else None


def read_sheets(data: bytes, name: str) -> Cues:
    """The one sheet of a workbook that is a table of captions."""
    found, refusals = {}, []
    for sheet in read_workbook(data, name, _MARKUP_TO_TEXT * MAX_FILE_BYTES):
        check_size(len(sheet.rows) * max(len(cells) for _, cells in sheet.rows) + sheet.rows[-1][0], name)
        try:
            if (cues := read_tabular(sheet.as_text(), name)) and cues.texts:
                found[sheet.title] = cues
        except Refusal as refusal:
            refusals.append(refusal)
    if len(found) > 1:
        first, second, *_ = found
        detail = f"the sheets {first!r} and {second!r} both hold captions; save each programme as a file of its own"
        raise Refusal(name, "several tables", detail)
    # A sheet of labels may lie beside the captions; a broken sheet of captions must not pass unseen.
    for refused in refusals:
        if not found or refused.cause != "not captions":
            raise refused
    if not found:
        raise Refusal(name, "not captions", NO_COLUMNS)
    return next(iter(found.values()))


def _find_caption_table(text: str, name: str) -> Table | None:
    for start, words in product(("start", "time"), ("text", "script")):
        unused = {"time", "script"} - {start, words}
        columns = {column: spellings for column, spellings in _COLUMNS.items() if column not in unused}
        if table := find_table(text, name, columns, (start, words)):
            for row in table.rows:
                cell = row.cells[words]
                # Text in the last column may hold the delimiter unquoted.
                row.cells["text"] = table.delimiter.join([cell, *row.surplus]) if table.columns[-1] == words else cell
                row.cells["start"] = row.cells[start]
            return table
    return None


def _headless_rows(text: str, name: str) -> list[Row]:
    """Rows of a start, perhaps an end, and the text last, if most lines are such."""
    text = _SERIAL_NUMBER.sub("", _TIME_ALONE.sub(r"\1 \2\n", text))
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    matches = [(number, _TIMED_LINE.fullmatch(line)) for number, line in lines]
    if _mostly([match is not None for _, match in matches]):
        return [timed_row(number, match[1], match[2] or "", match[3]) for number, match in matches if match]
    for delimiter in DELIMITERS:
        firsts = [line.partition(delimiter) for _, line in lines[: 10 * MAX_TITLE_ROWS]]
        if _mostly([bool(rest and _HOLDS_TIME.fullmatch(first.strip('" '))) for first, _, rest in firsts]):
            rows = []
            for number, (start, *cells) in split_rows(text, name, delimiter):
                end = cells.pop(0) if cells and _HOLDS_TIME.fullmatch(cells[0]) else ""
                if any(cells):
                    rows.append(timed_row(number, start, end, " ".join(cells)))
            return rows
    return []


def _mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)
