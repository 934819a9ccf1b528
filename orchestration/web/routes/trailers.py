"""A programme's trailer: composed, edited and downloaded."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse

from orchestration.services import exports, trailers
from orchestration.services.rendering import render_here, spot_spec
from orchestration.services.search.filters import Filters
from orchestration.web.downloads import AS_FILE, download
from orchestration.web.site import Programme, ThisSite, needs
from schemas.api import Record
from teikei.exports.formats import SPOT_FORMATS
from teikei.trailers.options import TrailerOptions

router = APIRouter(prefix="/trailer")
_ALTERNATIVES = 8  # for each role


@router.get("")
def read_trailer(site: ThisSite, programme: Programme) -> Record:
    """The stored one, or else what the model in use composes."""
    return trailers.read_spot(site.store, programme)


@router.get("/alternatives")
def list_alternatives(site: ThisSite, programme: Programme) -> list[Record]:
    """The best lines for each role."""
    spot = trailers.compose_spot(site.store, programme, TrailerOptions(alternatives=_ALTERNATIVES))
    return [*spot["lines"], *spot.get("alternatives", ())]


@router.put("", dependencies=[needs("reviewer")])
def recompose_trailer(
    site: ThisSite, programme: Programme, seconds: Annotated[float | None, Query(ge=1, le=600)] = None
) -> Record:
    """Composes it anew at this length, in place of any edits."""
    return trailers.recompose_spot(site.store, programme, seconds)


@router.patch("", dependencies=[needs("reviewer")])
def edit_trailer(site: ThisSite, programme: Programme, changes: trailers.Changes) -> Record:
    return trailers.edit_spot(site.store, programme, changes)


@router.delete("", dependencies=[needs("reviewer")])
def reset_trailer(site: ThisSite, programme: Programme) -> Record:
    """Drops the edits."""
    return trailers.reset_spot(site.store, programme)


@router.get("/file", **AS_FILE)
def download_trailer(
    site: ThisSite, programme: Programme, format: Literal["edl", "otio", "csv", "script", "mp4"]
) -> FileResponse:
    def write(path: Path) -> None:
        if format == "mp4":
            render_here(site.store, spot_spec(site.store, programme, path))
            return
        selection = exports.select(site.store, [programme], Filters())
        with path.open("wb") as file:
            exports.export_file(selection, exports.ExportSpec(format, content="trailer"), file)

    extension = ".mp4" if format == "mp4" else SPOT_FORMATS[format].extension
    return download(f"{programme.rpartition('/')[2]}.trailer{extension}", write)
