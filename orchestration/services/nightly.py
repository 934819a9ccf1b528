"""The nightly run, on request."""

from typing import NamedTuple

from orchestration.engine.context import Job
from orchestration.pipelines.ingest.summary import Ingested
from orchestration.pipelines.nightly import nightly_job
from schemas.jobs import NightlySpec
from schemas.manifest import Retraining


class NightlyRun(NamedTuple):
    ingested: Ingested | None  # None with no inbox
    retrainings: list[Retraining]  # one for each labelled kind
    extracted: int  # programmes


def run_nightly(job: Job, spec: NightlySpec) -> NightlyRun:
    ingested = nightly_job(job, spec)
    return NightlyRun(ingested, [Retraining(**one) for one in job.result["retraining"]], job.result["extracted"])
