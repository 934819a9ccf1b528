"""The store's models, and which one is used."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from schemas.manifest import Manifest, ModelEntry
from teikei.errors import Invalid, NotFound
from teikei.models import Model, bundled_kinds
from workers.store import Store
from workers.store.models import BUNDLED_PREFIX, load_model

_NAME = re.compile(r"\w[\w.+-]{0,79}")


class Chosen(NamedTuple):
    name: str
    kind: str
    file: str

    def load(self, store: Store) -> Model:
        return load_model(store, self.file)


def bundled(kind: str) -> Chosen:
    return Chosen(f"bundled-{kind}", kind, BUNDLED_PREFIX + kind)


def all_models(manifest: Manifest) -> dict[str, Chosen]:
    stored = [Chosen(name, entry.kind, entry.file) for name, entry in manifest.models.items()]
    return {model.name: model for model in [*map(bundled, bundled_kinds()), *stored]}


def named_model(manifest: Manifest, name: str) -> Chosen:
    """A kind's name stands for the model in use."""
    models = all_models(manifest)
    name = (
        name
        if name in models
        else manifest.promoted.get(name) or (bundled(name).name if name in bundled_kinds() else name)
    )
    if name not in models:
        raise NotFound(f"There is no model {name!r}. The models are {', '.join(list(models)[-12:])}.")
    return models[name]


def choose_model(manifest: Manifest, kind: str, name: str | None = None) -> Chosen:
    """The one named, else the promoted one, else the bundled one."""
    if name is None and kind not in manifest.promoted and kind not in bundled_kinds():
        raise NotFound(f"There is no model for {kind!r}. Add labels of that kind, then run `teikei train {kind}`.")
    model = named_model(
        manifest, bundled(kind).name if name == "bundled" else name or manifest.promoted.get(kind) or bundled(kind).name
    )
    if model.kind != kind:
        raise Invalid(f"The model {model.name!r} is for {model.kind}, not {kind}. See `teikei models list`.")
    return model


def model_in_use(manifest: Manifest, kind: str) -> Chosen | None:
    return choose_model(manifest, kind) if kind in (*manifest.promoted, *bundled_kinds()) else None


def is_in_use(manifest: Manifest, model: Chosen) -> bool:
    current = model_in_use(manifest, model.kind)
    return current is not None and current.file == model.file


def passage_models(manifest: Manifest, kinds: list[str], name: str | None = None) -> list[Chosen]:
    """With no kind given, the named model's, or else every kind of passage that has a model."""
    if not kinds and name not in (None, "bundled"):
        kinds = [named_model(manifest, str(name)).kind]
    if "trailer" in kinds:
        raise Invalid("Trailers are not passages. Run `teikei trailer`.")
    every = [kind for kind in [*bundled_kinds(), *([] if name else manifest.promoted)] if kind != "trailer"]
    return [choose_model(manifest, kind, name) for kind in dict.fromkeys(kinds or every)]


def check_name(name: str | None) -> None:
    if name is not None and (not _NAME.fullmatch(name) or name.startswith("bundled")):
        raise Invalid(f"{name!r} can't name a model. Use letters, digits and . + - _, and don't start with bundled.")


def save_model(store: Store, model: Model, name: str | None = None) -> Chosen:
    """A model that had the name stays, under a longer one. A kind's first model is promoted if none is bundled."""
    check_name(name)
    file = store.put("models", model.to_bytes(), "json")
    chosen = Chosen(name or f"{model.kind}-{_short(file)}", model.kind, file)
    entry = ModelEntry(
        kind=model.kind, method=model.method, file=file, created=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    )

    def change(manifest: Manifest) -> None:
        earlier = manifest.models.get(chosen.name)
        if earlier and earlier.file != file:
            manifest.models[renamed := f"{chosen.name}-{_short(earlier.file)}"] = manifest.models.pop(chosen.name)
            if manifest.promoted.get(earlier.kind) == chosen.name:
                manifest.promoted[earlier.kind] = renamed
            for names in manifest.earlier_models.values():
                names[:] = [renamed if one == chosen.name else one for one in names]
            for results in manifest.results.values():
                if results.model == chosen.name:
                    results.model = renamed
        manifest.models.setdefault(chosen.name, entry)
        if model.kind not in bundled_kinds():
            manifest.promoted.setdefault(model.kind, chosen.name)

    store.commit(change)
    return chosen


def _short(file: str) -> str:
    return file.rpartition("/")[2][:8]
