"""Lambda Cap, the format of Japan's subtitling houses: a number, timecodes, text and codes, between tabs."""

import re

from teikei.captions.cues import Cues
from teikei.captions.rows import read_rows, timed_row
from teikei.tables import Row

_TIMECODE = r"(\d\d)(\d\d)(\d\d)(\d\d)"
_SCREEN = re.compile(rf"(?:\d{{1,6}}[A-Za-z]?)?[\t ]*+{_TIMECODE}[/／]{_TIMECODE}(.*)")
# A number with no times adds to the screen before it. Digits that begin a second line stand after tabs.
_NUMBER = re.compile(r"\d{1,6}[A-Za-z]?\t")
_BROKEN_TIMES = re.compile(r"\d{1,6}[A-Za-z]?\t(\w{0,9}[/／]\w{0,9}|\d{2,9})(?:\t|$)", re.A)
_ESCAPED = {"＠＠＠": "@", "＠_＠": "\ue000", "＠＿＠": "\ue000"}
# ＠ルビ上［凪浦｜なぎうら］＠, ＠組［12］＠, ＠斜３［…］＠; they nest.
_READING = re.compile(r"[｜|][^［］｜|]*+(?=］＠)")
_SPAN_EDGE = re.compile(r"＠[^\s＠［］]{1,8}［|］＠")
_SCREEN_CODE = re.compile(
    r"\t＠\S*+|(?:^| )＠(?:[横縦行中両斜太丸角幅寸詰]\S{0,5}|正体|継続|シネマ)！?(?!\S)",
)


def read_lambda_cap(text: str, name: str) -> Cues:
    header, *lines = text.lstrip().split("\n")
    before_frames = ";" if "DF1" in header else ":"
    rows: list[Row] = []
    for number, line in enumerate(lines, 2):
        if screen := _SCREEN.match(line):
            fields = screen.groups()
            start, end = (":".join(time[:3]) + before_frames + time[3] for time in (fields[:4], fields[4:8]))
            rows.append(timed_row(number, start, end, _words(fields[8])))
        elif broken := _BROKEN_TIMES.match(line):
            rows.append(timed_row(number, f"{broken[1]}/", "", ""))
        elif rows and (words := _words(line[label.end() - 1 :] if (label := _NUMBER.match(line)) else line)):
            cells = rows[-1].cells
            if len(cells["text"]) > 200:
                rows.append(timed_row(number, cells["start"], cells["end"], words))
            else:
                cells["text"] += f"\n{words}"
    return read_rows(rows, name, "lambda")


def _words(fields: str) -> str:
    for escaped, stand_in in _ESCAPED.items():
        fields = fields.replace(escaped, stand_in)
    text = _SCREEN_CODE.sub("", _SPAN_EDGE.sub("", _READING.sub("", fields)))
    # An underscore is how a space is typed.
    return text.replace("_", " ").replace("＿", " ").replace("\ue000", "_").strip()
