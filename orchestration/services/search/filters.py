"""Which programmes and passages a search, a list of names or a review looks at."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.recurring import told_by
from orchestration.archive.search_index import Index
from teikei.arrays import Mask
from teikei.errors import Invalid, NotFound
from teikei.labels import read_kind

_DATE = re.compile(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?|(\d\d)(\d\d))?[年月日]?")


@dataclass(frozen=True)
class Filters:
    kinds: Sequence[str] = ()
    series: Sequence[str] = ()  # whole titles, or else parts of them
    since: str | None = None  # a year, a month or a day
    until: str | None = None
    min_score: float | None = None  # by default, each model's own
    genre: str | None = None  # factual or fiction
    repeats: bool = False  # keep every occurrence of what a series repeats

    @property
    def choose_programmes(self) -> bool:
        return bool(self.series or self.since or self.until or self.genre)

    def programmes(self, index: Index) -> Mask:
        wanted, dates = np.ones(len(index.programmes), np.bool_), index.programmes["date"]
        if self.series:
            titles = pc.unique(index.programmes["series"]).drop_null().to_pylist()
            chosen = [title for text in self.series for title in series_meant(text, titles)]
            wanted &= pc.is_in(index.programmes["series"], pa.array(chosen)).to_numpy()
        if self.genre:
            require_genres(index.programmes["programme"].filter(pc.is_null(index.programmes["genre"])).to_pylist())
            wanted &= pc.equal(index.programmes["genre"], self.genre).to_numpy()
        if self.since:
            wanted &= pc.fill_null(pc.greater_equal(dates, _date_prefix(self.since)), False).to_numpy()
        if self.until:
            # The tilde sorts after every day of that month or year.
            wanted &= pc.fill_null(pc.less(dates, _date_prefix(self.until) + "~"), False).to_numpy()
        if (self.since or self.until) and dates.null_count == len(dates):
            raise NotFound("No programme has a date. Give them dates with `teikei catalogue`.")
        return wanted

    def passages(self, index: Index) -> Mask:
        wanted = self.occurrences(index)
        return wanted if self.repeats else wanted & (told_by(index.passages, wanted) < 0)

    def occurrences(self, index: Index) -> Mask:
        """The passages, with all that a series repeats."""
        passages, extracted = index.passages, index.manifest.latest_results.keys() - {"trailer"}
        if not extracted:
            raise NotFound("No passages are stored yet. Run `teikei extract`.")
        least = pc.fill_null(passages["threshold"], 0.0) if self.min_score is None else self.min_score
        wanted: Mask = pc.greater_equal(passages["score"], least).to_numpy()
        if kinds := [read_kind(kind) for kind in self.kinds]:
            if unknown := set(kinds) - extracted:
                raise NotFound(f"No {min(unknown)!r} was extracted. The kinds are {', '.join(sorted(extracted))}.")
            wanted &= pc.is_in(passages["kind"], pa.array(kinds)).to_numpy()
        items, tellings = passages["item"].to_numpy(), passages["telling"].to_numpy()
        if not self.choose_programmes:
            wanted &= items == tellings
            return wanted
        # Where the filters leave a passage's first version out, the first that they keep tells it.
        chosen = self.programmes(index)[passages["programme"].to_numpy()]
        rows = np.flatnonzero(chosen & (items >= 0))
        rows = rows[np.argsort(tellings[rows])]
        chosen[np.delete(rows, np.unique(items[rows], return_index=True)[1])] = False
        wanted &= chosen
        return wanted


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
