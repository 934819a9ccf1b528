"""What every model has, whatever its kind."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

if TYPE_CHECKING:
    from teikei.boosting.ensemble import Ensemble

MODEL_FORMAT = 2  # the latest that can be read
BUNDLED = Path(__file__).parent / "models"
SEEN_BY_BASE = "programmes that the base model saw"  # a key of `data`
Method = Literal["default", "paper"]


class Model(BaseModel):
    """Holds no clock time, host or job id: the same labels give the same bytes."""

    format: int = 1  # the earliest that holds this model
    kind: str
    method: Method = "default"
    data: dict[str, int] = Field(default_factory=dict)  # counts of what it was trained on
    scores: dict[str, float] = Field(default_factory=dict)  # from the folds of training; show `held_out_scores`
    trained_on: list[str] = Field(default_factory=list)  # a mark of each programme's text

    @property
    def folds_held_out(self) -> bool:
        """Whether its folds were really unseen: a model that it was boosted on from may know their programmes."""
        has_base = len(self.trained_on) > self.data.get("programmes", 0) + self.data.get("trailers", 0)
        return not self.data.get(SEEN_BY_BASE, has_base)  # a model that does not say may have

    @property
    def held_out_scores(self) -> dict[str, float]:
        return self.scores if self.folds_held_out else {}

    def ensembles(self) -> dict[str, "Ensemble"]:
        """By a name for users."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"
