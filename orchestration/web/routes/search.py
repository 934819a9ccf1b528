"""Search, names, and reels of hits."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, cast

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse

from orchestration.archive.search.fields import FACETS
from orchestration.services import reels
from orchestration.services.search import searching
from orchestration.services.search.filters import Filters
from orchestration.services.search.names import list_names
from orchestration.web.downloads import AS_FILE, download
from orchestration.web.site import ThisSite
from schemas.api import Hits, Record, ReelRequest, SearchRequest, Word

router = APIRouter()
Box = tuple[float, float, float, float]


@router.get("/search")
def search(site: ThisSite, asked: Annotated[SearchRequest, Query()]) -> Hits:
    """The hits of `teikei search`, best first."""
    box = cast("Box", tuple(map(float, asked.box.split(",")))) if asked.box else None  # the schema asks for four
    filters = Filters(asked.kind, asked.series, asked.since, asked.until, asked.min_score, asked.genre, asked.repeats)
    filters = replace(filters, areas=asked.area, place_types=asked.type, names=asked.name, box=box)
    filters = replace(filters, speaker=asked.speaker, mentions=asked.mentions)
    facets = FACETS if asked.facets else ()
    spec = searching.SearchSpec(asked.q.strip(), filters, asked.limit, asked.offset, facets, spans=True)
    found = searching.search(site.store, spec)
    return Hits(items=found.hits.to_pylist(), **found._asdict())


@router.get("/names")
def names(site: ThisSite, q: Word = "", limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> list[Record]:
    """As `teikei names`."""
    return list(islice(list_names(Filters().open_index(site.store), Filters(), q.strip() or None), limit))


@router.post("/reel", **AS_FILE)
def download_reel(site: ThisSite, asked: ReelRequest) -> FileResponse:
    """These passages in this order, as an edit list, a table or a video. Nothing is stored."""

    def write(path: Path) -> None:
        reels.write_reel(site.store, asked.picks, asked.format, asked.title, path)

    return download(f"{asked.title or 'Reel'}.{asked.format}", write)
