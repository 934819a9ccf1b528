"""What an editor writes into a spot."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

from teikei.exports.text import one_line


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("should not be empty")
    return text


LineText = Annotated[str, StringConstraints(max_length=300), AfterValidator(_tidied), AfterValidator(_not_empty)]
_TagText = Annotated[str, StringConstraints(max_length=80), AfterValidator(_tidied)]


class EndTag(BaseModel):
    """The card that ends a spot."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: _TagText | None = None  # None follows the catalogue
    air_time: _TagText = ""  # as it is to be shown: 4月6日(土) 夜7時30分
