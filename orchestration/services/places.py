"""The users' own gazetteer, and their corrections of where and what a place is."""

from typing import NamedTuple

from orchestration.archive import place_edits
from orchestration.archive.programmes import Archive
from orchestration.archive.publishing import published_runs
from orchestration.archive.results import read_runs
from orchestration.archive.sheets import GivenFile
from orchestration.services.stores import require_store
from schemas.tables import PLACES
from teikei.errors import NotFound
from teikei.spelling import fold
from workers.store import Store

HEADER = tuple(PLACES.names[1:])


class Correction(NamedTuple):
    """As a user types it. What is left empty stays as it is."""

    name: str
    programme: str = ""  # empty for every passage of the name
    area: str = ""
    place_type: str = ""
    latitude: str = ""
    longitude: str = ""


def import_gazetteer(store: Store, file: GivenFile, replace: bool = False) -> int:
    """Every row of a CSV or .xlsx file, or none if any is faulty. Returns how many places that were."""
    return place_edits.add_places(store, file, replace)


def correct_place(store: Store, correction: Correction) -> place_edits.Row:
    """Returns how it was understood. A name that no stored passage has is refused, as it is probably mistyped."""
    archive = Archive(require_store(store))
    programme = archive.resolve(correction.programme) if correction.programme else None
    cells = correction._asdict() | {"address": correction.area}
    row = place_edits.place_row(correction.name, cells, programme, correction=True)
    runs = [run for run in published_runs(archive) if run.kind == "place"]
    tables = read_runs(archive, runs, [programme] if programme else None, min_score=0, all_versions=True)
    if not any(row["key"] in map(fold, table["name"].unique().to_pylist()) for table in tables):
        where = f" in {programme}" if programme else ""
        raise NotFound(f"No place passage{where} is named {correction.name!r}. `teikei names` lists the names.")
    place_edits.add_correction(store, row)
    return row


def list_places(store: Store) -> list[place_edits.Row]:
    """In order of name, with the fields of HEADER."""
    rows: list[place_edits.Row] = (
        require_store(store).get_conformed(store.manifest().places, PLACES).select(HEADER).to_pylist()
    )
    return rows


def remove_places(store: Store, names: list[str], programme: str | None = None) -> int:
    archive = Archive(require_store(store))
    return place_edits.remove_places(store, names, archive.resolve(programme) if programme else None)
