"""The users' table of other names for one thing: 江戸城 and 千代田城."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import pyarrow as pa

from schemas.manifest import Manifest
from schemas.tables import ALIASES
from teikei.errors import Invalid
from teikei.spelling import Phrase, fold
from workers.store import Store

if TYPE_CHECKING:
    from orchestration.archive.sheets import GivenFile

COLUMNS = {"name": ("名前", "名称", "正式名", "正式名称"), "alias": ("aliases", "別名", "別称")}
Aliases = dict[str, tuple[str, str]]  # by the folded alias: the name, and the alias as it was written


def read_aliases(store: Store, manifest: Manifest) -> Aliases:
    rows = store.get_table(manifest.aliases).to_pylist() if manifest.aliases else []
    return {fold(row["alias"]): (row["name"], row["alias"]) for row in rows}


def other_names(aliases: Aliases, key: str) -> list[str]:
    """The name and all the aliases of what a folded name or alias stands for."""
    key = fold(aliases[key][0]) if key in aliases else key
    names = {name for name in {name for name, _ in aliases.values()} if fold(name) == key}
    return [*sorted(names), *(alias for name, alias in aliases.values() if name in names)]


def add_aliases(store: Store, file: "GivenFile", replace: bool = False) -> int:
    """Every row of a sheet, or none. An alias that had another name moves to the new one."""
    # Imported late: it loads the kernels, which a search must not wait for.
    from orchestration.archive.sheets import RowFaults, read_sheet, read_text

    table = read_sheet(file, COLUMNS, list(COLUMNS))
    added: Aliases = {}

    def change(manifest: Manifest) -> None:
        faults, places = RowFaults(file), {}
        for row in table.rows:
            with faults.at(row):
                if not row.cells["name"] or not row.cells["alias"]:
                    raise Invalid("it needs both a name and an alias")
                name, alias = (unicodedata.normalize("NFC", read_text(table, row, column)) for column in COLUMNS)
                name_key, key = Phrase(name).key, Phrase(alias).key
                if name_key != key and fold(added.setdefault(key, (name, alias))[0]) != name_key:
                    raise Invalid(f"{alias!r} is already an alias of {added[key][0]!r}; keep one row")
                places[key] = row
        aliases = ({} if replace else read_aliases(store, manifest)) | added
        names = {fold(name): name for name, _ in aliases.values()}
        for key, (name, alias) in added.items():
            with faults.at(places[key]):
                if fold(name) in aliases:
                    raise Invalid(f"{name!r} is itself an alias; write {aliases[fold(name)][0]!r} as the name")
                if key in names:
                    raise Invalid(f"{alias!r} has aliases of its own; give them all to one name")
        faults.check()
        _keep(store, manifest, aliases.values())

    store.commit(change)
    return len(added)


def remove_aliases(store: Store, names: Collection[str]) -> int:
    """Each is an alias, or a name with all its aliases."""
    keys, removed = set(map(fold, names)), 0

    def change(manifest: Manifest) -> None:
        nonlocal removed
        aliases = read_aliases(store, manifest)
        kept = [pair for pair in aliases.values() if keys.isdisjoint(map(fold, pair))]
        if removed := len(aliases) - len(kept):
            _keep(store, manifest, kept)

    store.commit(change)
    return removed


def _keep(store: Store, manifest: Manifest, pairs: Iterable[tuple[str, str]]) -> None:
    rows = [{"name": name, "alias": alias} for name, alias in sorted(pairs)]
    manifest.aliases = store.put_table("labels", pa.Table.from_pylist(rows, ALIASES))
