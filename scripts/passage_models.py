"""Trains a bundled passage model: its first stage on what the networks saw, and the rest on what they did not.

On programmes that they were trained on, the networks are nearly always right, and stumps would trust them too far.
"""

from collections.abc import Iterable

from labelled import Labelled

from teikei.boosting.ensemble import Ensemble
from teikei.captions import read_file
from teikei.passages.cascade import Training, train_cascade
from teikei.passages.corpus import MemoryCorpus
from teikei.passages.methods import network_uses
from teikei.passages.model import FORMAT_WITH_NETWORKS, PassageModel
from teikei.passages.scoring import Labels

# Chosen on the held-out series. F1 for places is best a little lower, but dramas then give many wrong ones.
_THRESHOLDS = {"place": 0.35, "person": 0.2}


def corpus_of(programmes: Iterable[Labelled]) -> MemoryCorpus:
    return MemoryCorpus({one.programme: read_file(one.path) for one in programmes})


def labels_of(programmes: Iterable[Labelled], kind: str) -> Labels:
    labels = {one.programme: [label for label in one.labels if label.kind == kind] for one in programmes}
    return {programme: own for programme, own in labels.items() if own}


def first_stage(corpus: MemoryCorpus, programmes: Iterable[Labelled], kind: str) -> PassageModel:
    return train_cascade(corpus, Training(kind, stages=1), labels_of(programmes, kind))


def whole_model(corpus: MemoryCorpus, first: PassageModel, held_out: Iterable[Labelled]) -> PassageModel:
    networks = network_uses(first.kind)
    stages = [*first.stages, *(Ensemble() for _ in networks)]
    update = {"format": FORMAT_WITH_NETWORKS, "networks": networks, "stages": stages, "slope": 1.0, "intercept": 0.0}
    model = train_cascade(
        corpus, Training(first.kind), labels_of(held_out, first.kind), first.model_copy(update=update)
    )
    model.data |= {count: model.data[count] + first.data[count] for count in ("programmes", "passages")}
    model.threshold = _THRESHOLDS[model.kind]
    return model
