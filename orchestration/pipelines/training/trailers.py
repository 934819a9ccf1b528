"""Trains a trailer model: one ensemble for each role, by the engine that trains passage models."""

from collections.abc import Collection, Sequence
from typing import cast

from orchestration.archive.models import choose_model
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.training.ensembles import StoredExamples
from schemas.jobs import Recipe
from schemas.messages import CollectRole, CountWords
from teikei.base_model import SEEN_BY_BASE
from teikei.boosting.folds import FOLDS, deal
from teikei.boosting.learning import learn
from teikei.errors import TeikeiError
from teikei.hashing import word_hash
from teikei.trailers.collecting import closing_words
from teikei.trailers.examples import ROLES, Example
from teikei.trailers.frequencies import Frequencies
from teikei.trailers.model import LEARNING, NODES, TrailerModel
from workers.store.examples import SCRATCH
from workers.store.models import load_model

_PROGRAMMES_IN_TASK = 48
# Fewer programmes say less of a word than the bundled frequencies do, and more add little.
_FEWEST_COUNTED, _MOST_COUNTED = 200, 3000
_WORDS_IN_ONE_OF = 400  # programmes; rarer words are not listed


def train_trailers(
    job: Job, archive: Archive, recipe: Recipe, examples: Sequence[Example], start: TrailerModel | None = None
) -> TrailerModel:
    """`start` is the model before it has learned anything. By default it has the archive's word frequencies."""
    if recipe.stages or recipe.names or recipe.without:
        raise TeikeiError("--stages, --names and --without are for passages. Drop them to train trailers.")
    model = (start or untrained(job, archive, recipe)).model_copy(deep=True)
    base_file = choose_model(archive.manifest, "trailer", recipe.base).file if recipe.base else None
    base = cast("TrailerModel", load_model(job.store, base_file)) if base_file else None
    # The paper learns from the trailers' own lines alone.
    spoken = [one for one in examples if one.programme and model.method == "default"]
    written = [one for one in examples if one.trailer]
    model.data = {"trailers": len(written), "programmes": len(spoken)}
    marks = archive.marks([one.programme for one in [*written, *spoken] if one.programme])
    model.trained_on = sorted({*marks.values(), *(base.trained_on if base else ())})
    if base:
        model.data[SEEN_BY_BASE] = len(archive.seen_by(base.trained_on, marks))
    if model.method == "paper":
        model.closing_words = closing_words(written, model.frequencies)

    learning = LEARNING[model.method]
    learning = learning._replace(
        rounds=recipe.rounds or learning.rounds, min_support=recipe.min_support or learning.min_support
    )
    lessons = _lessons(job, archive, written, spoken, job.store.put(SCRATCH, model.to_bytes(), "json"), base_file)
    if not lessons:
        raise TeikeiError("There are no example trailers to learn from. Add some with `teikei labels add`.")
    for role in ROLES:
        parts = job.map(f"{role}: collecting examples", (one.model_copy(update={"role": role}) for one in lessons))
        lines = StoredExamples(job, role, parts)
        positives = int((lines.labelling.signs > 0).sum())
        if not positives and not base:
            raise TeikeiError(f"No example trailer has a line of the role {role}. Add some with `teikei labels add`.")
        model.roles[role] = learn(lines, learning, base.roles[role] if base else None, bool(base)).ensemble
        model.data[f"{role} lines"] = positives
    return model


def untrained(job: Job, archive: Archive, recipe: Recipe) -> TrailerModel:
    model = TrailerModel(method=recipe.method, nodes=NODES[recipe.method])
    if len(archive.ids) >= _FEWEST_COUNTED:
        model.archive = count_words(job, archive, sorted(archive.ids, key=word_hash)[:_MOST_COUNTED])
    return model


def count_words(job: Job, archive: Archive, programmes: Collection[str]) -> Frequencies:
    rows = sorted(archive.rows(archive.one_version_each(programmes)), key=lambda one: one.segment)
    firsts = range(0, len(rows), _PROGRAMMES_IN_TASK)
    replies = job.map("Counting words", (CountWords(programmes=rows[at : at + _PROGRAMMES_IN_TASK]) for at in firsts))
    counts = (Frequencies.model_validate_json(reply.data) for reply in replies)
    return Frequencies.joined(counts, max(len(rows) // _WORDS_IN_ONE_OF, 2))


def _lessons(
    job: Job, archive: Archive, written: Sequence[Example], spoken: Sequence[Example], model: str, base: str | None
) -> list[CollectRole]:
    """The collecting tasks of any one role. They depend on the examples alone, never on the workers."""
    rows, lessons = {one.programme: one for one in archive.rows([str(one.programme) for one in spoken])}, []
    # A programme and its written trailer share a fold. Tagged programmes weigh most, so they are dealt out first.
    order = sorted({one.name: one for one in [*written, *spoken]}.values(), key=lambda one: one.dealing_order)
    folds = deal(one.name for one in order)
    for fold in range(FOLDS):
        for examples in (written, spoken):
            own = [one for one in examples if folds[one.name] == fold]
            for first in range(0, len(own), _PROGRAMMES_IN_TASK):
                some = own[first : first + _PROGRAMMES_IN_TASK]
                lines = "\n".join(one.model_dump_json() for one in some).encode()
                lessons.append(
                    CollectRole(
                        examples=job.store.put(SCRATCH, lines, "jsonl"),
                        programmes=[rows[str(one.programme)] for one in some] if examples is spoken else [],
                        model=model,
                        base=base,
                        fold=fold,
                        role=ROLES[0],
                    )
                )
    return lessons
