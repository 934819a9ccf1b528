"""Finds the passages of Japanese captions that present a place or a person, and composes trailers.

The names here need no store and no broker. See docs/python.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from teikei.errors import TeikeiError

if TYPE_CHECKING:
    from teikei.api import (
        Chapter,
        Passage,
        Sentence,
        find_chapters,
        find_passages,
        load_model,
        parse_sentences,
        read_sentences,
    )
    from teikei.trailers.composing import compose_trailer
    from teikei.trailers.options import TrailerOptions
    from teikei.training_api import evaluate, save_model, train

__all__ = [
    "Chapter",
    "Passage",
    "Sentence",
    "TeikeiError",
    "TrailerOptions",
    "compose_trailer",
    "evaluate",
    "find_chapters",
    "find_passages",
    "load_model",
    "parse_sentences",
    "read_sentences",
    "save_model",
    "train",
]
_MODULES = {
    "compose_trailer": "teikei.trailers.composing",
    "TrailerOptions": "teikei.trailers.options",
    **dict.fromkeys(["evaluate", "save_model", "train"], "teikei.training_api"),
}

if not TYPE_CHECKING:  # so that a type checker still knows a misspelt name

    def __getattr__(name: str) -> Any:
        """Imports on first use, since numba alone takes longer to load than `teikei --help` may."""
        if name not in __all__:
            raise AttributeError(f"module 'teikei' has no attribute {name!r}")
        return getattr(import_module(_MODULES.get(name, "teikei.api")), name)

    def __dir__() -> list[str]:
        return __all__
