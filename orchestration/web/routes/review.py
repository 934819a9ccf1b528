"""The passages to review, and verdicts."""

import threading
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query

from orchestration.services import labels
from orchestration.services.review import review_sheet
from orchestration.services.search.filters import Filters
from orchestration.web.site import ThisSite, needs
from schemas.api import ReviewQueue, Saved, VerdictRequest, Word
from teikei.labels import Label

router = APIRouter(dependencies=[needs("reviewer")])
_one_commit = threading.Lock()  # the store would settle a race too, but by making the losers work again


@router.get("/review")
def queue(site: ThisSite, kind: Word = "", limit: Annotated[int, Query(ge=1, le=1000)] = 30) -> ReviewQueue:
    """The rows of `teikei review`."""
    sheet = review_sheet(site.store, Filters(kinds=[kind] if kind else ()), limit)
    return ReviewQueue(items=[row._asdict() for row in sheet.rows], revision=sheet.revision)


@router.post("/verdicts")
def save_verdict(site: ThisSite, asked: VerdictRequest) -> Saved:
    """Answers 409 if a different verdict was given after the revision `seen`."""
    labelled = partial(Label, programme=asked.programme, verdict=asked.verdict)
    label, found = labelled(**asked.passage.model_dump()), labelled(**asked.found.model_dump()) if asked.found else None
    with _one_commit:
        added = labels.save_verdict(site.store, labels.VerdictSpec(label, found, asked.text, asked.seen))
    return Saved(addition=added.addition, lost=bool(added.lost), hidden=added.hidden)


@router.delete("/verdicts/{addition}", status_code=204)
def undo_verdict(site: ThisSite, addition: Annotated[int, Path(ge=1, lt=2**62)]) -> None:
    """As `teikei labels undo`."""
    with _one_commit:
        labels.undo(site.store, addition)
