"""The report of some programmes, and that of models alone."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from orchestration.archive.models import Chosen, all_models, choose_model, model_in_use, named_model
from orchestration.archive.programmes import Archive
from orchestration.services.report.details import details, find_reasons
from orchestration.services.report.entries import programme_entries
from orchestration.services.report.models import model_section
from orchestration.services.report.summary import summarize
from orchestration.services.selection import Selection
from teikei.report.page import page
from workers.store import Store


def programme_report(
    selection: Selection, title: str | None, transcripts: int, tell: Callable[[str], None], folder: Path | None = None
) -> Iterator[str]:
    """The `transcripts` programmes with the most passages are there in full. `tell` is told what is left out.

    `folder` is where the report is to lie.
    """
    archive, unread = selection.archive, selection.unread()
    summary = summarize(archive, selection.programmes, selection.passages())
    programmes = programme_entries(archive, summary.passages, unread, folder)
    full = dict(islice(summary.passages.items(), transcripts))
    if len(full) < len(selection.programmes):
        tell(
            f"Of {len(selection.programmes):,} programmes, the report lists {len(programmes):,} and has the "
            f"transcripts of {len(full):,}. Name programmes, or use --series, --search or --transcripts, for others."
        )
    known = all_models(archive.manifest)
    finders = [known[name] for name in dict.fromkeys(run.model for run in selection.runs) if name in known]
    kinds = sorted({run.kind for run in selection.runs}, key=lambda kind: (kind != "place", kind))
    in_use = filter(None, (model_in_use(archive.manifest, kind) for kind in kinds))
    shown = list(dict.fromkeys([*in_use, *finders, choose_model(archive.manifest, "trailer")]))
    reasons = find_reasons(archive, full, selection.runs)
    positions = {programme["id"]: position for position, programme in enumerate(programmes)}
    return page(
        title or "Teikei",
        summary.figures | {"selection": _in_words(selection), "programmes": programmes, **_models(archive, shown)},
        (
            (positions[one], detail | {"reasons": reasons[one]})
            for one, detail in details(archive, full, compose_missing=True)
        ),
    )


def model_report(store: Store, names: Sequence[str], title: str | None) -> Iterator[str]:
    archive = Archive(store)
    chosen = [named_model(archive.manifest, name) for name in names]
    nothing = {"total": 0, "kinds": [], "programmes": []}
    return page(title or ", ".join(model.name for model in chosen), nothing | _models(archive, chosen), [])


def _models(archive: Archive, models: Sequence[Chosen]) -> dict[str, object]:
    return {"models": [model_section(archive, model) for model in models]}


def _in_words(selection: Selection) -> str:
    filters = selection.filters
    asked = {
        "Programmes with a passage on": selection.search,
        "Series:": ", ".join(filters.series),
        "Genre:": filters.genre,
        "From": filters.since,
        "Until": filters.until,
        "Kind:": ", ".join(filters.kinds),
        "Scores from": filters.min_score,
    }
    return " · ".join(f"{words} {value}" for words, value in asked.items() if value not in (None, ""))
