"""An editor's changes to a trailer."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from teikei.errors import Invalid
from teikei.exports import Record
from teikei.exports.clips import is_voice_over
from teikei.labels import bare_name
from teikei.programmes import Programmes
from teikei.spots.timeline import as_spot, least_seconds
from teikei.spots.words import EndTag, LineText
from teikei.trailers.examples import Role
from teikei.trailers.fitness import without_opener
from teikei.trailers.lines import CHARS_A_SECOND, Line, likeness
from teikei.trailers.options import Pointer, not_found, pointed_at

_SAME_SENTENCE = 0.6  # a likeness: the sentence before and after a correction


class NewLine(BaseModel):
    role: Role
    text: LineText
    sentence: PositiveInt  # the one that says it, or that gives its picture
    generated: bool = False


class Changes(BaseModel):
    """What is not set stays as it is. A line's number is the one that it has before `order` applies."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    lines: list[NewLine] | None = Field(None, min_length=1, max_length=50)  # all of them, in their order
    swap: dict[int, Pointer] = {}  # the sentence that takes a line's place
    texts: dict[int, LineText] = {}
    order: list[int] | None = Field(None, min_length=1)  # a line that is left out is dropped
    seconds: float | None = Field(None, gt=0, le=3600)  # None makes it as long as its lines need
    end_tag: EndTag | None = None


def changed(trailer: Record, changes: Changes, programme: Programmes) -> dict[str, Any]:
    """`programme` holds the trailer's programme alone."""
    lines = list(trailer["lines"])
    if changes.lines is not None:
        lines = [_line(new, [*lines, *trailer.get("alternatives", ())], programme) for new in changes.lines]
    if not lines:
        raise Invalid(f"{trailer['programme']}: its trailer has no line. Pin one with `teikei trailer --pin`.")
    for number in (*changes.swap, *changes.texts, *(changes.order or ())):
        if not 1 <= number <= len(lines):
            raise Invalid(f"{trailer['programme']}: there is no line {number}; its lines are 1 to {len(lines)}.")
    for number, pointer in changes.swap.items():
        if not len(found := pointed_at(programme, 0, pointer)):
            raise Invalid(str(not_found(trailer["programme"], pointer)))
        text = without_opener(programme.text(int(found[0])))
        lines[number - 1] = _line(_new(lines[number - 1]["role"], text, int(found[0]) + 1), (), programme)
    for number, text in changes.texts.items():
        line = lines[number - 1]
        lines[number - 1] = _line(_new(line["role"], text, line["sentence"]), [line], programme)
    if changes.order:
        if len(set(changes.order)) < len(changes.order):
            raise Invalid(f"{trailer['programme']}: the order names a line twice. Name each once.")
        lines = [lines[number - 1] for number in changes.order]

    seconds, end_tag = trailer["seconds"] if trailer["fixed"] else None, trailer["end_tag"]
    seconds = changes.seconds if "seconds" in changes.model_fields_set else seconds
    end_tag = changes.end_tag if "end_tag" in changes.model_fields_set else end_tag and EndTag(**end_tag)
    if seconds and (least := least_seconds(lines, end_tag)) > seconds:
        parts = "the lines and the end tag" if end_tag else "the lines"
        raise Invalid(
            f"{trailer['programme']}: {parts} take {least:.1f} s, and the spot "
            f"has {seconds:g}. Shorten or drop a line, or make the spot longer. Nothing was changed."
        )
    # What a line's sentence says is kept, to find it again in corrected captions.
    lines = [{"said": programme.text(_index(line["sentence"], programme))} | line for line in lines]
    edited = {**trailer, "lines": lines, "missing": [], "edited": True}
    edited.pop("reason", None)
    return as_spot(edited, seconds, end_tag, trailer["until"])


def followed(trailer: Record, programme: Programmes) -> dict[str, Any]:
    """An edited trailer in its programme's new captions. A line whose sentence is gone keeps its times."""
    texts, lines = programme.sentences["text"].to_pylist(), []
    for line in trailer["lines"]:
        like = [(likeness(line["said"], text), -abs(at + 1 - line["sentence"]), at) for at, text in enumerate(texts)]
        best, _, sentence = max(like)
        if best >= _SAME_SENTENCE:
            moved = Line(line["role"], line["text"], (sentence,), generated=is_voice_over(line)).record(programme)
            line = line | {name: moved[name] for name in ("start", "end", "sentence")}
            line["seconds"] = line["seconds"] if is_voice_over(line) else moved["seconds"]
        lines.append(line)
    end_tag = trailer["end_tag"] and EndTag(**trailer["end_tag"])
    # Words are never cut, so a spot whose sentences have grown past its length takes the length that they need.
    fits = trailer["fixed"] and least_seconds(lines, end_tag) <= trailer["seconds"]
    return as_spot({**trailer, "lines": lines}, trailer["seconds"] if fits else None, end_tag, None)


def _new(role: Role, text: str, sentence: int) -> NewLine:
    """Unchecked, since a sentence may be longer than anything that an editor may type."""
    return NewLine.model_construct(role=role, text=text, sentence=sentence)


def _line(new: NewLine, known: Sequence[Record], programme: Programmes) -> Record:
    """A line that the footage does not say is for a voice-over, and takes the time that it needs to be read."""
    for line in known:
        if (line["sentence"], line["text"]) == (new.sentence, new.text):
            return {**line, "role": new.role}
    sentence = _index(new.sentence, programme)
    said = programme.text(sentence)
    spoken = bare_name(new.text) in (bare_name(said), bare_name(without_opener(said)))
    line = Line(new.role, new.text, (sentence,), generated=new.generated and not spoken).record(programme)
    if spoken or new.generated:
        return line
    return line | {"rewritten": True, "seconds": round(max(len(bare_name(new.text)) / CHARS_A_SECOND, 1.0), 3)}


def _index(sentence: int, programme: Programmes) -> int:
    if sentence > len(programme.sentences):
        raise Invalid(f"{programme.ids[0]}: there is no sentence {sentence}; it has {len(programme.sentences)}.")
    return sentence - 1
