"""A passage model, as it is stored and exported."""

from typing import Literal, Self

from pydantic import BaseModel, Field

from teikei.base_model import Model
from teikei.boosting.ensemble import Ensemble
from teikei.networks import Network

# Passages that score lower are not kept, whatever `--min-score` asks for.
LOWEST_SCORE = 0.05
# A key whose margin falls below this, a chance of 2%, goes no further, unless the next stage has a cut of its own.
_SURVIVING_MARGIN = -3.9
FORMAT_WITH_NETWORKS = 2


class NetworkUse(BaseModel):
    """How a stage reads a network. Its stumps boost on from the earlier margin and the network's, blended."""

    network: Network
    cut: float  # the margin that a key needs to be read
    carry: float = 1.0  # the earlier margin's weight
    weight: float = 0.0  # the network's; it knows no kind but place and person
    span_weight: float = 0.0  # the network's share of the say in where a passage ends


class PassageModel(Model):
    marks: int  # a key is a candidate if it has one of these
    names: list[str] = Field(default_factory=list)  # the user's own list
    stages: list[Ensemble] = Field(default_factory=list)
    spans: dict[Literal["before", "after"], Ensemble] = Field(default_factory=dict)  # none in the paper's method
    slope: float = 1.0  # with the intercept, turns a margin into a log-odds
    intercept: float = 0.0
    threshold: float = 0.5  # the score from which a passage is given by default
    networks: list[NetworkUse] = Field(default_factory=list)  # of the stages after the first
    fast_line: tuple[float, float] = (1.0, 0.0)  # the slope and intercept without the encoder stage

    @property
    def has_encoder_stage(self) -> bool:
        """Whether `fast` changes what it finds."""
        return self.fast_stages < len(self.stages)

    @property
    def fast_stages(self) -> int:
        """How many stages come before the encoder's."""
        later = (number for number, use in enumerate(self.networks, 1) if use.network == "encoder")
        return min(next(later, len(self.stages)), len(self.stages))

    def cut_short(self, stages: int) -> Self:
        """With only so many stages."""
        drops_encoder = stages <= self.fast_stages < len(self.stages)
        slope, intercept = self.fast_line if drops_encoder else (self.slope, self.intercept)
        return self.model_copy(update={"stages": self.stages[:stages], "slope": slope, "intercept": intercept})

    def network_of(self, stage: int) -> NetworkUse | None:
        """Stages count from 0."""
        return self.networks[stage - 1] if 0 < stage <= len(self.networks) else None

    def cut_before(self, stage: int) -> float:
        use = self.network_of(stage)
        return use.cut if use else _SURVIVING_MARGIN

    def part(self, name: Literal["stage", "before", "after"], stage: int) -> Ensemble | None:
        if name != "stage":
            return self.spans.get(name)
        return self.stages[stage] if stage < len(self.stages) else None

    def ensembles(self) -> dict[str, Ensemble]:
        stages = {f"stage {number}": stage for number, stage in enumerate(self.stages, 1)}
        return stages | {str(side): span for side, span in self.spans.items()}

    def to_bytes(self) -> bytes:
        """A model that reads no network is written in format 1, so that its id stays what it was."""
        return self.model_dump_json(exclude=None if self.networks else {"networks", "fast_line"}).encode() + b"\n"
