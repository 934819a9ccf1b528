"""Whether the programmes that place a name agree well enough to speak for those that don't."""

from collections import Counter
from collections.abc import Sequence

from teikei.places.place_types import is_type_word
from teikei.places.records import JAPAN, Area

_LEAST_PROGRAMMES = 2
_LEAST_SHARE = 0.8


def agreed_area(key: str, areas: Sequence[Area]) -> Area | None:
    """For a folded name, from one area a programme: the narrowest on which those that say so much agree."""
    if len(key) < 2 or is_type_word(key):
        return None
    agreed = None
    for depth in (1, 2, 3):
        votes = Counter(area[:depth] for area in areas if area.depth >= depth)
        fields, count = votes.most_common(1)[0] if votes else ((), 0)
        if count < max(_LEAST_PROGRAMMES, _LEAST_SHARE * votes.total()):
            break
        agreed = Area(*fields)  # type: ignore[arg-type]
    return None if agreed == Area(JAPAN) else agreed
