"""Programmes, their videos, and the files that gave none."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse

from orchestration.services import browsing
from orchestration.services.media import media_file
from orchestration.services.programmes import list_files
from orchestration.web.downloads import AS_FILE
from orchestration.web.site import Offset, Programme, ThisSite, needs
from schemas.api import Page, Record, Word

router = APIRouter()
_Limit = Annotated[int, Query(ge=1, le=100)]


@router.get("/programmes")
def list_programmes(site: ThisSite, q: Word = "", offset: Offset = 0, limit: _Limit = 30) -> Page:
    """Newest first, each with its passages. `q` is looked for in ids, titles, series and dates."""
    return Page(**browsing.list_programmes(site.store, q, offset, limit)._asdict())


@router.get("/programme")
def show_programme(site: ThisSite, programme: Programme) -> Record:
    """With its transcript, passages, chapters and stored trailer."""
    return browsing.show_programme(site.store, programme)


@router.get("/programme/reasons")
def explain_programme(site: ThisSite, programme: Programme) -> list[Record]:
    """The patterns that voted for and against each passage."""
    return [dict(one) for one in browsing.explain_programme(site.store, programme)]


@router.get("/programme/media", **AS_FILE)
def play_programme(site: ThisSite, programme: Programme) -> FileResponse:
    """The video that the catalogue names, with ranges."""
    path, media_type = media_file(site.store, programme)
    return FileResponse(path, media_type=media_type)


@router.get("/problems", dependencies=[needs("operator")])
def list_problems(site: ThisSite, offset: Offset = 0, limit: _Limit = 30) -> Page:
    """As `teikei programmes list --problems`, with the refused files first."""
    files = sorted(list_files(site.store, problems=True), key=lambda file: not file.cause)
    return Page(items=[file._asdict() for file in islice(files, offset, offset + limit)], total=len(files))
