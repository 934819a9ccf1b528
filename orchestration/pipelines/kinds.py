"""Which function runs each kind of job."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, get_type_hints

from pydantic import ValidationError

from orchestration.engine.context import Job
from schemas.jobs import Spec, Submission
from teikei.errors import Conflict

# Each is `function(job, spec)`, whose annotation names the spec's class. It notes its outcome in `job.result`.
# After an interruption it is called again from the top, so it must be safe to repeat: see `Job.step`.
KINDS = {
    "ingest": "orchestration.pipelines.standard_jobs:ingest_job",
    "extract": "orchestration.pipelines.standard_jobs:extract_job",
    "chapters": "orchestration.pipelines.chapters:chapters_job",
    "trailer": "orchestration.pipelines.trailers.composing:trailer_job",
    "render": "orchestration.pipelines.rendering:render_job",
    "train": "orchestration.pipelines.standard_jobs:train_job",
    "promote": "orchestration.pipelines.training.promotion:promote_job",
    "evaluate": "orchestration.pipelines.standard_jobs:evaluate_job",
    "nightly": "orchestration.pipelines.nightly:nightly_job",
}


def function_and_spec(submission: Submission) -> tuple[Callable[[Job, Any], object], Spec]:
    advice = "Run it with the Teikei that submitted it, or submit it again."
    if submission.kind not in KINDS:
        raise Conflict(f"Job {submission.id}: this Teikei has no {submission.kind!r} jobs. {advice}")
    function = resolve_name(KINDS[submission.kind])
    try:
        return function, get_type_hints(function)["spec"].model_validate(submission.spec)
    except ValidationError:
        raise Conflict(f"Job {submission.id}: this Teikei can't read what it asks for. {advice}") from None
