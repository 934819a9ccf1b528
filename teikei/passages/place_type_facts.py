"""Facts for a user's own kind, which is often one sort of place: a few labels can't teach the words for each sort."""

import numpy as np

from teikei.passages.keys import Keys, spell_name
from teikei.patterns.facts import FactSheet
from teikei.places.deciding import decide
from teikei.places.place_types import described_type
from teikei.places.records import PLACE_TYPES

_TYPES = [*PLACE_TYPES, None]
_LABELS = [*PLACE_TYPES, "不明"]


def add_place_type_facts(sheet: FactSheet, keys: Keys) -> None:
    outline, programmes = sheet.outline, sheet.outline.programmes
    codes = np.zeros((3, sheet.count), np.int64)
    for key, (own, following) in enumerate(zip(keys.sentences, programmes.neighbour(keys.sentences, 1), strict=True)):
        name = spell_name(outline, keys, key)
        texts = [programmes.text(one).replace(name or " ", " ") for one in (own, following) if one >= 0]
        by_name, by_text = decide(name, {}).place_type if name else None, described_type(*texts)
        codes[:, key] = [_TYPES.index(one) for one in (by_name, by_text, by_name or by_text)]
    sheet.family = "form"
    for attribute, row in zip(("名前が示す場所の種類", "文が示す場所の種類", "場所の種類"), codes, strict=True):
        sheet.choice(attribute, row, _LABELS)
    # So that a wrong temple also speaks against towns and castles.
    examples, others = np.nonzero(codes[0, :, None] != np.arange(len(PLACE_TYPES)))
    known = codes[0, examples] < len(PLACE_TYPES)
    sheet.choice("名前が示す場所の種類", others[known], [f"{one}以外" for one in PLACE_TYPES], examples=examples[known])
