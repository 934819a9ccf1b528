"""Makes examples from labelled programmes."""

from typing import cast

import pyarrow as pa
import pyarrow.compute as pc

from schemas.messages import Collect, Part
from teikei.labels import Label
from teikei.outline import Outline
from teikei.passages.collecting import Lesson, collect
from teikei.passages.model import PassageModel
from workers.store import Store
from workers.store.examples import write_part
from workers.store.models import load_model
from workers.store.segments import load_programmes


def run(store: Store, task: Collect) -> Part:
    programmes, model = load_programmes(store, task.programmes), cast("PassageModel", load_model(store, task.model))
    table = store.get_table(task.labels, Label._fields)
    labels = [Label(**row) for row in table.filter(pc.is_in(table["programme"], pa.array(programmes.ids))).to_pylist()]
    base = cast("PassageModel", load_model(store, task.base)) if task.base else None
    lesson = Lesson(task.part, task.unnamed, tuple(task.extents), tuple(task.without))
    return write_part(store, *collect(Outline(programmes), labels, model, base, lesson, task.fold))
