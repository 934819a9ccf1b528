"""Understands what a user typed: names with their other spellings, areas and sorts of place."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tantivy import Query

from orchestration.archive.aliases import other_names
from orchestration.archive.search.fields import SCHEMA, all_of, any_of, run_of, term
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import hidden, in_areas, named
from teikei.addresses import UNITS, split_address
from teikei.places.records import Area
from teikei.places.typed import find_areas, find_place_type, is_whole_type
from teikei.search_terms import is_short, pair_runs, word_runs
from teikei.spelling import Phrase, fold, plain

Span = tuple[int, int]
_SNIPPET_BEFORE, _SNIPPET = 20, 60  # characters
_JOINT = re.compile("にある|の")
_HIRAGANA = re.compile("[ぁ-ゖー]{2,}")
_SHOP = re.compile("(.{2,}?)(?:屋さん|屋|店)")
_MOST_READ_ALIKE = 3
_LEAST_SHARE = 0.1  # of the commonest spelling's passages, for another to count


class Word(NamedTuple):
    phrases: list[Phrase]  # as it was typed, then what else it stands for
    areas: list[Area]
    place_type: str | None

    def __str__(self) -> str:
        if self.areas:
            return f"in {' or '.join(map(str, self.areas))}"
        return f"of type {self.place_type}" if self.place_type else " or ".join(one.text for one in self.phrases)

    def as_place(self) -> Query | None:
        if self.areas:
            return in_areas(self.areas)
        return term("place_type", self.place_type) if self.place_type else None

    def in_name(self) -> Query:
        return _holding("name", self.phrases)

    def anywhere(self) -> Query:
        return any_of([self.in_name(), _holding("text", self.phrases)])


class Request:
    def __init__(self, index: Index, text: str) -> None:
        self.whole = _word(index, text)
        typed = [word for word in text.split() if fold(word)]
        self._spaced = len(typed) > 1
        parts = [part for word in typed for part in _halves(word)] if not self.whole.areas else []
        self.words = [_word(index, part) for part in parts] if len(parts) > 1 else []

    def understood(self) -> str | None:
        """None if it is taken as it was typed, and no more."""
        words = self.words or [self.whole]
        if not self.words and self.whole.as_place():
            return f"{' or '.join(one.text for one in self.whole.phrases)}, or any place {self.whole}"
        return ", ".join(map(str, words)) if any(word.as_place() or word.phrases[1:] for word in words) else None

    def steps(self) -> list[tuple[str, Query]]:
        """The ways to match, best first, each with its name for a hit's `match`."""
        whole, words = self.whole, self.words or [self.whole]
        steps = [*self.name_steps()]
        if any(word.as_place() for word in words):
            steps.append(("place", all_of(*(word.as_place() or word.in_name() for word in words))))
            if not all(word.as_place() for word in words):
                steps.append(("place", all_of(*(word.as_place() or word.anywhere() for word in words))))
        steps.append(("text", _holding("text", whole.phrases)))
        if self.words:
            steps.append(("words", all_of(*map(self._loosely, self.words))))
        return steps

    def name_steps(self) -> list[tuple[str, Query]]:
        addresses = [split_address(phrase.key) for phrase in self.whole.phrases]
        units = [(prefecture, rest + unit) for prefecture, rest in addresses if rest[1:] for unit in UNITS]
        return [("name", named(addresses)), ("name", named(units)), ("part of name", self.whole.in_name())]

    def in_captions(self) -> Query:
        """The programmes that may have a sentence in which `find` finds it."""
        choices = [[self.whole], self.words] if self._spaced else [[self.whole]]
        return any_of(all_of(*(any_of(map(said, word.phrases)) for word in words)) for words in choices if words)

    def pattern(self) -> str:
        """For RE2. It matches every text in which `find` finds it, and a few more."""
        words = [self.whole, *self.words[: self._spaced]]
        return "|".join(phrase.pattern for word in words for phrase in word.phrases)

    def find(self, text: str) -> Span | None:
        """The phrase, or else the first of the words if the text has them all."""
        if (span := _find(self.whole, text)) or not self._spaced:
            return span
        spans = [span for word in self.words if (span := _find(word, text))]
        return min(spans) if spans and len(spans) == len(self.words) else None

    def spans(self, text: str) -> list[Span]:
        """Wherever the text has the phrase or one of its words, in order. None overlaps another."""
        found = (span for word in (self.whole, *self.words) for one in word.phrases for span in one.spans(text))
        spans = list[Span]()
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end))
        return spans

    def _loosely(self, word: Word) -> Query:
        """In 京都の寺, a passage that only mentions 京都 will do if it is not known to be elsewhere."""
        if (place := word.as_place()) is None:
            return word.anywhere()
        known = [] if self._spaced else [term("flag", "located" if word.areas else "typed")]
        return any_of([place, all_of(word.anywhere(), but=known)])


def said(phrase: Phrase) -> Query:
    """By pairs of letters alone, so 京都 is in 東京都."""
    if runs := pair_runs(phrase):
        return any_of(run_of("text_pairs", run) for run in runs)
    letter = phrase.key.strip("ーッ")[:1]
    return Query.regex_query(SCHEMA, "text_pairs", f"[{letter}ヶ].") if letter else Query.all_query()


def snippet(text: str, place: int) -> str:
    first = max(min(place - _SNIPPET_BEFORE, len(text) - _SNIPPET), 0)
    end = first + _SNIPPET
    return ("…" if first else "") + text[first:end] + ("…" if end < len(text) else "")


def with_aliases(index: Index, text: str) -> list[Phrase]:
    return _distinct([text, *other_names(index.aliases, Phrase(text).key)])


def _word(index: Index, text: str) -> Word:
    phrases = with_aliases(index, text)
    typed = phrases[0].text
    others = _read_as(index, typed) if _HIRAGANA.fullmatch(typed) else []
    # 名古屋 and 鈴木商店 are names.
    if (shop := _SHOP.fullmatch(typed)) and not find_areas(typed):
        others += [f"{shop[1]}屋", f"{shop[1]}店"]
    place_type = find_place_type(typed) if is_whole_type(typed) else None
    phrases = _distinct([text, *(phrase.text for phrase in phrases[1:]), *others])
    return Word(phrases, [] if place_type else find_areas(typed), place_type)


def _halves(word: str) -> Sequence[str]:
    """京都の寺 is two things, and 江の島 is one."""
    cuts = [(word[: joint.start()], word[joint.end() :]) for joint in _JOINT.finditer(word)]
    cuts = [cut for cut in cuts if all(map(fold, cut))]
    if area := next((cut for cut in cuts if find_areas(cut[0])), None):
        return [area[0], *_halves(area[1])]
    return next((cut for cut in cuts if is_whole_type(cut[1])), [word])


def _read_as(index: Index, kana: str) -> list[str]:
    """The commonest spellings, among the names in the index, that are read so."""
    found = index.terms("reading", all_of(but=hidden(index)), f"{plain(kana)}=")[:_MOST_READ_ALIKE]
    return [entry.partition("=")[2] for entry, count in found if count >= _LEAST_SHARE * found[0][1]]


def _distinct(texts: Iterable[str]) -> list[Phrase]:
    phrases: dict[str, Phrase] = {}
    for phrase in map(Phrase, texts):
        phrases.setdefault(phrase.key, phrase)
    return list(phrases.values())


def _holding(field: str, phrases: Sequence[Phrase]) -> Query:
    return any_of(
        run_of(f"{field}_words" if is_short(phrase) else f"{field}_pairs", run)
        for phrase in phrases
        for run in (word_runs if is_short(phrase) else pair_runs)(phrase)
    )


def _find(word: Word, text: str) -> Span | None:
    return next((span for phrase in word.phrases if (span := phrase.find(text))), None)
