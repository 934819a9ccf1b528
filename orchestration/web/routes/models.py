"""Models. One is promoted by a job, since that compares it with the model in use."""

from typing import Annotated

from fastapi import APIRouter, Body

from orchestration.archive.models import named_model
from orchestration.archive.programmes import Archive
from orchestration.services import models
from orchestration.services.report.models import model_section
from orchestration.web.site import ThisSite, needs
from schemas.api import Page, Record, Word

router = APIRouter()


@router.get("/models")
def list_models(site: ThisSite) -> Page:
    """As `teikei models list`."""
    listed = [model._asdict() for model in models.list_models(site.store)]
    return Page(items=listed, total=len(listed))


@router.get("/model")
def show_model(site: ThisSite, name: Word) -> Record:
    """What it was trained on, and its held-out scores."""
    described = models.describe_model(site.store, name, patterns=0)
    return described._asdict() | {"parts": [part._asdict() for part in described.parts]}


@router.get("/model/report")
def report_model(site: ThisSite, name: Word) -> Record:
    """Its curves and strongest patterns, as in `teikei report --model`."""
    archive = Archive(site.store)
    return model_section(archive, named_model(archive.manifest, name))


@router.post("/models/rollback", dependencies=[needs("operator")])
def roll_back(site: ThisSite, kind: Annotated[Word, Body(embed=True)]) -> Record:
    """Undoes the kind's last promotion, and gives the model now in use."""
    return {"name": models.roll_back(site.store, kind).name}
