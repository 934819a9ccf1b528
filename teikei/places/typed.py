"""Areas and sorts of place as users type them."""

import unicodedata

from teikei.errors import Invalid, NotFound
from teikei.places.gazetteer import Entry, Level, look_up
from teikei.places.names import meanings
from teikei.places.place_types import is_type_word, named_type
from teikei.places.records import PLACE_TYPES, Area
from teikei.spelling import fold

_LONGEST = 100
_WHOLE_TYPES = {
    fold(word): type_
    for type_, words in {
        "area": "areas town towns city cities 地域 地区 町 街 まち",
        "temple": "temples 寺 お寺 寺院 仏閣 てら おてら",
        "shrine": "shrines 神社 お宮 じんじゃ",
        "castle": "castles 城 お城 城郭 しろ おしろ",
        "site": "sites 史跡 旧跡 しせき",
        "nature": "自然 しぜん",
        "park": "parks 公園 こうえん",
        "museum": "museums 博物館 ミュージアム はくぶつかん",
        "shop": "shops store stores 店 お店 店舗 みせ おみせ",
        "lodging": "lodgings 宿 お宿 宿泊 宿泊施設 やど",
        "transport": "交通",
        "other": "その他",
    }.items()
    for word in (type_, *words.split())
}
_ENGLISH = {"restaurant": "shop", "cafe": "shop", "hotel": "lodging", "inn": "lodging", "garden": "park"}
_ENGLISH |= {"station": "transport", "bridge": "transport", "mountain": "nature", "river": "nature", "church": "temple"}


def find_areas(text: str) -> list[Area]:
    """Every country, prefecture or municipality that the text may mean. A prefecture comes before its capital."""
    text = unicodedata.normalize("NFKC", text).strip()
    if len(text) > _LONGEST:
        return []
    if not (entries := [one for one in look_up(fold(text)) if _is_whole_area(one)]):
        address = meanings(text)
        entries = [one for one in address.entries if address.whole and one.level <= Level.MUNICIPALITY]
    if len(region := [one.area for one in entries if one.level == Level.REGION]) > 2:
        return region  # 東海 is not 東海市
    # 静岡 is the prefecture, and 伊勢 the city and not all of 三重県.
    for level in (Level.COUNTRY, Level.PREFECTURE, Level.MUNICIPALITY, Level.REGION):
        if areas := [one.area for one in entries if _level(one) == level]:
            return areas
    return []


def read_area(text: str) -> Area:
    areas = find_areas(text)
    if not areas:
        raise NotFound(f"{text[:_LONGEST]!r} is no country, prefecture or municipality; write it as フランス or 浜松市")
    if len(areas) > 1:
        raise Invalid(f"{text!r} could be {' or '.join(map(str, areas))}; write one of these")
    return areas[0]


def find_place_type(text: str) -> str | None:
    """Also for a narrower word, such as 和菓子屋 or 滝."""
    key = fold(text[:_LONGEST])
    if known := _WHOLE_TYPES.get(key) or _ENGLISH.get(key.removesuffix("s")):
        return known
    word = unicodedata.normalize("NFKC", text[:_LONGEST]).strip().removesuffix("さん")
    # A name is no sort, though it ends in one.
    return named_type(word) if is_type_word(key) or not meanings(word).whole else None


def is_whole_type(text: str) -> bool:
    """Whether the word means all of its sort, as 寺 does and 和菓子屋 does not."""
    return fold(text) in _WHOLE_TYPES


def read_place_type(text: str) -> str:
    if type_ := find_place_type(text):
        return type_
    raise Invalid(
        f"{text[:_LONGEST]!r} is no sort of place; write one of {', '.join(PLACE_TYPES)}, or a word such as 寺"
    )


def _is_whole_area(entry: Entry) -> bool:
    """A city abroad or a district is not: a passage's fields could not tell whether it lies there."""
    return entry.level <= Level.MUNICIPALITY or entry.level == Level.READING


def _level(entry: Entry) -> Level:
    if entry.level != Level.READING:
        return entry.level
    return (Level.COUNTRY, Level.PREFECTURE, Level.MUNICIPALITY)[entry.area.depth - 1]
