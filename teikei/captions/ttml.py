"""TTML and its profiles: IMSC, DFXP, iTT, ARIB-TTML. ttconv is not used because it deletes <narration> as a tag.

The tree is flattened into spans of text, each with its times, size and place. Spans join into paragraphs, and the
paragraphs that stand together on the screen into cues.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf
from xml.etree.ElementTree import Element

from teikei.captions.cues import TOUCHING_SECONDS, Cues, voiced
from teikei.captions.screen import Run, find_ruby, lay_out
from teikei.captions.ttml_styles import Place, Style, Styles
from teikei.captions.ttml_times import Clock
from teikei.timecodes import BadTime

_WHITE_SPACE = re.compile(r"[ \t\n]+")
_SPACES = re.compile("[ \t]{2,}")
# Indentation between two Japanese characters is the XML's layout, not a space in the caption.
_INDENT = re.compile(r"(?<=[^\x00-\u2000])\t(?=[^\x00-\u2000])")
_PHRASE_END = re.compile(r"[。｡！？!?\n][」』＞ \t]*\Z")
# Any other value of `ruby` marks a reading: TTML2's roles, or ARIB's id of the word that is read.
_NOT_READING = ("", "none", "base", "baseContainer", "container")
_CONTENT = ("div", "p", "span")
_LONGEST_WORD = 6
# Lines farther apart, as a fraction of the screen, are separate captions.
_NEXT_LINE = 0.25


@dataclass(slots=True)
class _Span:
    """A piece of text, or what an element hands down to the text inside it."""

    begin: float = 0
    end: float = inf
    text: str = ""
    paragraph: Element | None = None
    place: Place = Place()  # noqa: RUF009 - it is immutable
    size: float = 1
    speaker: str = ""
    preserve: bool = False
    hidden: bool = False

    def with_text(self, text: str) -> "_Span":
        """A copy; several times quicker than `dataclasses.replace`."""
        return _Span(
            self.begin, self.end, text, self.paragraph, self.place, self.size, self.speaker, self.preserve, self.hidden
        )


def read_ttml(root: Element) -> Cues:
    cues = Cues("ttml")
    document = _Document(root)
    spans = document.spans
    ruby = find_ruby([Run(span.begin, span.size, span.text) for span in spans])
    paragraphs = _paragraphs([span for index, span in enumerate(spans) if index not in ruby])
    for caption in _captions(sorted(paragraphs, key=lambda span: (span.begin, span.place))):
        first = caption[0]
        pieces = ((span.place.line, span.place.indent, span.text) for span in caption)
        if any(span.place != first.place for span in caption):
            text = lay_out(pieces, 1.2 * max(span.size for span in caption) / document.styles.aspect)
        else:
            text = "\n".join(span.text for span in caption)
        cues.add(first.begin, max(span.end for span in caption), text)
    cues.warn_broken(document.broken)
    if document.unseen:
        cues.warnings.append(f"text that is never shown left out: {document.unseen} pieces")
    return cues


class _Document:
    def __init__(self, root: Element) -> None:
        self.spans: list[_Span] = []
        self.broken: list[str] = []
        self.unseen = 0
        self.styles = Styles(root)
        self._clock = Clock(root)
        self._regions = {region.get("id", ""): (region, self.styles.of(region)) for region in root.iter("region")}
        self._agents = {agent.get("id"): agent.findtext("name", "") for agent in root.iter("agent")}
        for body in root.findall("body"):
            self._walk(body, 0, _Span(size=self.styles.initial_size, preserve=root.get("space") == "preserve"))

    def _walk(self, element: Element, origin: float, outer: _Span) -> float:
        """Add the element's text, and return when it ends. Its times count from `origin`."""
        style = self.styles.of(element)
        if style.get("ruby", "") not in _NOT_READING:
            return origin
        try:
            begin, end = self._interval(element, origin)
            inner = self._inherit(element, style, outer, begin, end)
        except BadTime as error:
            self.broken.append(f"because {error}")
            return origin
        in_sequence = element.get("timeContainer") == "seq"
        # In a sequence, bare text has no time of its own; in a ruby container it is only indentation.
        has_text = element.tag in ("p", "span") and not in_sequence
        indented = style.get("ruby", "").lower().endswith("container")
        latest = begin
        for child in (None, *element):
            if child is not None and child.tag == "br":
                self._add("\n", replace(inner, preserve=True))
            elif child is not None and child.tag in _CONTENT:
                latest = max(latest, self._walk(child, latest if in_sequence else begin, inner))
            text = (element.text if child is None else child.tail) or ""
            if text.strip() and element.tag in ("p", "span"):
                self._add(text, inner if has_text else replace(inner, hidden=True))
                latest = inf if has_text else latest
            elif text and has_text and not indented:
                self._add(text, inner)
        return latest if end == inf else end

    def _interval(self, element: Element, origin: float) -> tuple[float, float]:
        begin = origin + self._clock.seconds(element.get("begin", "0s"))
        end = origin + self._clock.seconds(element.get("end", "indefinite"))
        return begin, min(end, begin + self._clock.seconds(element.get("dur", "indefinite")))

    def _inherit(self, element: Element, style: Style, outer: _Span, begin: float, end: float) -> _Span:
        inner = outer.with_text("")
        region, region_style = self._regions.get(element.get("region", "-"), (None, {}))
        if region is not None:
            inner.size = self.styles.font_size(region_style, inner.size)
            self._narrow(inner, *self._interval(region, 0))
            self._apply_display(inner, region, region_style, 0)
        if region is not None or "origin" in style:
            inner.place = self.styles.place(region_style | style)
        if element.tag == "p" and end < begin < inner.end:
            inner.begin, inner.end = begin, end  # A slip of the hand: the words were still said.
        else:
            self._narrow(inner, begin, end)
        self._apply_display(inner, element, style, begin)
        inner.size = self.styles.font_size(style, inner.size)
        if element.tag == "p":
            inner.paragraph = element
        if agents := element.get("agent", "").split():
            inner.speaker = "・".join(filter(None, map(self._agents.get, agents)))
        if "space" in element.attrib:
            inner.preserve = element.get("space") == "preserve"
        return inner

    def _apply_display(self, span: _Span, element: Element, style: Style, begin: float) -> None:
        if style.get("display") == "none":
            shown = (change for change in element.findall("set") if change.get("display", "none") != "none")
            self._narrow(span, *next((self._interval(change, begin) for change in shown), (inf, inf)))

    @staticmethod
    def _narrow(span: _Span, begin: float, end: float) -> None:
        if begin > span.begin or end < span.end:
            span.begin, span.end = max(span.begin, begin), min(span.end, end)
            span.hidden = span.hidden or span.begin >= span.end

    def _add(self, text: str, span: _Span) -> None:
        if span.hidden:
            self.unseen += not text.isspace()
            return
        # A tab stands for white space that held a line break.
        if not span.preserve:
            text = _WHITE_SPACE.sub(lambda space: "\t" if "\n" in space[0] else " ", text)
        self.spans.append(span := span.with_text(text))
        span.begin, span.end = round(span.begin, 3), round(span.end, 3)


def _paragraphs(spans: list[_Span]) -> Iterator[_Span]:
    """The text of each paragraph, parted where a phrase has times or a place of its own."""
    for _, group in groupby(spans, lambda span: span.paragraph):
        whole: _Span | None = None
        parts: list[str] = []
        last, speaker = "", ""
        for span in group:
            if span.text.isspace():
                parts.append(span.text)
                last += span.text if "\n" in span.text[:1] and len(last) < 200 else ""
                continue
            if whole is None or _starts_anew(whole, last, speaker, span):
                if whole:
                    yield whole.with_text(_joined(parts))
                whole, parts, speaker = span.with_text(""), [], ""
            whole.begin, whole.end = min(whole.begin, span.begin), max(whole.end, span.end)
            parts.append(span.text if span.speaker == speaker else voiced(span.speaker, span.text))
            last, speaker = span.text, span.speaker
        if whole:
            yield whole.with_text(_joined(parts))


def _starts_anew(whole: _Span, last: str, speaker: str, span: _Span) -> bool:
    """Words that are timed one by one stay together."""
    phrase_ended = _PHRASE_END.search(last[-8:]) is not None
    if span.place != whole.place or (speaker and not span.speaker and phrase_ended):
        return True
    if span.begin == whole.begin:
        return False
    if span.begin >= whole.end:
        return phrase_ended or len(last) > _LONGEST_WORD or span.begin - whole.end > 3 * TOUCHING_SECONDS
    return phrase_ended or span.end <= whole.begin


def _joined(parts: list[str]) -> str:
    text = _SPACES.sub(lambda spaces: "\t" if "\t" in spaces[0] else " ", "".join(parts))
    return _INDENT.sub("", text).strip()


def _captions(paragraphs: list[_Span]) -> Iterator[list[_Span]]:
    """Broadcasters give each line of a caption a paragraph and a region of its own."""
    caption: list[_Span] = []
    for span in paragraphs:
        if caption and not _is_next_line(caption[-1], span):
            yield caption
            caption = []
        caption.append(span)
    if caption:
        yield caption


def _is_next_line(above: _Span, span: _Span) -> bool:
    return (
        (above.begin, above.speaker, above.place.vertical) == (span.begin, span.speaker, span.place.vertical)
        and (above.end == span.end or abs(above.end - span.end) <= TOUCHING_SECONDS)
        and span.place.line - above.place.line <= _NEXT_LINE
    )
