"""Reads models, and finds those that ship with the package."""

import json
from functools import cache

from pydantic import ValidationError

from teikei.base_model import BUNDLED, MODEL_FORMAT, Model
from teikei.errors import Invalid, NotFound

__all__ = ["BUNDLED", "Model", "bundled_kinds", "bundled_model", "read_model"]


def read_model(data: bytes, name: str) -> Model:
    """Each kind's code is imported only when it is needed, since it loads numba."""
    from teikei.passages.model import PassageModel

    try:
        document = json.loads(data)
        if Model.model_validate(document).format > MODEL_FORMAT:
            raise Invalid(f"{name}: this model was made by a later Teikei. Upgrade Teikei.")
        if document["kind"] == "trailer":
            from teikei.trailers.model import TrailerModel

            return TrailerModel.model_validate(document)
        return PassageModel.model_validate(document)
    except (ValueError, ValidationError, RecursionError):
        raise Invalid(f"{name}: this is not a model. `teikei models export` writes one.") from None


def bundled_kinds() -> list[str]:
    return [kind for kind in ("place", "person", "trailer") if (BUNDLED / f"{kind}.json").exists()]


@cache
def bundled_model(kind: str) -> Model:
    if kind not in bundled_kinds():
        raise NotFound(f"No model for {kind!r} is bundled. Add labels, then run `teikei train {kind}`.")
    return read_model((BUNDLED / f"{kind}.json").read_bytes(), kind)
