"""Divides some programmes into chapters."""

from schemas.messages import FindChapters, Written
from teikei.chapters.finding import chapter_table
from teikei.outline import Outline
from workers.store import Store
from workers.store.segments import load_programmes


def run(store: Store, task: FindChapters) -> Written:
    return Written(file=store.put_table("results", chapter_table(Outline(load_programmes(store, task.programmes)))))
