"""Trains a passage model stage by stage. The paper's method and the default are two settings of this one loop."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from teikei.arrays import Hashes
from teikei.base_model import SEEN_BY_BASE, Method
from teikei.boosting.calibration import calibrate
from teikei.boosting.folds import FOLDS, deal_folds
from teikei.boosting.learning import ExampleSet, Learned, learn
from teikei.boosting.loop import trust_in
from teikei.errors import Invalid
from teikei.labels import Verdict
from teikei.networks.weights import trained_on
from teikei.passages.candidates import candidate_marks
from teikei.passages.collecting import Lesson
from teikei.passages.corpus import Batch, Corpus, Versions
from teikei.passages.methods import (
    FAMILIES,
    PAPER_STAGES,
    STAGES_WITHOUT_NETWORKS,
    network_uses,
    span_learning,
    stage_learning,
)
from teikei.passages.model import FORMAT_WITH_NETWORKS, NetworkUse, PassageModel
from teikei.passages.scoring import Labels

_PROGRAMMES_IN_BATCH = 48


class Training(NamedTuple):
    """How to train. None leaves a setting to the method."""

    kind: str
    method: Method = "default"
    stages: int | None = None
    rounds: int | None = None
    min_support: int | None = None
    names: Sequence[str] = ()  # the user's own, for the key finder
    without: Sequence[str] = ()  # families of patterns to leave out


def train_cascade(corpus: Corpus, training: Training, labels: Labels, base: PassageModel | None = None) -> PassageModel:
    """A model from these labels, boosted on from `base` if there is one."""
    if unknown := set(training.without) - set(FAMILIES):
        raise Invalid(f"There is no family {min(unknown)!r}. The families are {', '.join(FAMILIES)}.")
    if base and "paper" in (training.method, base.method):
        raise Invalid("The paper's method neither boosts on from a model nor gives one to boost on from.")
    cascade = _Cascade(corpus, training, labels, base)
    if training.method == "paper":
        cascade.train_as_in_paper()
    else:
        cascade.train_by_default()
    return cascade.model


def count_negatives(corpus: Corpus, model: PassageModel, labels: Labels) -> int:
    """The keys that the labels put outside every passage."""
    training = Training(model.kind, model.method, names=model.names, without=FAMILIES)
    return int(np.sum(_Cascade(corpus, training, labels, None).collect("keys").labelling.signs < 0))


class _Cascade:
    def __init__(self, corpus: Corpus, training: Training, labels: Labels, base: PassageModel | None) -> None:
        self._corpus, self._training, self._labels, self._base = corpus, training, labels, base
        flat = [label for own in labels.values() for label in own]
        self._passages = [label for label in flat if label.verdict == Verdict.YES]
        if not flat or not (self._passages or base):
            raise Invalid(f"No {training.kind} passage is labelled. Run `teikei labels add FILE` first.")
        self._any_complete = any(label.verdict == Verdict.COMPLETE for label in flat)
        # A reviewer's verdict on one nameless passage does not mean that the complete ranges list them.
        lists_unnamed = any(
            span.verdict == Verdict.COMPLETE and span.start <= label.start < span.end
            for label in self._passages
            if not label.name
            for span in labels[label.programme]
        )
        self._lesson = Lesson("stage", lists_unnamed, without=tuple(training.without))
        self._batches = _in_folds(corpus.versions, labels, {label.programme for label in self._passages})
        networks, self._trust = _networks(training, base), 0.0
        self._seen_before = {*(base.trained_on if base else ()), *seen_by_networks(networks)}
        self.model = PassageModel(
            format=FORMAT_WITH_NETWORKS if networks else 1,
            networks=networks,
            kind=training.kind,
            method=training.method,
            marks=candidate_marks(training.kind, training.method),
            names=sorted({*(base.names if base else ()), *training.names}),
            data={"programmes": len(labels), "passages": len(self._passages)},
            trained_on=sorted({*self._seen_before, *corpus.versions.marks(labels).values()}),
        )
        # A fold's examples for a later stage come from stages that never saw that fold.
        self._fold_models = [self.model.model_copy(update={"stages": [], "trained_on": []}) for _ in range(FOLDS)]

    def train_as_in_paper(self) -> None:
        """Section 3.4: the same positives each time, and as many unused negatives that the stages so far accept."""
        extents = [
            (int(back), int(on))
            for part in self.collect("positives").parts()
            for back, on, sign in zip(part.windows.back, part.windows.on, part.labelling.signs, strict=True)
            if sign > 0
        ]
        self._lesson = self._lesson._replace(extents=tuple(extents))
        used: Hashes = np.zeros(0, np.uint64)
        for number in range(1, (self._training.stages or PAPER_STAGES) + 1):
            examples = self.collect(f"stage {number}")
            ids, signs, _, _ = examples.labelling
            drawn = np.setdiff1d(ids[signs < 0], used)[: np.sum(signs > 0)]  # ids are hashes, so this is random
            if not len(drawn):  # nothing is left for another stage to reject
                break
            used = np.concatenate([used, drawn])
            self._add_stage(number, examples.subset((signs > 0) | np.isin(ids, drawn)))
        self.model.slope = 2.0  # AdaBoost's margin estimates half the log-odds

    def train_by_default(self) -> None:
        base, model = self._base, self.model
        usual = 1 + len(model.networks)
        if not model.networks and not (base and base.networks):
            usual = len(base.stages) if base else STAGES_WITHOUT_NETWORKS
        numbers = range(1, (self._training.stages or usual) + 1)
        stages = [self._add_stage(number, self.collect(f"stage {number}")) for number in numbers]
        for side in ("before", "after"):
            examples = self.collect(f"span {side}", side)
            self.model.spans[side] = learn(
                examples, span_learning(), base.spans[side] if base else None, bool(base)
            ).ensemble
        model.slope, model.intercept, model.threshold, model.scores = self._calibrated(stages)
        if model.has_encoder_stage:
            model.fast_line = self._calibrated(stages[: model.fast_stages])[:2]
        if self._seen_before:
            self.model.data[SEEN_BY_BASE] = len(self._corpus.versions.seen_by(self._seen_before, self._labels))
            self.model.scores = self.model.held_out_scores

    def _calibrated(self, stages: Sequence[Learned]) -> tuple[float, float, float, dict[str, float]]:
        """The slope, intercept, threshold and scores after these stages."""
        base = self._base.cut_short(len(stages)) if self._base else None
        start = (base.slope, base.intercept, base.threshold) if base else None
        fitted = calibrate(stages[-1].margins, stages[-1].labelling.signs, max(len(self._passages), 1), start)
        # Review verdicts are no random draw of the keys, so they can't say where the threshold should be for all.
        return (*start, fitted[3]) if start and not self._any_complete else fitted

    def collect(self, name: str, part: Literal["stage", "before", "after"] = "stage") -> ExampleSet:
        batches = [Batch(programmes, fold, self._fold_models[fold]) for fold, programmes in self._batches]
        examples = self._corpus.collect(name, batches, self._labels, self._base, self._lesson._replace(part=part))
        if not self.model.stages and not self._base:
            self._check_both_signs(examples)
        return examples

    def _add_stage(self, number: int, examples: ExampleSet) -> Learned:
        training, base = self._training, self._base.part("stage", number - 1) if self._base else None
        learning = stage_learning(training.method, number, training.without, self.model.network_of(number - 1))
        learning = learning._replace(
            rounds=training.rounds or learning.rounds, min_support=training.min_support or learning.min_support
        )
        if number == 1 and self.model.networks:
            # The earlier stages may leave a later one no negatives, and it must still be able to overrule its network.
            self._trust = trust_in(examples.labelling.signs)
        boost_on = training.method == "default" and (number > 1 or bool(base))
        learned = learn(examples, learning, base, boost_on, self._trust)
        self.model.stages.append(learned.ensemble)
        self.model.data[f"stage {number} positives"] = int(np.sum(learned.labelling.signs > 0))
        self.model.data[f"stage {number} negatives"] = int(np.sum(learned.labelling.signs < 0))
        for fold, model in enumerate(self._fold_models):
            model.stages.append(learned.folds[fold % len(learned.folds)])
        return learned

    def _check_both_signs(self, examples: ExampleSet) -> None:
        signs, kind = examples.labelling.signs, self._training.kind
        if not np.any(signs > 0):
            raise Invalid(f"None of the labelled {kind} names is a key. Train with a list of your own `names`.")
        if not np.any(signs < 0):
            raise Invalid(f"The {kind} labels give no negatives. Add `complete` ranges or `no` rows.")


def _networks(training: Training, base: PassageModel | None) -> list[NetworkUse]:
    """Stumps mean something only beside the networks that they were trained with, so a base model's are kept."""
    if training.method == "paper":
        return []
    uses = network_uses(training.kind, training.without) if base is None else base.networks
    uses = list(takewhile(lambda use: use.network not in training.without, uses))
    return uses[: training.stages - 1] if training.stages else uses


def seen_by_networks(networks: Sequence[NetworkUse]) -> list[str]:
    """The marks of the programmes whose labels reach a model through its networks. A user's own kind gets none."""
    return trained_on() if any(use.weight for use in networks) else []


def _in_folds(
    versions: Versions, programmes: Collection[str], with_passages: Collection[str]
) -> list[tuple[int, list[str]]]:
    """Each batch's fold and programmes. They depend on the labels alone, never on the workers."""
    groups = {programme: versions.first_version(programme) for programme in sorted(programmes)}
    folds, batches = deal_folds(groups.values(), {groups[programme] for programme in with_passages}), []
    for fold in range(FOLDS):
        own = [programme for programme, group in groups.items() if folds[group] == fold]
        count = -(-len(own) // _PROGRAMMES_IN_BATCH)
        batches += [(fold, own[part * len(own) // count : (part + 1) * len(own) // count]) for part in range(count)]
    return batches
