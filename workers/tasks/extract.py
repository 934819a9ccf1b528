"""Finds the passages, or composes the trailers, of some programmes."""

from typing import cast

import pyarrow as pa

from schemas.messages import Extract, Extracted
from teikei.models import Model
from teikei.outline import Outline
from teikei.passages.model import PassageModel
from workers.store import Store
from workers.store.models import load_model
from workers.store.segments import load_programmes


def run(store: Store, task: Extract) -> Extracted:
    outline = Outline(load_programmes(store, task.programmes))
    models = [load_model(store, file) for file in task.models]
    return Extracted(files=[store.put_table("results", _results(outline, model, task)) for model in models])


def _results(outline: Outline, model: Model, task: Extract) -> pa.Table:
    """Each kind's code is imported only when it is needed."""
    if isinstance(model, PassageModel):
        from teikei.passages.finding import find_passages
        from teikei.places.locating import with_locations

        return with_locations(outline, find_passages(outline, model, task.reasons, task.fast))
    from teikei.trailers.composing import trailer_table
    from teikei.trailers.model import TrailerModel

    return trailer_table(outline, cast("TrailerModel", model), task.blurbs)
