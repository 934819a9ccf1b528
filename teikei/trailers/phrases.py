"""Dependency phrases: a bunsetsu with all that depends on it."""

from teikei.outline import Outline


def phrase_start(outline: Outline, bunsetsu: int) -> int:
    """The first bunsetsu of the phrase. Dependencies don't cross, so a phrase has no gaps."""
    heads, first = outline.parses.heads, bunsetsu
    while first and 0 <= heads[first - 1] <= bunsetsu:
        first -= 1
    return first


def spell_bunsetsu(outline: Outline, first: int, end: int) -> str:
    bounds = outline.parses.bunsetsu_morphemes
    return outline.programmes.morphemes(bounds[first], bounds[end])
