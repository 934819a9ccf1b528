"""Adds the columns of LOCATION to passages, from each one's name and its own programme alone."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

import numpy as np
import pyarrow as pa

from teikei.outline import Outline
from teikei.places.deciding import decide, support
from teikei.places.mentions import Mention, find_mentions
from teikei.places.place_types import is_type_word
from teikei.places.records import LOCATION, Area, Location, location_table

_BEFORE, _AFTER = 60, 20  # sentences
_HALF_LIFE = 5.0  # sentences, after which a mention counts half
_SCENE_HALF_LIFE = 12.0  # an address sets the scene for a whole item
_LATER = 0.5  # what follows a passage says less of it than what leads up to it
_SAME_SENTENCE = 2.5
_WHOLE_PROGRAMME = 0.7  # the weight of all of a programme's mentions together


def with_locations(outline: Outline, passages: pa.Table) -> pa.Table:
    """`passages` are of this batch, with the columns of PASSAGES. Only those of the kind `place` get values."""
    names = ("kind", "programme", "name", "first_sentence", "last_sentence", "text", "key_start")
    is_place = "place" in passages["kind"].unique().to_pylist()
    rows = zip(*(passages[name].to_pylist() for name in names), strict=True)
    located = location_table(_locate(outline, list(rows)) if is_place else [Location()] * len(passages))
    for field, column in zip(LOCATION, located.columns, strict=True):
        passages = passages.append_column(field, column)
    return passages


def _locate(outline: Outline, rows: Sequence[tuple[str, str, str, int, int, str, int]]) -> list[Location]:
    numbers = {programme: number for number, programme in enumerate(outline.programmes.ids)}
    mentions = find_mentions(outline, np.array([numbers[one] for one in {row[1] for row in rows}]))
    settings = {programme: _setting(own) for programme, own in mentions.items()}
    # A programme that comes back to a name means the same place, so those passages pool what they know.
    groups = [(row[1], row[2], 0 if row[2] and not is_type_word(row[2]) else at + 1) for at, row in enumerate(rows)]
    members = defaultdict(list)
    for group, row in zip(groups, rows, strict=True):
        if row[0] == "place":
            members[group].append(row)
    located = {}
    for group, own in members.items():
        number, name = numbers[group[0]], group[1]
        votes = [(area, weight) for text, area, weight in settings[number] if text != name]
        before = int(outline.programmes.offsets[number]) - 1
        for _, _, _, first, last, _, _ in own:
            votes += _named_near(mentions[number], name, before + first, before + last)
        beside = " ".join(text[max(at - 12, 0) : at] + " " + text[at + len(name) :][:20] for *_, text, at in own)
        texts = " ".join(text.replace(name, " ") if name else text for *_, text, _ in own)
        located[group] = decide(name, support(votes), (beside, texts))
    return [located[group] if row[0] == "place" else Location() for group, row in zip(groups, rows, strict=True)]


def _setting(mentions: Sequence[Mention]) -> list[tuple[str, Area, float]]:
    """Where the programme as a whole is: its main areas, each with the names that vote for it."""
    weights: dict[Area, dict[str, float]] = defaultdict(dict)
    for _, text, weight, _, areas in mentions:
        for area, share in areas:
            weights[area][text] = weights[area].get(text, 0.0) + weight * share
    total = 1 + sum(mention.weight for mention in mentions)
    main = [(area, own) for area, own in weights.items() if sum(own.values()) * 20 > total]
    return [(text, area, _WHOLE_PROGRAMME * weight / total) for area, own in main for text, weight in own.items()]


def _named_near(mentions: Sequence[Mention], name: str, first: int, last: int) -> list[tuple[Area, float]]:
    """The areas that are named near these sentences, other than by the name itself."""
    start, end = (bisect_left(mentions, edge, key=itemgetter(0)) for edge in (first - _BEFORE, last + _AFTER))
    near = []
    for sentence, text, weight, sets_scene, areas in mentions[start:end]:
        if text == name or (first <= sentence <= last and text in name):
            continue
        distance = max(first - sentence, sentence - last, 0)
        weight *= 0.5 ** (distance / (_SCENE_HALF_LIFE if sets_scene else _HALF_LIFE))
        weight *= _SAME_SENTENCE if sentence == first else 1.0 if sentence <= last else _LATER
        if weight > 0.01:
            near.append((weight, areas))
    return [(area, weight * share) for weight, areas in near for area, share in areas]
