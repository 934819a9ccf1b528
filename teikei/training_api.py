"""Training and evaluation from files, in the caller's own process."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from teikei.api import AnyPath, Files, named_files
from teikei.base_model import Method, Model
from teikei.captions import Transcript, read_file
from teikei.errors import Invalid, TeikeiError
from teikei.labels import Label, Verdict, bare_name, read_kind
from teikei.models import bundled_kinds, bundled_model
from teikei.passages import evaluation
from teikei.passages.cascade import Training, train_cascade
from teikei.passages.corpus import MemoryCorpus
from teikei.passages.model import PassageModel
from teikei.passages.scoring import Labels
from teikei.spreadsheets import unguarded
from teikei.tables import read_table
from teikei.timecodes import parse_time

LabelSources = AnyPath | Iterable[AnyPath | Mapping[str, Any]]  # files, or records with their columns


def train(
    paths: Files,
    labels: LabelSources,
    kind: str,
    *,
    method: Method = "default",
    from_scratch: bool = False,
    stages: int | None = None,
    rounds: int | None = None,
    min_support: int | None = None,
    names: Sequence[str] = (),
    without: Sequence[str] = (),
) -> PassageModel:
    """A passage model from caption files and their labels: the one that `teikei train` makes of them."""
    training = _checked(Training(read_kind(kind), method, stages, rounds, min_support, names, without))
    boosts_on = training.kind in bundled_kinds() and method == "default" and not from_scratch
    base = _passage_model(bundled_model(training.kind)) if boosts_on else None
    corpus, labelled = _labelled_corpus(paths, labels, training.kind)
    return train_cascade(corpus, training, labelled, base)


def evaluate(
    paths: Files,
    labels: LabelSources,
    kind: str | None = None,
    *,
    model: Model | None = None,
    cross_validate: bool = False,
    method: Method = "default",
    stages: int | None = None,
    rounds: int | None = None,
    without: Sequence[str] = (),
    min_score: float | None = None,
    fast: bool = False,
) -> dict[str, Any]:
    """The report of `teikei evaluate`, for `model` or the kind's bundled one, on the programmes that it has not seen.

    With `cross_validate` or a training setting, the method is trained and scored in five folds instead.
    """
    kind = read_kind(kind) if kind else model.kind if model else None
    if not kind or (model and model.kind != kind):
        raise Invalid("Give a kind or a model, or a model of that kind.")
    training = _checked(Training(kind, method, stages, rounds, without=without))
    retrains = cross_validate or method != "default" or stages or rounds or without
    if model and retrains:
        raise Invalid("A trained model is scored as it is. Drop the training settings.")
    corpus, labelled = _labelled_corpus(paths, labels, kind)
    if retrains or not (model or kind in bundled_kinds()):
        return {"kind": kind} | evaluation.cross_validate(corpus, training, labelled, None, min_score, fast)
    report = evaluation.evaluate(corpus, _passage_model(model or bundled_model(kind)), labelled, min_score, fast)
    if report is None:
        raise Invalid(
            "No labelled passage is in a programme that is new to this model. Label others, or cross-validate."
        )
    return {"kind": kind} | report


def save_model(model: Model, path: AnyPath) -> None:
    """Writes the file that `load_model` and `teikei models import` read."""
    Path(path).write_bytes(model.to_bytes())


def _checked(training: Training) -> Training:
    if training.kind == "trailer":
        raise Invalid("Trailer models are trained and scored in a store. Run `teikei train trailer`.")
    if training.method not in ("default", "paper"):
        raise Invalid(f"There is no method {training.method!r}. The methods are default and paper.")
    if any(count is not None and count < 1 for count in (training.stages, training.rounds, training.min_support)):
        raise Invalid("`stages`, `rounds` and `min_support` must be 1 or more.")
    if isinstance(training.names, str) or isinstance(training.without, str):
        raise Invalid("`names` and `without` are lists of strings.")
    return training


def _passage_model(model: Model) -> PassageModel:
    assert isinstance(model, PassageModel)  # the only other kind is refused by `_checked`
    return model


def _labelled_corpus(paths: Files, sources: LabelSources, kind: str) -> tuple[MemoryCorpus, Labels]:
    """Labels of programmes that are not among the files are left out, so that one label file serves any split."""
    files, transcripts, labels = named_files(paths), dict[str, Transcript](), defaultdict(set)
    for where, cells in _label_rows(sources):
        try:
            label = _label(cells)
            if label.kind == kind and label.programme in files:
                if label.programme not in transcripts:
                    transcripts[label.programme] = read_file(files[label.programme])
                _check_against(label, transcripts[label.programme])
                labels[label.programme].add(label)
        except TeikeiError as error:
            raise Invalid(f"{where}: {error}") from error
    if not labels:
        raise Invalid(f"No {kind} label is for one of these files. A label's `programme` is the file's stem.")
    return MemoryCorpus(transcripts), {programme: sorted(labels[programme]) for programme in sorted(labels)}


def _label_rows(sources: LabelSources) -> Iterator[tuple[str, Mapping[str, str]]]:
    """Where each row is, for messages, and its cells."""
    for number, source in enumerate([sources] if isinstance(sources, str | PathLike) else sources, 1):
        if isinstance(source, Mapping):
            yield (
                f"label {number}",
                {name: "" if source.get(name) is None else str(source[name]) for name in Label._fields},
            )
        else:
            table = read_table(
                Path(source).read_bytes(), str(source), dict.fromkeys(Label._fields, ()), Label._fields[:5]
            )
            for row in table.rows:
                yield f"{source}, row {row.line}", {name: unguarded(cell) for name, cell in row.cells.items()}


def _label(cells: Mapping[str, str]) -> Label:
    if (verdict := cells["verdict"].lower() or "yes") not in list(Verdict):
        raise Invalid(f"{cells['verdict']!r} is no verdict; write yes, no or complete")
    programme, name = (unicodedata.normalize("NFC", cells[column]) for column in ("programme", "name"))
    start, end = parse_time(cells["start"]), parse_time(cells["end"])
    return Label(programme, start, end, read_kind(cells["kind"]), "" if verdict == Verdict.COMPLETE else name, verdict)


def _check_against(label: Label, transcript: Transcript) -> None:
    sentences = zip(transcript.texts, transcript.starts or (), transcript.ends or (), strict=False)
    text = "".join(text for text, start, end in sentences if start < label.end and label.start < end)
    if not text or label.end <= label.start:
        raise Invalid(f"{label.programme!r} has no captions between these times")
    if bare_name(label.name) not in bare_name(text):
        raise Invalid(f"{label.name!r} is not in the captions between these times; copy the name as it stands there")
