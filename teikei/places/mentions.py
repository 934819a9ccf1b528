"""The places that a programme's sentences name, and how much each naming says of where the programme is."""

import re
from collections import Counter
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from teikei.arrays import Indices
from teikei.outline import Outline
from teikei.parsing import IS_NOUN, IS_NOUN_SUFFIX, Pos
from teikei.places.names import meanings
from teikei.places.records import Area

_IN_NAME = IS_NOUN | IS_NOUN_SUFFIX
_IN_NAME[Pos.NUMERAL] = _IN_NAME[Pos.ADVERBIAL_NOUN] = False
_STARTS_NAME = np.isin(np.arange(len(Pos)), [Pos.PLACE_NAME, Pos.COUNTRY, Pos.PROPER_NOUN, Pos.UNKNOWN_NOUN])
_MAY_START_NAME = np.isin(np.arange(len(Pos)), [Pos.SURNAME, Pos.GIVEN_NAME, Pos.PERSON_NAME, Pos.NOUN])
_ENDS_NAME = np.zeros(0x10000, np.bool_)  # after these, 松本 or 平等 is no person and no common word
_ENDS_NAME[[ord(char) for char in "市町村区県城寺院社宮駅湖峠港"]] = True
_LONGEST = 20  # characters
_MOST_MEANINGS = 8
_CLEAR = 0.9  # a share that nothing nearby could overturn
_RECENT, _IN_VIEW = 4, 8.0  # a meaning in the prefecture of one of the last few mentions is so much likelier

# What follows a name, and the weight that this gives it.
_ROLES = (
    (r"[。 ]*$", 2.0),  # a line that sets the scene
    (
        r"に(?:ある|あり|あっ|位置|建つ|残る|たたず|やって|来|到着|着)|の(?:[東西南北中]|郊外|町|街|市|山あい)|[・ ]",
        1.5,
    ),
    (r"から|へ|まで|より|出身|生まれ|さん|ちゃん|くん|産|風|料理|語|人|と|や|[をに](?:目指|向か|出|去|離|帰|戻)", 0.3),
)
_ROLE = re.compile("|".join(f"({pattern})" for pattern, _ in _ROLES))
_ADDRESS_WEIGHT = 3.0
_OBSCURE = 1.5
_SCENE_CHARS = 24  # a sentence this short that ends in a place is a card or an establishing line
_STEM_WEIGHT = 0.35  # 会津藩士, フランス料理


Shares = tuple[tuple[Area, float], ...]  # they sum to 1, and the largest is first


class Mention(NamedTuple):
    sentence: int
    text: str
    weight: float
    sets_scene: bool  # it is an address, or a line by itself
    areas: Shares


def find_mentions(outline: Outline, programmes: Indices) -> dict[int, list[Mention]]:
    """For each of these programmes, in order. A name runs from a proper noun to the end of its compound."""
    parses, batch = outline.parses, outline.programmes
    mentions: dict[int, list[Mention]] = {programme: [] for programme in programmes.tolist()}
    # A compound is a run of nouns in one sentence.
    inside = _IN_NAME.take(parses.pos)
    joined = np.zeros(len(inside) + 1, np.bool_)
    joined[1:-1] = inside[1:] & inside[:-1]
    joined[parses.sentence_morphemes] = False
    firsts, ends = np.flatnonzero(inside & ~joined[:-1]), np.flatnonzero(inside & ~joined[1:]) + 1
    proper = np.append(np.flatnonzero(_STARTS_NAME.take(parses.pos)), len(inside))
    proper = proper[np.searchsorted(proper, firsts)]
    by_ending = _ENDS_NAME[np.minimum(outline.last_chars[ends - 1], 0xFFFF)] & _MAY_START_NAME[parses.pos[firsts]]
    starts = np.where(by_ending & (ends - firsts > 1), firsts, proper)
    starts, ends = starts[starts < ends], ends[starts < ends]
    sentences = outline.sentence_of[starts]
    owners = batch.programme_of[sentences]
    columns = (owners, sentences, *parses.morpheme_chars[[starts, ends, parses.sentence_morphemes[sentences + 1]]])
    chars = batch.chars(0, len(parses.chars))
    for programme, sentence, start, end, stop in np.array(columns).T[np.isin(owners, programmes)].tolist():
        if end - start <= _LONGEST and (read := _read(text := chars[start:end])):
            role = _ROLE.match(chars, end, stop)
            weight = read[0] * (_ROLES[role.lastindex - 1][1] if role and role.lastindex else 1.0)
            alone = (
                bool(role and role.lastindex == 1) and weight > 1 and bool(outline.lengths[sentence] <= _SCENE_CHARS)
            )
            own = mentions[programme]
            own.append(Mention(sentence, text, weight, read[1] or alone, _in_view_of(own[-_RECENT:], read[2])))
    return mentions


def _in_view_of(earlier: list[Mention], areas: Shares) -> Shares:
    """After 知多半島, 美浜町 is the one in 愛知県."""
    if areas[0][1] > _CLEAR:
        return areas
    recent = {mention.areas[0][0][:2] for mention in earlier if mention.areas[0][1] > 0.6}
    weights = sorted(
        ((share * (_IN_VIEW if area[:2] in recent else 1), area) for area, share in areas), key=itemgetter(0)
    )
    total = sum(weight for weight, _ in weights)
    return tuple((area, weight / total) for weight, area in reversed(weights))


@lru_cache(maxsize=2**15)
def _read(text: str) -> tuple[float, bool, Shares] | None:
    """A name's weight, whether it is an address, and its areas. None if it is unknown or could be anywhere."""
    entries, whole, address = meanings(text)
    entries = tuple(one for one in entries if one.weight * 20 >= entries[0].weight)
    if not entries or len(entries) > _MOST_MEANINGS:
        return None
    total = sum(one.weight for one in entries)
    weight = _ADDRESS_WEIGHT if address else 1.0 if whole else _STEM_WEIGHT
    shares = Counter[Area]()
    for one in entries:
        shares[one.area] += one.weight / total  # type: ignore[assignment]
    # An obscure name more often means something that the gazetteer lacks.
    return weight * total / (total + _OBSCURE), address, tuple(shares.most_common())
