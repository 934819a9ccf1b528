"""Which stored results users are given: those of the model in use, else of the models that were in use before it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple, Self

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.models import Chosen, model_in_use, named_model
from orchestration.archive.programmes import Archive
from schemas.manifest import CHAPTERS_KIND, Manifest, Results
from schemas.tables import RESULT_FILES
from teikei.passages.model import PassageModel
from teikei.passages.records import FINDER_VERSION
from teikei.trailers.records import COMPOSER_VERSION
from workers.store import Store, digest

_FLAGS = ("fast", "reasons", "trial")


class ResultsKey(NamedTuple):
    """How some results were made. As text, it is their key in the manifest."""

    content: str  # the model's digest, and the version of the code that ran it
    fast: bool = False  # the encoder stage was left out
    reasons: bool = False
    trial: bool = False  # the model was not in use

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = text.split("-")
        return cls("-".join(part for part in parts if part not in _FLAGS), *(flag in parts for flag in _FLAGS))

    def __str__(self) -> str:
        return "-".join([self.content, *(flag for flag in _FLAGS if getattr(self, flag))])

    def served_by(self) -> list["ResultsKey"]:
        """The keys whose results will do for this one, best first: full ones do for fast ones, and so on."""
        choices = sorted({False, self.fast}), sorted({self.reasons, True}), sorted({False, self.trial})
        return [ResultsKey(self.content, *flags) for flags in product(*choices)]


class Run(NamedTuple):
    """The part of one key's results that is to be read."""

    kind: str
    model: str
    threshold: float
    files: dict[str, list[str]]  # by segment
    key: ResultsKey


@lru_cache(maxsize=16)
def results_key(store: Store, model: Chosen, fast: bool = False, reasons: bool = False) -> ResultsKey:
    """By the model's content, since an upgrade may change a bundled model under its name."""
    version = COMPOSER_VERSION if model.kind == "trailer" else FINDER_VERSION
    content = f"{digest(model.load(store).to_bytes())[:16]}-{version}"
    return ResultsKey(content, fast and has_encoder_stage(store, model), reasons)


def has_encoder_stage(store: Store, model: Chosen) -> bool:
    loaded = model.load(store)
    return isinstance(loaded, PassageModel) and loaded.has_encoder_stage


def result_files(archive: Archive, key: ResultsKey | str) -> dict[str, list[str]]:
    """By segment."""
    files: dict[str, list[str]] = defaultdict(list)
    for row in _listing(archive.store, archive.manifest, key).to_pylist():
        files[row["segment"]] += [row["file"]] if row["file"] else []
    return dict(files)


def finished_segments(archive: Archive, key: ResultsKey) -> set[str]:
    """Those that have results which will do for this key, with no programme set aside."""
    finished = set[str]()
    for one in key.served_by():
        rows = _listing(archive.store, archive.manifest, one).to_pylist()
        finished |= {row["segment"] for row in rows} - {row["segment"] for row in rows if row["file"] is None}
    return finished


def model_runs(archive: Archive, model: Chosen, fast: bool = False, reasons: bool = False) -> list[Run]:
    """One model's stored results, published or not."""
    keys = results_key(archive.store, model, fast, reasons)._replace(trial=True).served_by()
    return [run._replace(model=model.name) for run in _runs(archive, keys)]


def published_runs(archive: Archive) -> list[Run]:
    """The passages that search, exports and reports give. Each segment has one run of each kind at most."""
    kinds = [kind for kind in archive.manifest.latest_results if kind != "trailer"]
    return [run for kind in kinds for run in _runs(archive, _published_keys(archive, kind))]


def add_results(store: Store, manifest: Manifest, model: Chosen, key: ResultsKey, listing: pa.Table) -> None:
    """Puts these rows of RESULT_FILES in place of any that the key has for their segments."""
    kept = without_segments(store, manifest, key, listing)
    loaded, entry = model.load(store), manifest.results.get(str(key))
    manifest.results[str(key)] = Results(
        kind=model.kind,
        model=model.name,
        file=store.put_table("results", pa.concat_tables([kept, listing])),
        threshold=loaded.threshold if isinstance(loaded, PassageModel) else 0.0,
        published=entry.published if entry else 0,
    )


def without_segments(store: Store, manifest: Manifest, key: ResultsKey | str, listing: pa.Table) -> pa.Table:
    """The key's rows of RESULT_FILES, but for the segments that are in this listing."""
    earlier = _listing(store, manifest, key)
    return earlier.filter(pc.invert(pc.is_in(earlier["segment"], listing["segment"])))


def publish(store: Store, manifest: Manifest, model: Chosen) -> None:
    """Puts the model's results, with those of its trials, before all others of their kind."""
    content = results_key(store, model).content
    every = ResultsKey(content, fast=True, trial=True).served_by()
    for key in every:
        if key.trial and str(key) in manifest.results:
            add_results(store, manifest, model, key._replace(trial=False), _listing(store, manifest, key))
            del manifest.results[str(key)]
    if keys := [str(key) for key in every if str(key) in manifest.results]:
        others = (one.published for key, one in manifest.results.items() if one.kind == model.kind and key not in keys)
        turn = max(others, default=0) + 1
        for text in keys:
            manifest.results[text].model, manifest.results[text].published = model.name, turn
        manifest.latest_results[model.kind] = keys[0]


def use_model(store: Store, manifest: Manifest, model: Chosen) -> None:
    """Promotes it with no comparison, and publishes what results it has."""
    if (current := model_in_use(manifest, model.kind)) and current.name != model.name:
        manifest.earlier_models.setdefault(model.kind, []).append(current.name)
    manifest.promoted[model.kind] = model.name
    if model.kind != "trailer":  # trailers are read from one run alone, so a partial one would hide the rest
        publish(store, manifest, model)


def promote(store: Store, name: str) -> Chosen:
    """`use_model`, in a commit of its own."""
    model = named_model(store.manifest(), name)
    store.commit(lambda manifest: use_model(store, manifest, model))
    return model


def drop_unpublished(store: Store, manifest: Manifest) -> None:
    """Forgets the results that no reader is given: trials, and those that later ones have replaced."""
    given = {str(run.key): list(run.files) for run in published_runs(Archive(store, manifest))}
    for key, results in list(manifest.results.items()):
        if key in given:
            listing = store.get_table(results.file)
            kept = listing.filter(pc.is_in(listing["segment"], pa.array(given[key], pa.string())))
            if len(kept) < len(listing):
                results.file = store.put_table("results", kept)
        elif key not in manifest.latest_results.values() and results.kind != CHAPTERS_KIND:
            del manifest.results[key]


def _published_keys(archive: Archive, kind: str) -> list[ResultsKey]:
    """The last published model's first, and a model's full results before its fast ones."""
    manifest = archive.manifest
    latest = ResultsKey.parse(manifest.latest_results[kind]).content
    entries = {ResultsKey.parse(text): one for text, one in reversed(manifest.results.items()) if one.kind == kind}

    def order(key: ResultsKey) -> tuple[int, ...]:
        if key.content == latest:
            return 0, key.fast, key.reasons
        # Format 1 numbers no publication. There, the run that has seen most comes first.
        turn = entries[key].published
        return (1, -turn, key.fast, key.reasons) if turn else (2, key.fast, -len(result_files(archive, key)))

    return sorted((key for key in entries if not key.trial), key=order)


def _runs(archive: Archive, keys: Iterable[ResultsKey]) -> Iterator[Run]:
    """Each segment goes to the first key that has it."""
    taken = set[str]()
    for key in keys:
        if left := {segment: own for segment, own in result_files(archive, key).items() if segment not in taken}:
            entry = archive.manifest.results[str(key)]
            yield Run(entry.kind, entry.model, entry.threshold, left, key)
            taken.update(left)


def _listing(store: Store, manifest: Manifest, key: ResultsKey | str) -> pa.Table:
    results = manifest.results.get(str(key))
    return store.get_table(results.file) if results else RESULT_FILES.empty_table()
