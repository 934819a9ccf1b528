"""YouTube's timed text. json3 and srv3 spell the same events; srv1 and srv2 are older and plainer."""

import html
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from teikei.captions.cues import Cues
from teikei.captions.words import Word, add_words, until_next
from teikei.timecodes import BadTime, parse_time

# Automatic captions give a word no end. This is slow speech, with a breath after it.
_SECONDS_A_CHARACTER, _BREATH_SECONDS = 0.25, 0.4


class Segment(NamedTuple):
    offset: float  # seconds into its event
    text: str


class Event(NamedTuple):
    start: float
    end: float
    segments: list[Segment]

    @classmethod
    def of(cls, milliseconds: object, duration: object, segments: list[Segment]) -> "Event":
        start = from_milliseconds(milliseconds)
        return cls(start, inf if duration is None else round(start + from_milliseconds(duration), 3), segments)


def is_ruby_pen(role: object) -> bool:
    """1 is the base, 2 the brackets for players that show no ruby, and 4 and 5 the reading above and below."""
    return str(role) in ("2", "4", "5")


def read_events(events: list[Event]) -> Cues:
    cues = Cues("youtube")
    events = [event for event in events if any(segment.text.strip() for segment in event.segments)]
    if 2 * sum(any(segment.offset for segment in event.segments) for event in events) > len(events):
        # Automatic captions: a line ends where the window does, and stays up beside the next.
        add_words(cues, until_next([word for event in events for word in _words(event)]))
    else:
        for event in events:
            cues.add(event.start, event.end, "".join(segment.text for segment in event.segments))
    return cues


def read_timed_text(root: Element) -> Cues:
    ruby_pens = {pen.get("id", "") for pen in root.iter("pen") if is_ruby_pen(pen.get("rb"))}
    events, broken = [], []
    for element in (*root.iter("p"), *root.iter("text")):
        try:
            events.append(_event(element, ruby_pens))
        except BadTime as error:
            broken.append(f"because {error}")
    cues = read_events(events)
    cues.warn_broken(broken)
    return cues


def _event(element: Element, ruby_pens: set[str]) -> Event:
    # srv1 and srv2 escape their text twice.
    segments = [Segment(0, html.unescape(element.text or ""))]
    for child in element:
        if child.get("p") not in ruby_pens:
            text = "\n" if child.tag == "br" else "".join(child.itertext())
            segments.append(Segment(from_milliseconds(child.get("t", 0)), text))
        segments.append(Segment(segments[-1].offset, child.tail or ""))
    if "start" not in element.attrib:
        return Event.of(element.get("t", 0), element.get("d"), segments)
    start, duration = parse_time(element.attrib["start"]), element.get("dur")
    return Event(start, round(start + parse_time(duration), 3) if duration else inf, segments)


def _words(event: Event) -> list[Word]:
    words = []
    for offset, text in event.segments:
        if text.strip():
            start = round(event.start + offset, 3)
            end = min(event.end, round(start + _SECONDS_A_CHARACTER * len(text) + _BREATH_SECONDS, 3))
            words.append(Word(start, max(start, end), text.strip()))
    return words


def from_milliseconds(number: object) -> float:
    if not (digits := str(number)).isdecimal() or len(digits) > 10:
        raise BadTime(f"{digits[:40]!r} is not a count of milliseconds")
    return int(digits) / 1000
