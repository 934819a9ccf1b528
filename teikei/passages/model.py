"""A passage model, as it is stored and exported."""

from typing import Literal

from pydantic import Field

from teikei.base_model import Model
from teikei.boosting.ensemble import Ensemble

# Passages that score lower are not kept, whatever `--min-score` asks for.
LOWEST_SCORE = 0.05


class PassageModel(Model):
    marks: int  # a key is a candidate if it has one of these
    names: list[str] = Field(default_factory=list)  # the user's own list
    stages: list[Ensemble] = Field(default_factory=list)
    spans: dict[Literal["before", "after"], Ensemble] = Field(default_factory=dict)  # none in the paper's method
    slope: float = 1.0  # with the intercept, turns a margin into a log-odds
    intercept: float = 0.0
    threshold: float = 0.5  # the score from which a passage is given by default

    @property
    def has_encoder_stage(self) -> bool:
        """Whether `fast` changes what it finds. No method trains such a stage."""
        return False

    def part(self, name: Literal["stage", "before", "after"], stage: int) -> Ensemble | None:
        if name != "stage":
            return self.spans.get(name)
        return self.stages[stage] if stage < len(self.stages) else None

    def ensembles(self) -> dict[str, Ensemble]:
        stages = {f"stage {number}": stage for number, stage in enumerate(self.stages, 1)}
        return stages | {str(side): span for side, span in self.spans.items()}
