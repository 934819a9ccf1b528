"""The trailer job. Trailers are extracted and stored as passages are; an editor's are kept beside them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from orchestration.archive.catalogue import read_blurbs
from orchestration.archive.models import Chosen, bundled, choose_model, is_in_use
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import publish, results_key
from orchestration.archive.trailers import changed_by_editor, keep_edited, stored_column, trailers_of_run
from orchestration.engine.context import Job
from orchestration.pipelines.extraction import extract
from orchestration.pipelines.ingest.parsing import Ingested, ingest_paths, reparse_outdated
from schemas.jobs import TrailerSpec
from schemas.messages import Extract
from teikei.errors import Conflict, TeikeiError
from teikei.trailers.model import PAPER_MODEL_FILE, TrailerModel
from teikei.trailers.options import TrailerOptions
from teikei.trailers.records import Record
from workers.store.examples import SCRATCH

_PROGRAMMES_IN_TASK = 48


class Composed(NamedTuple):
    trailers: Iterable[Record]
    ingested: Ingested | None


def trailer_job(job: Job, spec: TrailerSpec) -> Composed:
    """With no path and no programme, the whole archive."""
    # A resumed job keeps its model, even if another has been promoted since.
    chosen, paths = Chosen(*job.step("model", lambda: ordered_model(job, spec))), spec.paths
    job.result["model"] = chosen.name
    ingested = ingest_paths(job, paths, spec.prefix) if paths else None
    reparse_outdated(job)
    archive = Archive(job.store)
    if not paths and not archive.ids:
        raise TeikeiError(f"{job.store.address} holds no programmes. Give a path, or set TEIKEI_STORE.")
    named = sorted({*(ingested.programmes if ingested else ()), *map(archive.resolve, spec.programmes)})
    whole = not paths and not named
    if (spec.options.get("pins") or spec.options.get("rejects")) and len(archive.ids if whole else named) > 1:
        raise TeikeiError("A pin or a rejection is for one programme. Give its file, or name it with --programme.")
    # A few programmes' trailers must not hide those of the whole archive's last run.
    key = str(results_key(job.store, chosen))
    usual = archive.manifest.latest_results.get("trailer") or str(
        results_key(job.store, choose_model(archive.manifest, "trailer"))
    )
    trial = spec.model and not is_in_use(archive.manifest, choose_model(archive.manifest, "trailer", spec.model))
    kept = {} if spec.discard_edits or trial else changed_by_editor(archive, named)
    if not whole and key != usual and not trial:
        if kept:
            raise Conflict(f"An editor has changed the spot of {min(kept)}. Add --discard-edits to compose it anew.")
        trailers = [one | {"model": chosen.name} for (one,) in compose_with(job, archive, [chosen.file], named)]
        keep_edited(archive, named, trailers, spec.discard_edits)
        return Composed(trailers, ingested)
    if trial:
        _compose_missing(job, chosen, None if whole else named)
    else:
        store_trailers(job, chosen, None if whole else named)
        keep_edited(archive, named, [], spec.discard_edits)
    archive = Archive(job.store)
    programmes = archive.one_version_each(archive.ids) if whole else named
    return Composed((kept.get(one["programme"], one) for one in trailers_of_run(archive, key, programmes)), ingested)


def ordered_model(job: Job, spec: TrailerSpec) -> Chosen:
    """The options go into the model, so that results are keyed by both."""
    chosen = choose_model(job.store.manifest(), "trailer", spec.model)
    model, options = cast("TrailerModel", chosen.load(job.store)), TrailerOptions.model_validate(spec.options)
    if spec.method not in (None, model.method):
        if spec.model:
            raise TeikeiError(f"The model {chosen.name!r} is of the {model.method} method. Drop --method or --model.")
        paper = Chosen(
            "bundled-trailer-paper", "trailer", job.store.put(SCRATCH, PAPER_MODEL_FILE.read_bytes(), "json")
        )
        chosen = paper if spec.method == "paper" else bundled("trailer")
        model = cast("TrailerModel", chosen.load(job.store))
    if options == model.options:
        return chosen
    edited = model.model_copy(update={"options": options})
    return chosen._replace(file=job.store.put(SCRATCH, edited.to_bytes(), "json"))


def store_trailers(job: Job, chosen: Chosen, only: Sequence[str] | None = None) -> None:
    """Brings the model's trailers up to date, and makes them the ones that exports give."""
    _compose_missing(job, chosen, only)
    job.store.commit(lambda manifest: publish(job.store, manifest, chosen))


def _compose_missing(job: Job, chosen: Chosen, only: Sequence[str] | None) -> None:
    """Composes those that are not stored, or whose blurb has changed since."""
    archive, key = Archive(job.store), str(results_key(job.store, chosen))
    blurbs = read_blurbs(archive)
    used = stored_column(archive, key, only, "blurb") if archive.manifest.catalogue else {}
    extract(job, [chosen], only, again=[one for one, blurb in used.items() if blurb != blurbs.get(one, "")])


def compose_with(
    job: Job, archive: Archive, models: Sequence[str], programmes: Sequence[str], with_blurbs: bool = True
) -> Iterator[tuple[Record, ...]]:
    """For each programme in order of id, each model's trailer. They are not stored."""
    rows, blurbs = archive.rows(programmes), read_blurbs(archive) if with_blurbs else {}
    groups = (rows[first : first + _PROGRAMMES_IN_TASK] for first in range(0, len(rows), _PROGRAMMES_IN_TASK))
    tasks = (Extract(programmes=some, models=list(models)).with_blurbs(blurbs) for some in groups)
    for reply in job.map("Composing", tasks):
        columns = (job.store.get_table(file)["trailer"].to_pylist() for file in reply.files)
        yield from (tuple(map(json.loads, texts)) for texts in zip(*columns, strict=True))
