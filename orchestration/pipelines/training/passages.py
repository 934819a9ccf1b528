"""The training job."""

from collections.abc import Mapping, Sequence

from orchestration.archive.example_trailers import usable_examples
from orchestration.archive.labels import read_labels
from orchestration.archive.models import Chosen, check_name, save_model
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.ingest.parsing import reparse_outdated
from orchestration.pipelines.training.cascade import train_passages
from orchestration.pipelines.training.trailers import train_trailers
from schemas.jobs import Recipe
from teikei.labels import Label
from teikei.models import Model
from workers.store.examples import SCRATCH


def train(
    job: Job, recipe: Recipe, name: str | None = None, labels: Mapping[str, Sequence[Label]] | None = None
) -> Chosen:
    """On all the store's labels of the kind, unless others are given. The model is saved, and not promoted."""
    check_name(name)
    reparse_outdated(job)
    archive = Archive(job.store)
    model: Model
    if recipe.kind == "trailer":
        model = train_trailers(job, archive, recipe, usable_examples(archive))
    else:
        model = train_passages(job, archive, recipe, read_labels(archive, recipe.kind) if labels is None else labels)
    chosen = save_model(job.store, model, name)
    forget_rounds(job)
    return chosen


def forget_rounds(job: Job) -> None:
    """Only an unfinished job needs them."""
    for log, _ in list(job.store.files.list(f"{SCRATCH}/{job.id}")):
        job.store.files.delete(log)
