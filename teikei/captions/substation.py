"""ASS and SSA. Broadcast rips give each screen line, and each ruby, an event of its own, in any order."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from math import inf
from statistics import mode

from teikei.captions.clocks import read_clock, read_clocks, read_end
from teikei.captions.cues import Cues, voiced
from teikei.captions.screen import READING, RUBY_SCALE, lay_out

_EVENT_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_DIALOGUE = re.compile(r"\n[ \t]*+(?i:dialogue)[ \t]*+:(.*+)")
_DEFINITION = re.compile(r"\n[ \t]*+(?=[FfSs])((?i:format|style))[ \t]*+:(.*+)")
_OVERRIDES = re.compile(r"\{([^{}\0]*+)(?:\}|(?![^\0]))")
_ANY_OVERRIDES = re.compile(_OVERRIDES.pattern.replace("{(", "{(?:"))
_NUMBER = r"(-?[0-9]{1,6}(?:\.[0-9]{1,9})?)"
_POSITION = re.compile(rf"\\(?:pos|move)\( *{_NUMBER} *, *{_NUMBER}")
_SHAPE = re.compile(r"\\(fscy|fs|p|r(?!nd))((?<=r)[^\\}]*+|[+-]?[0-9]{1,6}(?:\.[0-9]{1,9})?|(?![a-z]))")
_ANIMATION = re.compile(r"\\t\((?:[^()]++|\([^()]*+\))*+\)?")
_STYLE_RESET = re.compile(r"\\r([^\\}]++)")
# The format's last moment, which ffmpeg gives a caption that has no end.
LAST_MOMENT = 35999.99
_RUBY_STYLE = re.compile(r"rub[iy]|furigana|ルビ|ふりがな", re.I)
_KANJI = re.compile("[一-鿿]")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
# Editors fill the name field with these.
_NO_NAME = re.compile(r"\*?(?:default|ntp|[0-9]*)", re.I)


@dataclass(frozen=True, slots=True)
class _Style:
    size: float = 36
    height: float = 1


def read_substation(text: str) -> Cues:
    cues = Cues("ass")
    text = "\n" + text.replace("\0", "")
    styles, fields = _read_definitions(text)
    starts, ends, style_names, names, texts = _read_events(text, fields, cues)
    left_out = _translation_styles(style_names, texts, cues)
    usual_size = _usual_size(styles, style_names, texts, left_out)
    if open_ended := LAST_MOMENT in ends or inf in ends:
        ends = [inf if end == LAST_MOMENT else end for end in ends]
    left_out |= set(filter(_RUBY_STYLE.search, set(style_names)))
    small = {name for name, style in styles.items() if min(style.height, style.size / usual_size) <= RUBY_SCALE}
    speakers = {name: voiced(name) for name in set(names) if not _NO_NAME.fullmatch(name.strip())}
    body = "\0".join(texts).replace("\\N", "\n").replace("\\n", "\n").replace("\\h", " ")
    texts, lines = body.split("\0"), _ANY_OVERRIDES.sub("", body).split("\0")
    captions: dict[tuple[float, float], list[int]] = {}
    for index, (start, style, name) in enumerate(zip(starts, style_names, names, strict=True)):
        if style in left_out:
            continue
        line = lines[index]
        if style in small or _SHAPE.search(texts[index]):
            line = _without_ruby(texts[index], styles.get(style) or _Style(usual_size), styles, usual_size)
        if line := line.strip():
            lines[index] = speakers[name] + line if name in speakers else line
            captions.setdefault((start, round(ends[index], 0)), []).append(index)
        elif open_ended:
            cues.add(start, inf, "")  # It clears the screen.
    for (start, _), events in captions.items():
        if len(events) == 1:
            cues.add(start, ends[events[0]], lines[events[0]])
        else:
            placed = [(*_position(texts[index]), lines[index]) for index in events]
            cues.add(start, max(map(ends.__getitem__, events)), lay_out(placed, usual_size))
    return cues


def _read_definitions(text: str) -> tuple[dict[str, _Style], list[str]]:
    """The styles, and the order of an event's fields."""
    styles = {}
    event_fields, style_fields = _EVENT_FIELDS, ["name", "fontname", "fontsize"]
    for kind, values in _DEFINITION.findall(text):
        if kind.lower() == "format":
            fields = [field.strip().lower().replace("actor", "name") for field in values.split(",")]
            event_fields, style_fields = (fields, style_fields) if "text" in fields else (event_fields, fields)
        else:
            style = dict(zip(style_fields, map(str.strip, values.split(",")), strict=False))
            size, height = _positive(style.get("fontsize", ""), 36), _positive(style.get("scaley", ""), 100)
            styles[style.get("name", "").lstrip("*")] = _Style(size, height / 100)
    return styles, event_fields


def _read_events(
    text: str, fields: list[str], cues: Cues
) -> tuple[list[float], list[float], list[str], list[str], list[str]]:
    """Columns of start, end, style, name and text."""
    rows = [event.split(",", len(fields) - 1) for event in _DIALOGUE.findall(text)]
    whole = [row for row in rows if len(row) == len(fields)]
    columns = dict(zip(fields, zip(*whole, strict=True), strict=False))
    starts, ends, styles, names, texts = (
        list(columns.get(field, [""] * len(whole))) for field in ("start", "end", "style", "name", "text")
    )
    styles = [style.strip(" *") for style in styles]
    if len(whole) == len(rows) and (seconds := read_clocks(starts + ends)):
        return seconds[: len(whole)], seconds[len(whole) :], styles, names, texts
    times = zip(map(read_clock, starts), map(read_end, ends), strict=True)
    timed, kept, broken = Cues("ass"), [], []
    for number, row in enumerate(rows, 1):
        start, end = next(times) if len(row) == len(fields) else (None, None)
        if len(row) == len(fields):
            kept.append(start is not None and end is not None)
        if start is None or end is None:
            broken.append(f"in Dialogue line {number}")
        else:
            timed.add(start, end, "")
    cues.warn_broken(broken)
    styles, names, texts = (list(compress(column, kept)) for column in (styles, names, texts))
    return timed.starts, timed.ends, styles, names, texts


def _positive(number: str, default: float) -> float:
    return (abs(float(number)) if re.fullmatch(_NUMBER, number) else 0) or default


def _translation_styles(styles: list[str], texts: list[str], cues: Cues) -> set[str]:
    """Bilingual files keep each language in a style of its own."""
    lines = Counter(styles)
    common = [style for style, count in lines.items() if count >= 20]
    if len(lines) < 2 or not common:
        return set()
    japanese = Counter(compress(styles, map(_KANA.search, texts)))
    foreign = {style for style in common if japanese[style] < 0.05 * lines[style]}
    foreign = {style for style, text in zip(styles, texts, strict=True) if style in foreign and _KANJI.search(text)}
    if not foreign or japanese.total() < 0.25 * len(texts):
        return set()
    cues.warnings.append(f"lines in another language left out: {sum(lines[style] for style in foreign)}")
    return foreign


def _usual_size(styles: dict[str, _Style], style_names: list[str], texts: list[str], left_out: set[str]) -> float:
    """The size of the style that most kanji are set in."""
    usual = []
    for style, text in zip(style_names, texts, strict=True):
        if (kanji := _KANJI.search(text)) and style not in left_out:
            resets = _STYLE_RESET.findall(text, 0, kanji.start()) if "\\r" in text else None
            usual.append(resets[-1] if resets and resets[-1] in styles else style)
    return styles.get(mode(usual) if usual else "", _Style()).size


def _without_ruby(text: str, own: _Style, styles: dict[str, _Style], usual_size: float) -> str:
    """The event's text without overrides, drawings and ruby."""
    parts = _OVERRIDES.split(text)
    style, drawing = own, False
    size, height = style.size, style.height
    runs = []
    for overrides, run in zip(["", *parts[1::2]], parts[::2], strict=True):
        animations = "".join(_ANIMATION.findall(overrides)) if "\\t" in overrides else ""
        for tag, value in _SHAPE.findall(_ANIMATION.sub("", overrides) if animations else overrides):
            if tag == "p":
                drawing = float(value or 0) > 0
            elif tag == "r":
                style = styles.get(value.strip(), own)
                size, height = style.size, style.height
            elif tag == "fscy":
                height = float(value) / 100 if value else style.height
            elif value.startswith(("+", "-")):
                size *= 1 + float(value) / 10  # a step is a tenth
            else:
                size = float(value or 0) or style.size
        if "\\fs" in animations:
            size, height = usual_size, 1  # Ruby neither grows nor shrinks.
        if height <= RUBY_SCALE:
            ruby = not _KANJI.search(run)
        else:
            ruby = size <= RUBY_SCALE * usual_size and READING.fullmatch(run) is not None
        if not (drawing or ruby):
            runs.append(run)
    return "".join(runs)


def _position(text: str) -> tuple[float, float]:
    """Down, then across."""
    position = _POSITION.search(text)
    return (float(position[2]), float(position[1])) if position else (0, 0)
