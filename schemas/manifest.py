"""The manifest: the one document that says which of a store's files are visible."""

from typing import Any

from pydantic import BaseModel, Field

# Covers the manifest and every table it names. Raise it when any of them changes shape. Nothing is rewritten then:
# `upgraded` brings an earlier manifest up to date as it is read, and a column that an earlier table lacks is null.
STORE_FORMAT = 2
CHAPTERS_KIND = "(chapters)"  # of results; no kind of passage can have this name


class IndexFile(BaseModel):
    file: str
    rows: int


class ModelEntry(BaseModel):
    kind: str
    method: str
    file: str
    created: str


class Results(BaseModel):
    """The stored results of one model: `file` maps each segment that it has been run on to its tables."""

    kind: str
    model: str
    file: str
    threshold: float = 0.0  # the model's own, kept here since an upgrade may replace a bundled model
    published: int = 0  # higher for results that were published later


class Retraining(BaseModel):
    """What a nightly run decided about one kind."""

    kind: str
    promoted: bool = False
    reason: str
    model: str | None = None  # the rest is there if one was trained
    f1: float | None = None
    previous: str | None = None  # the model that was in use
    previous_f1: float | None = None
    passages: int | None = None  # on which the two were compared
    labels: str | None = None  # a digest of the kind's
    job: str | None = None

    def __str__(self) -> str:
        verdict = f"{self.kind}: {'promoted' if self.promoted else 'nothing promoted'}, since {self.reason}."
        compared = ((self.model or "the new model", self.f1), (self.previous, self.previous_f1))
        scores = ", ".join(f"{name} {f1:.3f}" for name, f1 in compared if f1 is not None)
        return verdict + (f" F1 on {self.passages} held-out passages: {scores}." if scores else "")


class Manifest(BaseModel):
    format: int = STORE_FORMAT
    number: int = 0
    fences: int = 0  # see `orchestration.engine.leases.fence`
    roots: dict[str, str] = Field(default_factory=dict)  # folder -> the prefix of its programmes' ids
    index: list[IndexFile] = Field(default_factory=list)  # oldest first; a later row replaces its source's earlier
    labels: str | None = None
    catalogue: str | None = None
    series_genres: dict[str, str] = Field(default_factory=dict)  # series -> the genre that a user gave it
    aliases: str | None = None
    places: str | None = None
    learned_places: str | None = None
    example_trailers: str | None = None
    edited_trailers: str | None = None
    earlier_captions: str | None = None
    removed: str | None = None
    models: dict[str, ModelEntry] = Field(default_factory=dict)
    promoted: dict[str, str] = Field(default_factory=dict)  # kind -> model name
    earlier_models: dict[str, list[str]] = Field(default_factory=dict)  # kind -> those used before, oldest first
    retrained: dict[str, Retraining] = Field(default_factory=dict)  # kind -> the last nightly run that trained it
    results: dict[str, Results] = Field(default_factory=dict)  # by `orchestration.archive.publishing.ResultsKey`
    latest_results: dict[str, str] = Field(default_factory=dict)  # kind -> the key that was published last

    def files(self) -> set[str]:
        """Every file that it names itself. Compaction deletes what can't be reached from these."""
        entries: list[IndexFile | ModelEntry | Results] = [*self.index, *self.models.values(), *self.results.values()]
        tables = (self.labels, self.catalogue, self.aliases, self.example_trailers, self.edited_trailers)
        places = (self.places, self.learned_places)
        return {entry.file for entry in entries}.union(
            filter(None, (*tables, *places, self.earlier_captions, self.removed))
        )


def upgraded(document: dict[str, Any]) -> Manifest:
    """A manifest of this format or an earlier one. The store takes this format with its next commit."""
    return Manifest.model_validate(document | {"format": STORE_FORMAT})
