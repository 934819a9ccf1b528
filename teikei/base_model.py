"""What every model has, whatever its kind."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

if TYPE_CHECKING:
    from teikei.boosting.ensemble import Ensemble

MODEL_FORMAT = 1
BUNDLED = Path(__file__).parent / "models"
Method = Literal["default", "paper"]


class Model(BaseModel):
    """Holds no clock time, host or job id: the same labels give the same bytes."""

    format: int = MODEL_FORMAT
    kind: str
    method: Method = "default"
    data: dict[str, int] = Field(default_factory=dict)  # counts of what it was trained on
    scores: dict[str, float] = Field(default_factory=dict)  # on programmes held out in training
    trained_on: list[str] = Field(default_factory=list)  # a mark of each programme's text

    def ensembles(self) -> dict[str, "Ensemble"]:
        """By a name for users."""
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"
