"""Parses XML within the limits, and hands it to the reader that its root element calls for."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from teikei.captions.cuepoints import read_cuepoints
from teikei.captions.cues import Cues
from teikei.captions.refusal import MAX_NESTING, Refusal
from teikei.captions.ttml import read_ttml
from teikei.captions.youtube import read_timed_text

_READERS: dict[str, Callable[[Element], Cues]] = {
    "tt": read_ttml,
    "cuepoints": read_cuepoints,
    "timedtext": read_timed_text,
    "transcript": read_timed_text,
}
# A stream carries TTML as one small document after another.
_NEXT_DOCUMENT = re.compile(r"(?<=[/:]tt>)\s*+(?=<(?:\?xml|(?:\w+:)?tt\s))")


def read_xml(text: str, name: str) -> Cues:
    # Entities can only be declared with these words, so none is ever fetched or expanded.
    if "<!ENTITY" in text or "<!ATTLIST" in text:
        raise Refusal(name, "XML entities", "its DOCTYPE has declarations, which are never expanded; remove them")
    roots = (_parse(document, name) for document in _NEXT_DOCUMENT.split(text))
    cues, *others = (_READERS[root.tag](root) for root in roots)
    for other in others:
        for cue in zip(other.starts, other.ends, other.texts, strict=True):
            cues.add(*cue)
        cues.warnings = cues.warnings or other.warnings
    return cues


def _parse(text: str, name: str) -> Element:
    parser = XMLParser(target=_Builder(name))
    try:
        parser.feed(text.lstrip())
        root: Element = parser.close()
    except (ParseError, ValueError) as error:
        raise Refusal(name, "broken XML", f"{error}; it may be cut off, so export it again") from error
    return root


class _Builder(TreeBuilder):
    """Builds the tree without namespaces, which differ between TTML's drafts, and keeps the limits."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Refusal(self._name, "nested too deeply", f"over {MAX_NESTING} levels of elements; export it again")
        if self._depth == 1 and _local(tag) not in _READERS:
            raise Refusal(self._name, "not captions", "XML of another kind; export the captions as TTML or SRT")
        return super().start(_known(tag), {_local(key): value for key, value in attributes.items()})

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(_known(tag))


def _known(tag: str) -> str:
    """Another vocabulary's `p` or `span` holds no caption."""
    namespace, _, name = tag.rpartition("}")
    foreign = name in ("div", "p", "span") and namespace and not namespace.startswith("{http://www.w3.org/")
    return "foreign" if foreign else name


def _local(name: str) -> str:
    return name.rpartition("}")[2]
