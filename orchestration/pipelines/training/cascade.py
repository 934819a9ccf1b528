"""Trains a passage model stage by stage. The paper's method and the default are two settings of this one loop."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Literal, cast

import numpy as np
import pyarrow as pa

from orchestration.archive.models import choose_model
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.pipelines.training.ensembles import Learned, joined_labelling, learn
from schemas.jobs import Recipe
from schemas.messages import Collect, Part, Rows
from schemas.tables import LABELS
from teikei.arrays import Hashes, offsets_of
from teikei.boosting.calibration import calibrate
from teikei.boosting.loop import FOLDS
from teikei.errors import TeikeiError
from teikei.hashing import word_hash
from teikei.labels import Label, Verdict
from teikei.passages.candidates import candidate_marks
from teikei.passages.methods import DEFAULT_STAGES, FAMILIES, PAPER_STAGES, span_learning, stage_learning
from teikei.passages.model import PassageModel
from workers.store.examples import SCRATCH, labelling_of, read_examples
from workers.store.models import load_model

_PROGRAMMES_IN_PART = 48


def train_passages(job: Job, archive: Archive, recipe: Recipe, labels: Mapping[str, Sequence[Label]]) -> PassageModel:
    if unknown := set(recipe.without) - set(FAMILIES):
        raise TeikeiError(f"There is no family {min(unknown)!r}. The families are {', '.join(FAMILIES)}.")
    cascade = _Cascade(job, archive, recipe, labels)
    if recipe.method == "paper":
        cascade.train_as_in_paper()
    else:
        cascade.train_by_default()
    return cascade.model


class _Cascade:
    def __init__(self, job: Job, archive: Archive, recipe: Recipe, labels: Mapping[str, Sequence[Label]]) -> None:
        self._job, self._recipe = job, recipe
        flat = [label for programme in sorted(labels) for label in labels[programme]]
        self._passages = [label for label in flat if label.verdict == Verdict.YES]
        self._any_complete = any(label.verdict == Verdict.COMPLETE for label in flat)
        # A reviewer's verdict on one nameless passage does not mean that the complete ranges list them.
        self._lists_unnamed = any(
            span.verdict == Verdict.COMPLETE and span.start <= label.start < span.end
            for label in self._passages
            if not label.name
            for span in labels[label.programme]
        )
        self._base_file = choose_model(archive.manifest, recipe.kind, recipe.base).file if recipe.base else None
        self._base = cast("PassageModel", load_model(job.store, self._base_file)) if self._base_file else None
        if not flat or not (self._passages or self._base):
            raise TeikeiError(f"No {recipe.kind} passage is labelled. Run `teikei labels add FILE` first.")
        if self._base and "paper" in (recipe.method, self._base.method):
            raise TeikeiError("The paper's method neither boosts on from a model nor gives one to boost on from.")
        self._labels = job.store.put_table(SCRATCH, pa.Table.from_pylist([label._asdict() for label in flat], LABELS))
        self._groups = _in_folds(archive, labels, {label.programme for label in self._passages})
        self._extents: list[tuple[int, int]] = []
        base = self._base or PassageModel(kind=recipe.kind, marks=0)
        self.model = PassageModel(
            kind=recipe.kind,
            method=recipe.method,
            marks=candidate_marks(recipe.kind, recipe.method),
            names=sorted({*base.names, *recipe.names}),
            data={"programmes": len(labels), "passages": len(self._passages)},
            trained_on=sorted({*base.trained_on, *archive.marks(labels).values()}),
        )
        # A fold's examples for a later stage come from stages that never saw that fold.
        self._fold_models = [self.model.model_copy(update={"stages": [], "trained_on": []}) for _ in range(FOLDS)]

    def train_as_in_paper(self) -> None:
        """Section 3.4: the same positives each time, and as many unused negatives that the stages so far accept."""
        windows = [
            (one.windows, one.labelling.signs > 0)
            for one in (read_examples(self._job.store, part) for part in self.collect("positives"))
        ]
        self._extents = [
            (int(back), int(on))
            for some, positive in windows
            for back, on in zip(some.back[positive], some.on[positive], strict=True)
        ]
        used: Hashes = np.zeros(0, np.uint64)
        for number in range(1, (self._recipe.stages or PAPER_STAGES) + 1):
            parts = self.collect(f"stage {number}")
            ids, signs, _, _ = joined_labelling(parts)
            drawn = np.setdiff1d(ids[signs < 0], used)[: np.sum(signs > 0)]  # ids are hashes, so this is random
            if not len(drawn):  # nothing is left for another stage to reject
                break
            used = np.concatenate([used, drawn])
            chosen, edges = (
                (signs > 0) | np.isin(ids, drawn),
                offsets_of(np.array([len(labelling_of(part).ids) for part in parts])),
            )
            for part, (first, end) in zip(parts, pairwise(edges), strict=True):
                part.chosen = np.flatnonzero(chosen[first:end]).tolist()
            self._add_stage(number, parts)
        self.model.slope = 2.0  # AdaBoost's margin estimates half the log-odds

    def train_by_default(self) -> None:
        for number in range(
            1, (self._recipe.stages or len(self._base.stages if self._base else range(DEFAULT_STAGES))) + 1
        ):
            learned = self._add_stage(number, self.collect(f"stage {number}"))
        for side in ("before", "after"):
            base = self._base.spans[side] if self._base else None
            parts = self.collect(f"span {side}", side)
            self.model.spans[side] = learn(self._job, f"span {side}", parts, span_learning(), base, bool(base)).ensemble
        named = max(len(self._passages), 1)
        start = (self._base.slope, self._base.intercept, self._base.threshold) if self._base else None
        fitted = calibrate(learned.margins, learned.labelling.signs, named, start)
        self.model.slope, self.model.intercept, self.model.threshold, self.model.scores = fitted
        if start and not self._any_complete:
            # Review verdicts come from around the threshold, so they can't say where it should be for all keys.
            self.model.slope, self.model.intercept, self.model.threshold = start

    def _add_stage(self, number: int, parts: list[Part]) -> Learned:
        recipe, base = self._recipe, self._base.part("stage", number - 1) if self._base else None
        learning = stage_learning(recipe.method, number, recipe.without)
        learning = learning._replace(
            rounds=recipe.rounds or learning.rounds, min_support=recipe.min_support or learning.min_support
        )
        boost_on = recipe.method == "default" and (number > 1 or bool(base))
        learned = learn(self._job, f"stage {number}", parts, learning, base, boost_on)
        self.model.stages.append(learned.ensemble)
        self.model.data[f"stage {number} positives"] = int(np.sum(learned.labelling.signs > 0))
        self.model.data[f"stage {number} negatives"] = int(np.sum(learned.labelling.signs < 0))
        for fold, model in enumerate(self._fold_models):
            model.stages.append(learned.folds[fold % len(learned.folds)])
        return learned

    def collect(self, name: str, part: Literal["stage", "before", "after"] = "stage") -> list[Part]:
        models = [self._job.store.put(SCRATCH, model.to_bytes(), "json") for model in self._fold_models]
        tasks = (
            Collect(
                programmes=programmes,
                labels=self._labels,
                model=models[fold],
                base=self._base_file,
                fold=fold,
                part=part,
                unnamed=self._lists_unnamed,
                extents=self._extents,
                without=self._recipe.without,
            )
            for fold, programmes in self._groups
        )
        parts = self._job.map(f"{name}: collecting examples", tasks)
        if not self.model.stages and not self._base:
            self._check_both_signs(parts)
        return parts

    def _check_both_signs(self, parts: Sequence[Part]) -> None:
        signs, kind = joined_labelling(parts).signs, self._recipe.kind
        if not np.any(signs > 0):
            raise TeikeiError(
                f"None of the labelled {kind} names is a key. List them in a file, and give it as --names."
            )
        if not np.any(signs < 0):
            raise TeikeiError(f"The {kind} labels give no negatives. Add `complete` ranges or `no` rows.")


def _in_folds(
    archive: Archive, programmes: Collection[str], with_passages: Collection[str]
) -> list[tuple[int, list[Rows]]]:
    """The programmes of each collecting task. They depend on the labels alone, never on the workers."""
    # Dealt like cards, so that even a few programmes with passages are spread over the folds.
    order = sorted(programmes, key=lambda one: (one not in with_passages, word_hash(archive.first_version(one))))
    folds = {group: place % FOLDS for place, group in enumerate(dict.fromkeys(map(archive.first_version, order)))}
    rows = archive.rows(programmes)
    groups = []
    for fold in range(FOLDS):
        own = [one for one in rows if folds[archive.first_version(one.programme)] == fold]
        count = -(-len(own) // _PROGRAMMES_IN_PART)
        groups += [(fold, own[part * len(own) // count : (part + 1) * len(own) // count]) for part in range(count)]
    return groups


def count_negatives(job: Job, archive: Archive, model: PassageModel, labels: Mapping[str, Sequence[Label]]) -> int:
    """The keys that the labels put outside every passage."""
    recipe = Recipe(kind=model.kind, method=model.method, names=model.names, without=FAMILIES)
    return int(np.sum(joined_labelling(_Cascade(job, archive, recipe, labels).collect("keys")).signs < 0))
