"""What a name may mean by itself, before any context: 京都市左京区岩倉, イタリア モデナ, 掛川城."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from teikei.places.gazetteer import Entry, Level, look_up
from teikei.places.place_types import named_type
from teikei.spelling import fold

_LONGEST = 24  # characters of a name in the gazetteer
_KATAKANA = re.compile("[ァ-ヺーA-Za-z]{2}")
_BETWEEN = re.compile("(?:[ 　、・=の]|地方|地区|[東西南北中]部|[州省県郡市町村区](?=[ 　、・の]|$)|[州省])*")
_COUNTY = re.compile("[^ 市区]{1,4}郡")
_UNITS = tuple("都道府県市区町村州省")
_AROUND = re.compile("^旧(?=..)|(?<=[城邸寺院所校宮関敷])(?:跡|址|跡地)$|(?<=[城])(?:下|下町|内)$")
# How well the area that a name starts with tells where the thing is. 掛川城 is in 掛川; 伊勢屋 may be anywhere.
_TRUST = {"castle": 1.0, "transport": 0.5, "museum": 0.7, "park": 0.5, "area": 0.7, "temple": 0.03, "shop": 0.02}
_MOST_HINTED = 30.0  # a country's name is no better a hint than a city's: スペイン食堂
_USUAL_TRUST = 0.15
_ELSEWHERE = re.compile(
    "邸|屋敷|家|氏|天皇|上皇|法皇|^[院殿様君守]|さん|先生"
)  # a domain's house in the capital, a person


class Meanings(NamedTuple):
    entries: tuple[Entry, ...] = ()  # the weightiest first
    whole: bool = False  # they are the place itself, and not only an area that its name starts with
    address: bool = False  # the name spells out an area with its unit, or within another


@lru_cache(maxsize=2**15)
def meanings(name: str) -> Meanings:
    """Reads as long an address as it can, each part within the last."""
    for spelling in dict.fromkeys([name, _AROUND.sub("", name)]):
        if entries := _entries(spelling):
            return Meanings(entries, True, _is_address(spelling, entries[0]))
    found: tuple[Entry, ...] = ()
    start, address = 0, False
    while start < len(name):
        county = _COUNTY.match(name, start) if found else None
        if not (step := next(_steps(name, county.end() if county else start, found), None)):
            break
        end, inner = step
        between = _BETWEEN.match(name, end)
        start = between.end() if between else end
        address = (bool(found) and inner[0].weight >= 2) or _is_address(name[:start].rstrip(" ・の"), inner[0])
        found = inner
    rest = name[start:]
    if not found or not rest or address or name[start - 1] == " ":
        return Meanings(found, bool(found) and not rest, address or bool(found and rest))
    trust = 0 if _ELSEWHERE.search(rest) else _TRUST.get(named_type(rest) or "", _USUAL_TRUST)
    return Meanings(tuple(one._replace(weight=min(one.weight, _MOST_HINTED) * trust) for one in found if trust))


def _is_address(text: str, entry: Entry) -> bool:
    return text.endswith(_UNITS) and entry.weight >= 10 and entry.level != Level.REGION and entry.place_type == "area"


def _steps(name: str, start: int, within: tuple[Entry, ...]) -> Iterator[tuple[int, tuple[Entry, ...]]]:
    """Each end of a part that starts here and lies within the earlier parts, the farthest first."""
    for end in range(min(len(name), start + _LONGEST), start + 1, -1):
        if _KATAKANA.match(name, end - 1) or name[end - 1] in " ・":
            continue
        entries = _entries(name[start:end])
        if within:
            entries = tuple(
                one._replace(weight=max(one.weight, outer.weight))
                for one in entries
                if (outer := next((outer for outer in within if outer.area.holds(one.area)), None))
            )
        if entries:
            yield end, entries


@lru_cache(maxsize=2**16)
def _entries(text: str) -> tuple[Entry, ...]:
    return tuple(one for one in look_up(fold(text)) if one.level != Level.READING)
