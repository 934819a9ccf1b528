"""The weights that find chapters."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

import numpy as np
from pydantic import BaseModel

from teikei.arrays import Floats, Indices, Mask
from teikei.base_model import BUNDLED

MODEL_FILE = BUNDLED / "chapters.json"
Features = Mapping[str, Floats | Indices | Mask]  # by name, a value for each example
Weights = dict[str, float]


class ChapterModel(BaseModel):
    """Linear models, whose weights go by the names of their features."""

    format: Literal[1] = 1
    starts: Weights
    start_words: dict[str, Weights]  # by where the word stands
    starts_without_pauses: Weights
    threshold: float  # the least chance of a start nearby
    openings: Weights
    titles: Weights


def margins(weights: Weights, features: Features) -> Floats:
    return np.asarray(sum(weights[name] * values for name, values in features.items()), np.float64)


@cache
def bundled_chapter_model() -> ChapterModel:
    return ChapterModel.model_validate_json(MODEL_FILE.read_bytes())
