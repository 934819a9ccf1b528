"""Weighs what a name may mean against the areas that its context names. Empty is better than wrong."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from teikei.places.gazetteer import Entry, Level, centre
from teikei.places.names import meanings
from teikei.places.place_types import described_type, named_type
from teikei.places.records import JAPAN, Area, Location

Support = Mapping[tuple[str | None, ...], float]  # by the first one, two or three fields of an area
_JAPANESE = re.compile("[ぁ-ゖ一-鿿]")
# The weight of a name's meaning none of its entries. Many temples and shrines share a name with a famous one.
_UNLISTED = {"temple": 2.0, "shrine": 2.0, "shop": 1.0}
_SCENE_ELSEWHERE = 4.0  # and the more firmly the scene is set in one town, the likelier it is that town's own
_USUALLY_UNLISTED = 0.5
_RARER = 4.0  # with each letter past two, a name is so much less likely to have unlisted namesakes
_UNSUPPORTED = 0.15  # what is left of an entry's weight if the context never names its area
_DOUBT = 0.45  # support for an area that nobody named
_LEAST_SHARES = (0.35, 0.5, 0.5)  # of the context, for a country, a prefecture and a municipality
_ALSO_DISTRICTS = tuple("原谷浜浦海崎森林沢野井泉塚坂橋石岩松杉堀門丘潟沼池宮")


def support(areas: Iterable[tuple[Area, float]]) -> Support:
    """A vote for an area is also one for each that holds it."""
    votes: dict[tuple[str | None, ...], float] = defaultdict(float)
    for area, weight in areas:
        votes[area[:1]] += weight
        if area[1]:
            votes[area[:2]] += weight
            if area[2]:
                votes[area] += weight
    return votes


def decide(name: str, context: Support, descriptions: Iterable[str] = ()) -> Location:
    """`descriptions` are the texts that may say what the place is, the nearest first."""
    entries, whole, address = meanings(name)
    type_, total = named_type(name), _DOUBT + sum(weight for key, weight in context.items() if len(key) == 1)
    weights = [one.weight * _fit(one.area, context, total) for one in entries]
    rival = 0.0 if address else _UNLISTED.get(type_ or "", _USUALLY_UNLISTED)
    if name.endswith(("寺", "神社")):
        rival *= (
            1 + _SCENE_ELSEWHERE * (max((w for key, w in context.items() if len(key) == 3), default=0) / total) ** 2
        )
    if whole and type_ not in _UNLISTED and _JAPANESE.search(name):
        rival /= _RARER ** min(max(len(name) - 2, 0), 2)
    named = support((one.area, weight) for one, weight in zip(entries, weights, strict=True))
    area = _leading(named, sum(weights) + rival)
    if (
        area
        and area.depth == 1
        and area.country == JAPAN
        and entries[0].area.depth > 1
        and entries[0].level != Level.REGION
    ):
        area = None  # namesakes in several prefectures
    if not area:
        area = _setting(context) or (Area(JAPAN) if _sounds_japanese(name, context) else None)
        known = entries[0].place_type if whole and not type_ and sum(weights) > rival / 4 else None
        type_ = type_ or known or described_type(*descriptions)
        return Location.within(area, type_, centre(area), "context") if area else Location(place_type=type_)
    inside = [(weight, entry) for weight, entry in zip(weights, entries, strict=True) if area.holds(entry.area)]
    _, entry = max(inside, key=lambda pair: pair[0])
    if whole and (not type_ or entry.weight >= 2 or name.endswith(_ALSO_DISTRICTS)):
        type_ = entry.place_type
    type_ = type_ or ("area" if address and entry.level < Level.MUNICIPALITY else described_type(*descriptions))
    return _at_entry(entry, area, whole, type_, context, by_name=entry is entries[0] and entry.weight >= 2)


def renamed(found: Location, name: str) -> Location:
    """For a passage that a reviewer has named or added. Where it was found stands for its context."""
    return decide(name, support([(found.area, 1.0)] if found.area else []))


def _at_entry(entry: Entry, area: Area, whole: bool, type_: str | None, context: Support, by_name: bool) -> Location:
    """The context may narrow down an area that only holds the place."""
    point = entry.point if entry.area == area and (whole or entry.level > Level.PREFECTURE) else None
    if not (whole and type_ in ("area", "nature")) and area.depth < 3:
        within = {key: weight for key, weight in context.items() if key[: area.depth] == area[: area.depth]}
        narrower = _setting(within)
        if narrower and narrower.depth > area.depth:
            area, point, by_name = narrower, centre(narrower), False
    return Location.within(area, type_, point, "name" if by_name else "context")


def _fit(area: Area, context: Support, total: float) -> float:
    country, prefecture, municipality = (context.get(area[:depth], 0.0) / total for depth in (1, 2, 3))
    if area.country != JAPAN:
        return _UNSUPPORTED + 4 * country
    return _UNSUPPORTED * (1 + country) + 4 * prefecture + 20 * municipality


def _leading(votes: Support, total: float) -> Area | None:
    """The narrowest area that has most of the total."""
    best = max((key for key, weight in votes.items() if 2 * weight > total), key=len, default=None)
    return Area(*best) if best else None  # type: ignore[arg-type]


def _setting(context: Support) -> Area | None:
    """The leading country, then the leading prefecture of it, and so on, for as long as one leads clearly."""
    best: tuple[str | None, ...] = ()
    for least in _LEAST_SHARES:
        inner = [(weight, key) for key, weight in context.items() if key[:-1] == best]
        if not inner or max(inner)[0] < least * (_DOUBT + sum(weight for weight, _ in inner)):
            break
        best = max(inner)[1]
    return Area(*best) if best else None  # type: ignore[arg-type]


def _sounds_japanese(name: str, context: Support) -> bool:
    abroad = sum(weight for key, weight in context.items() if len(key) == 1 and key[0] != JAPAN)
    return bool(_JAPANESE.search(name)) and abroad <= context.get((JAPAN,), 0.0)
