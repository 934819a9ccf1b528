"""Which programmes and passages a search, a list of names or a review looks at."""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tantivy import Query

from orchestration.archive.aliases import other_names
from orchestration.archive.search.fields import (
    NO_PREFECTURE,
    Entry,
    Part,
    all_of,
    among,
    any_of,
    between,
    day_number,
    showing,
    term,
    within,
)
from orchestration.archive.search_index import Index, OnIndexing, open_index
from teikei.errors import Invalid, NotFound
from teikei.labels import name_key, read_kind
from teikei.places.records import Area
from teikei.places.typed import find_areas, read_area, read_place_type
from teikei.spelling import fold
from workers.store import Store

CHAPTER, MENTION, SCENE = "chapter", "mention", "scene"  # the kinds of hit that are no passages
_DATE = re.compile(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?|(\d\d)(\d\d))?[年月日]?")
_LAST_DAY = 99999999


@dataclass(frozen=True)
class Filters:
    """A hit passes all that are set, and any one of a filter's several values."""

    kinds: Sequence[str] = ()
    series: Sequence[str] = ()  # whole titles, or else parts of them
    since: str | None = None  # a year, a month or a day
    until: str | None = None
    min_score: float | None = None  # by default, each model's own
    genre: str | None = None
    repeats: bool = False  # keep every occurrence of what a series repeats
    areas: Sequence[str] = ()  # as users type them, as are the next
    place_types: Sequence[str] = ()
    box: tuple[float, float, float, float] | None = None  # the south, west, north and east edges, in degrees
    programmes: Sequence[str] = ()  # whole ids. All their passages are given, whatever other programmes have
    names: Sequence[str] = ()  # whole ones, in any spelling or by an alias
    speaker: str | None = None  # the hits are then scenes
    mentions: bool = False  # sentences follow the passages and chapters

    @property
    def choose_programmes(self) -> bool:
        return bool(self.series or self.since or self.until or self.genre or self.programmes)

    @property
    def choose_places(self) -> bool:
        return bool(self.areas or self.place_types or self.box)

    @property
    def need_search(self) -> bool:
        """Whether they ask for what only a search can tell."""
        return bool(self.choose_places or self.names or self.speaker or self.mentions)

    def open_index(self, store: Store, on_indexing: OnIndexing | None = None) -> Index:
        """The smallest part that holds all that passes."""
        least = self.min_score
        below = least is not None and any(least < one.threshold for one in store.manifest().results.values())
        return open_index(store, Part.ALL_SCORES if below else Part.PASSAGES, on_indexing)

    def of_programmes(self, index: Index) -> list[Query]:
        """What a programme must match, as must its passages."""
        wanted = [among("programme", self.programmes)] if self.programmes else []
        if self.series:
            wanted.append(among("series", self._titles(index)))
        if self.genre:
            require_genres([one for one, _ in index.terms("programme", term("flag", "no genre"))])
            wanted.append(term("genre", self.genre))
        if self.since or self.until:
            wanted.append(between("day", *self._days()))
            if not index.terms("year", term("entry", Entry.PROGRAMME)):
                raise NotFound("No programme has a date. Give them dates with `teikei catalogue`.")
        return wanted

    def chosen_programmes(self, index: Index) -> list[str]:
        wanted = all_of(term("entry", Entry.PROGRAMME), *self.of_programmes(index))
        return sorted(programme for programme, _ in index.terms("programme", wanted))

    def occurrences(self, index: Index, chapters: bool = False) -> Query:
        """The passages, with all that a series repeats, but each from the first version that the filters keep."""
        extracted = index.manifest.latest_results.keys() - {"trailer"}
        if not extracted and not (chapters and (self.mentions or index.count(term("entry", Entry.CHAPTER)))):
            raise NotFound("No passages are stored yet. Run `teikei extract`.")
        wanted = self.of_programmes(index)
        if kinds := [read_kind(kind) for kind in self.kinds]:
            known = extracted | ({CHAPTER, MENTION} if chapters else set())
            if unknown := set(kinds) - known:
                raise NotFound(f"No {min(unknown)!r} was extracted. The kinds are {', '.join(sorted(known))}.")
            wanted.append(any_of(term("kind", kind) for kind in kinds))
        if self.min_score is not None:
            wanted.append(within("score", self.min_score, 1))
        if self.areas:
            wanted.append(in_areas(self.read_areas()))
        if self.box:
            south, west, north, east = self.box
            wanted += [within("latitude", south, north), within("longitude", west, east)]
        if self.names:
            spellings = [one for name in self.names for one in (name, *other_names(index.aliases, fold(name)))]
            wanted.append(named(map(name_key, spellings)))
        if self.place_types:
            wanted.append(any_of(term("place_type", read_place_type(text)) for text in self.place_types))
        entries = [Entry.PASSAGE, Entry.CHAPTER] if chapters else [Entry.PASSAGE]
        wanted.append(any_of(term("entry", entry) for entry in entries))
        return all_of(*wanted, but=[*hidden(index), *self._told_earlier(index)])

    def read_areas(self) -> list[Area]:
        """A region, such as 九州, is all its prefectures. Towns of one name are refused."""
        areas = []
        for text in self.areas:
            found = find_areas(text)
            areas += found if found and not any(area.municipality for area in found) else [read_area(text)]
        return areas

    def _told_earlier(self, index: Index) -> list[Query]:
        if not self.choose_programmes:
            return [term("flag", "later version")]
        first, last = self._days()
        kept = (
            between("earlier", showing(title, self.genre, first), showing(title, self.genre, last))
            for title in (self._titles(index) if self.series else [None])
        )
        return [] if self.programmes else [all_of(term("flag", "later version"), any_of(kept))]

    def _titles(self, index: Index) -> list[str]:
        return [title for text in self.series for title in series_meant(text, index.series)]

    def _days(self) -> tuple[int, int]:
        """The first and last `day_number`. That of an undated programme is below any limit."""
        first = day_number(_date_prefix(self.since)) if self.since else int(bool(self.until))
        return first, int(_date_prefix(self.until).replace("-", "").ljust(8, "9")) if self.until else _LAST_DAY


def in_areas(areas: Iterable[Area]) -> Query:
    return any_of(term(Area._fields[area.depth - 1], str(area)) for area in areas)


def named(addresses: Iterable[tuple[str, str]]) -> Query:
    """京都府京都市 is 京都市, but 広島県府中市 is not 東京都府中市."""
    return any_of(
        all_of(term("key", rest), among("address", [prefecture, NO_PREFECTURE])) if prefecture else term("key", rest)
        for prefecture, rest in addresses
    )


def hidden(index: Index) -> list[Query]:
    """What the verdict `never` hides, as `orchestration.archive.hidden_names` has it."""
    keys = defaultdict(list)
    for kind, prefecture, key in index.state["hidden"]:
        keys[kind, prefecture].append(key)
    return [
        all_of(
            among("key", own),
            *([term("kind", kind)] if kind else []),
            *([among("address", [prefecture, NO_PREFECTURE])] if prefecture else []),
        )
        for (kind, prefecture), own in keys.items()
    ]


def require_genres(unmarked: Sequence[str]) -> None:
    """A filter by genre must not pass over, in silence, the programmes that an earlier Teikei stored."""
    if unmarked:
        raise NotFound(
            f"Some programmes ({len(unmarked):,}) have no genre yet, such as {unmarked[0]!r}. "
            "Run `teikei extract`, which marks them, or `teikei catalogue genre`."
        )


def series_meant(text: str, titles: Sequence[str]) -> list[str]:
    wanted, *plain = (unicodedata.normalize("NFKC", one).casefold().strip() for one in (text, *titles))
    for fits in (str.__eq__, str.__contains__):
        if found := [title for title, spelling in zip(titles, plain, strict=True) if fits(spelling, wanted)]:
            return found
    raise NotFound(f"There is no series {text!r}. `teikei catalogue` shows and sets each programme's series.")


def _date_prefix(text: str) -> str:
    match = _DATE.fullmatch(unicodedata.normalize("NFKC", text).strip())
    parts = [int(part) for part in match.groups() if part] if match else []
    try:
        return datetime.date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, TypeError):
        raise Invalid(f"{text!r} is no date; write 2024, 2024-03 or 2024-03-31") from None
