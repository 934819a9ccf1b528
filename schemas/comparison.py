"""How a model stands against the one in use."""

from typing import Literal

from pydantic import BaseModel

_EVIDENCE = {
    "held out": "held-out passages",
    "trained again": "held-out passages, after training the same way without them",
    "too few held out": "labelled passages, which were not held out",
}


class Comparison(BaseModel):
    kind: str
    model: str
    in_use: str | None = None
    evidence: Literal["held out", "trained again", "too few held out"] | None = None  # None if nothing was compared
    f1: float | None = None
    in_use_f1: float | None = None
    passages: int = 0  # labelled ones, on which the two were scored
    sampled: int = 0  # passages that the model in use finds in a sample of programmes
    kept: int = 0  # those of them that the other finds too
    refusal: str | None = None  # why it may not be promoted

    def __str__(self) -> str:
        sentences = []
        if self.evidence and self.f1 is not None:
            scores = f"{self.model} {self.f1:.3f}, {self.in_use} {self.in_use_f1:.3f}"
            sentences.append(f"F1 on {self.passages:,} {_EVIDENCE[self.evidence]}: {scores}.")
        if self.sampled:
            sentences.append(
                f"In a sample of programmes, {self.model} finds {self.kept:,} of the {self.sampled:,} "
                f"passages that {self.in_use} does."
            )
        return " ".join(sentences) or "Nothing was compared."
