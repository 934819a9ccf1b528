"""One HTML file that holds its styles, scripts and data."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from teikei.spelling import fold

REPORT_FORMAT = 2
ASSETS = Path(__file__).parent / "assets"  # the console serves them too
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def page(title: str, summary: Mapping[str, Any], details: Iterable[tuple[int, Mapping[str, Any]]]) -> Iterator[str]:
    """A detail belongs to the programme at that position of the summary, and is parsed only when that is opened."""
    style = (ASSETS / "style.css").read_text("utf-8")
    script = "".join(_modules("report.js", set()))
    # The browser itself then refuses any other script, and any request but a video's.
    policy = f"default-src 'none'; style-src {_pinned(style)}; script-src {_pinned(script)}; media-src * file:"
    yield (
        '<!doctype html>\n<html lang="ja">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n</head>\n<body>\n"
        "<noscript>This report is drawn by a script. Allow JavaScript, or use <code>teikei export</code>.</noscript>\n"
    )
    yield _data("summary", {"format": REPORT_FORMAT, "title": title, "letters": _variant_letters(), **summary})
    for position, detail in details:
        yield _data(f"detail-{position}", detail)
    yield f'<script type="module">{script}</script>\n</body>\n</html>\n'


def _modules(name: str, seen: set[str]) -> Iterator[str]:
    """A module after those that it imports, to be joined into one: a lone file has nowhere to import from.

    So the modules' top-level names must differ.
    """
    if name not in seen:
        seen.add(name)
        source = (ASSETS / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            yield from _modules(imported, seen)
        yield re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)


def _variant_letters() -> dict[str, str]:
    """The kana and kanji that search takes for others, so that the page's own search does too."""
    letters = [*map(chr, range(0x3041, 0xA000)), "𠮷", "﨑"]
    return {letter: plain for letter in letters if len(plain := fold(letter)) == 1 and plain != letter}


def _data(name: str, value: Mapping[str, Any]) -> str:
    """With no < left in it, nothing can end the element or open a comment."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>\n'


def _pinned(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
