"""Uploads and jobs. Every job is detached, so it outlives the page and the server."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile

from orchestration.services import job_status, jobs
from orchestration.web.site import Offset, Site, ThisSite, needs
from schemas.api import MOST_UPLOAD_BYTES, JobRequest, Page, Submitted, Word
from schemas.jobs import (
    ChaptersSpec,
    ExtractSpec,
    JobStatus,
    NightlySpec,
    PromoteSpec,
    Recipe,
    Spec,
    TrailerSpec,
    TrainSpec,
)
from teikei.errors import Invalid
from teikei.labels import read_kind

router = APIRouter(dependencies=[needs("operator")])


@router.post("/uploads", status_code=202, max_body_size=MOST_UPLOAD_BYTES)
def upload(site: ThisSite, files: list[UploadFile], fast: bool = False) -> Submitted:
    """Copies caption files into the store, and submits the job that ingests and extracts them."""
    uploads = {file.filename or "": file.file.read() for file in files}
    if len(uploads) < len(files):
        raise Invalid("Two of the files have one name. Rename one.")
    spec = ExtractSpec(uploads=list(uploads), fast=fast)
    return Submitted(**asdict(jobs.submit(site.store, site.settings, spec, uploads=uploads)))


@router.get("/jobs")
def list_jobs(site: ThisSite, kind: Word = "", offset: Offset = 0, limit: Annotated[int, Query(ge=1)] = 20) -> Page:
    """As `teikei jobs list`."""
    listed = [job for job in job_status.list_jobs(site.store) if kind in ("", job.kind)]
    return Page(items=[job.model_dump() for job in listed[offset : offset + limit]], total=len(listed))


@router.post("/jobs", status_code=202)
def submit_job(site: ThisSite, asked: JobRequest) -> Submitted:
    return Submitted(**asdict(jobs.submit(site.store, site.settings, _spec(site, asked))))


@router.get("/jobs/{job}")
def show_job(site: ThisSite, job: str) -> JobStatus:
    return job_status.describe_job(site.store, job)


@router.post("/jobs/{job}/cancel")
def cancel_job(site: ThisSite, job: str) -> JobStatus:
    return jobs.cancel(site.store, job)


@router.post("/jobs/{job}/resume")
def resume_job(site: ThisSite, job: str) -> JobStatus:
    jobs.resume(site.store, site.settings, job, detach=True)
    return job_status.describe_job(site.store, job)


def _spec(site: Site, asked: JobRequest) -> Spec:
    match asked.job:
        case "extract":
            return ExtractSpec(fast=asked.fast)
        case "chapters":
            return ChaptersSpec()
        case "trailer":
            return TrailerSpec()
        case "train":
            return TrainSpec(recipe=Recipe(kind=read_kind(asked.kind)))
        case "promote":
            return PromoteSpec(model=asked.model, force=asked.force)
        case "nightly":
            return NightlySpec(inbox=site.settings.inbox, fast=site.settings.nightly_fast)
