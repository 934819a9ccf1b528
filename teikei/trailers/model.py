"""A trailer model, as it is stored and exported, and the settings of its two methods."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from teikei.base_model import BUNDLED, Model
from teikei.boosting.ensemble import Ensemble
from teikei.boosting.loop import Learning
from teikei.boosting.rules import Newton
from teikei.trailers.examples import Role
from teikei.trailers.frequencies import Frequencies, bundled_frequencies
from teikei.trailers.options import TrailerOptions
from teikei.trailers.subtrees import MAX_NODES

PAPER_MODEL_FILE = BUNDLED / "trailer-paper.json"
NODES = {"paper": MAX_NODES, "default": 3}
LEARNING = {
    "paper": Learning("reversible", 200),
    "default": Learning("logit", 150, Newton(0.2, 6, 16, 0.3), min_support=3),
}


class TrailerModel(Model):
    kind: Literal["trailer"] = "trailer"
    nodes: int = Field(ge=1, le=MAX_NODES)  # of the largest subtree; 1 is the paper's words-only baseline
    roles: dict[Role, Ensemble] = Field(default_factory=dict)
    closing_words: list[str] = Field(default_factory=list)  # the paper's 頻出品詞
    archive: Frequencies | None = None  # of the archive that it was trained in, added to the bundled ones
    options: TrailerOptions = TrailerOptions()

    def ensembles(self) -> dict[str, Ensemble]:
        return {str(role): ensemble for role, ensemble in self.roles.items()}

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies.joined([bundled_frequencies(), self.archive]) if self.archive else bundled_frequencies()
