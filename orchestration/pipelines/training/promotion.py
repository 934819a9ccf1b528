"""Promotes a model that a user asks for, unless it is worse than the one in use."""

from orchestration.archive.models import Chosen, model_in_use, named_model
from orchestration.archive.publishing import promote, use_model
from orchestration.engine.context import Job
from orchestration.pipelines.training.comparison import compare
from orchestration.pipelines.training.passages import forget_rounds
from schemas.comparison import Comparison
from schemas.jobs import PromoteSpec, Recipe
from schemas.manifest import Manifest
from teikei.errors import Conflict


def promote_job(job: Job, spec: PromoteSpec) -> Comparison:
    chosen = Chosen(*job.step("model", lambda: named_model(job.store.manifest(), spec.model)))
    return promote_if_no_worse(job, chosen, spec.force)


def promote_if_no_worse(job: Job, chosen: Chosen, force: bool, recipe: Recipe | None = None) -> Comparison:
    if force:
        promote(job.store, chosen.name)
        return Comparison(kind=chosen.kind, model=chosen.name)
    comparison = compare(job, chosen, recipe)
    forget_rounds(job)
    job.result["comparison"] = comparison.model_dump()
    if comparison.refusal:
        raise Conflict(
            f"{chosen.name} is stored but not promoted, since {comparison.refusal}. {comparison} "
            f"`teikei models promote {chosen.name} --force` promotes it all the same."
        )

    def change(manifest: Manifest) -> None:
        if (now := model_in_use(manifest, chosen.kind)) and now.name not in (comparison.in_use, chosen.name):
            raise Conflict(f"{now.name} was promoted meanwhile. Promote {chosen.name} again to compare the two.")
        use_model(job.store, manifest, chosen)

    job.store.commit(change)
    return comparison
