"""What an editor can ask of a trailer."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from teikei.arrays import Indices
from teikei.errors import TeikeiError
from teikei.labels import bare_name
from teikei.programmes import Programmes
from teikei.spots import END_TAG_SECONDS, PAUSE
from teikei.spots.words import EndTag
from teikei.timecodes import format_time, parse_time
from teikei.trailers.examples import COUNTS, ROLES, Role, plain_role

# A line is named by a time in it, in seconds, or by some of its words.
Pointer = float | str


class TrailerOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seconds: float | None = Field(None, gt=0)  # the spot's length
    alternatives: int = Field(0, ge=0, le=50)  # other lines to offer for each role
    closing: Literal["generated", "extracted"] = "generated"
    cut_off: float | None = Field(None, gt=0)  # nothing that ends later than so many seconds is used
    cut_off_share: float | None = Field(None, gt=0, le=1)  # the same, as a share of the programme
    pins: tuple[tuple[Role, Pointer], ...] = ()
    rejects: tuple[Pointer, ...] = ()
    end_tag: EndTag | None = None

    @property
    def room(self) -> float | None:
        """The seconds that the lines may fill, each with its PAUSE."""
        return self.seconds and max(self.seconds - END_TAG_SECONDS * bool(self.end_tag), PAUSE)


def read_options(pins: Sequence[str], rejects: Sequence[str], cut_off: str | None, **others: object) -> TrailerOptions:
    """From what an editor types."""
    if cut_off is not None:
        plain = unicodedata.normalize("NFKC", cut_off).strip()
        share = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", plain)
        others |= {"cut_off_share": float(share[1]) / 100} if share else {"cut_off": parse_time(plain)}
    try:
        pointers = {"pins": [*map(read_pin, pins)], "rejects": [*map(read_pointer, rejects)]}
        return TrailerOptions.model_validate(pointers | others)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][-1 if fault["loc"][0] == "end_tag" else 0]).replace("_", "-")
        raise TeikeiError(f"{name} {fault['msg'].removeprefix('Input ')}") from None


def read_pointer(text: str) -> Pointer:
    """A time if it is made of digits and colons, else words."""
    plain = unicodedata.normalize("NFKC", text).strip()
    return parse_time(plain) if plain and set(plain) <= set("0123456789:.,") else text


def read_pin(text: str) -> tuple[Role, Pointer]:
    name, _, pointer = text.replace("＝", "=").partition("=")
    for role in ROLES:
        if role == plain_role(name) and pointer.strip():
            return role, read_pointer(pointer)
    raise TeikeiError(f"{text!r} is no pin; write ROLE=TIME or ROLE=WORDS, where ROLE is {', '.join(ROLES)}")


def pointed_at(programmes: Programmes, programme: int, pointer: Pointer) -> Indices:
    """The sentences that have the words, or the one at the time. It may start a second later: tables round down."""
    sentences = np.arange(*programmes.offsets[programme : programme + 2])
    if isinstance(pointer, str):
        return sentences[[has_words(programmes.text(one), pointer) for one in sentences.tolist()]]
    starts, ends = programmes.starts[sentences], programmes.ends[sentences]
    found = sentences[(starts >= pointer - 0.001) & (starts < pointer + 1)]
    return np.asarray((found if len(found) else sentences[(starts <= pointer) & (pointer <= ends)])[:1])


def has_words(text: str, words: str) -> bool:
    return bool(bare_name(words)) and bare_name(words) in bare_name(text)


def not_found(programme: str, pointer: Pointer) -> TeikeiError:
    where = f"the words {pointer!r}" if isinstance(pointer, str) else f"the time {format_time(pointer)}"
    return TeikeiError(f"{programme}: no sentence has {where}. `teikei sentences` lists them.")


def pinned(programmes: Programmes, programme: int, options: TrailerOptions) -> dict[Role, list[int]]:
    pins: dict[Role, list[int]] = {role: [] for role in ROLES}
    for role, pointer in options.pins:
        if not len(found := pointed_at(programmes, programme, pointer)):
            raise not_found(programmes.ids[programme], pointer)
        sentence = int(found[0])
        if sentence in rejected(programmes, programme, options):
            raise TeikeiError(f"{programmes.text(sentence)!r} is both pinned and rejected. Drop one of the two.")
        if any(sentence in own for own in pins.values()):
            raise TeikeiError(f"{programmes.text(sentence)!r} is pinned twice. Pin it once.")
        pins[role].append(sentence)
        if len(pins[role]) > COUNTS[role]:
            raise TeikeiError(f"A trailer has {COUNTS[role]} {role} at most, and more are pinned. Drop a pin.")
    return pins


def allowed(programmes: Programmes, programme: int, options: TrailerOptions) -> Indices:
    """The sentences before the cut-off that are not rejected. With no times, none is known to be before a time."""
    sentences = np.arange(*programmes.offsets[programme : programme + 2])
    ends, kept = programmes.ends[sentences], np.ones(len(sentences), np.bool_)
    if options.cut_off:
        kept &= ends <= options.cut_off
    if options.cut_off_share:
        clock = np.arange(1, len(ends) + 1) if np.isnan(ends[0]) else ends - programmes.starts[sentences[0]]
        kept &= clock <= options.cut_off_share * clock.max()
    if options.rejects:
        kept &= ~np.isin(sentences, rejected(programmes, programme, options))
    return sentences[kept]


def rejected(programmes: Programmes, programme: int, options: TrailerOptions) -> list[int]:
    """Captions often repeat a sentence, and its other copies are no more welcome."""
    found = (pointed_at(programmes, programme, pointer).tolist() for pointer in options.rejects)
    texts = {bare_name(programmes.text(sentence)) for some in found for sentence in some}
    own = range(*programmes.offsets[programme : programme + 2]) if texts else ()
    return [sentence for sentence in own if bare_name(programmes.text(sentence)) in texts]
