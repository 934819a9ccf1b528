"""The index of names, with all the spellings, addresses and aliases of one name counted together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tantivy import Query

from orchestration.archive.search.fields import all_of, any_of
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from orchestration.services.search.query import Request
from orchestration.services.search.repeats import unrepeated
from teikei.addresses import group_keys, split_address
from teikei.spelling import fold
from workers.store import Store


def in_programmes(store: Store, filters: Filters, names: Sequence[str]) -> Filters:
    """With the programmes that a user means by these ids or file names."""
    if not names:
        return filters
    from orchestration.archive.programmes import Archive  # it loads the kernels

    return replace(filters, programmes=list(map(Archive(store).resolve, names)))


class _Name:
    def __init__(self) -> None:
        self.passages, self.programmes, self.spellings = 0, set[str](), Counter[str]()


def list_names(index: Index, filters: Filters, text: str | None = None) -> Iterator[dict[str, Any]]:
    """Most passages first. A name is shown as the alias table has it, else in its commonest spelling."""
    passing = unrepeated(index, filters)
    lines = _listed(index, passing)
    keys = list({key for _, key, *_ in lines})
    groups, titles = _groups(index, keys)
    if text:
        named = any_of(query for _, query in Request(index, text).name_steps())
        wanted = {groups[key] for _, key, *_ in _listed(index, all_of(named, passing))}
        lines = [line for line in lines if groups[line[1]] in wanted]
    names: dict[tuple[str, str], _Name] = defaultdict(_Name)
    for kind, key, spelling, programme, count in lines:
        name = names[groups[key], kind]
        name.passages += count
        name.programmes.add(programme)
        name.spellings[spelling] += count
    for group, kind in sorted(names, key=lambda one: (-names[one].passages, -len(names[one].programmes), one)):
        name = names[group, kind]
        spellings = sorted(name.spellings, key=lambda one: (-name.spellings[one], -len(one), one))
        yield {
            "name": titles.get(group, spellings[0]),
            "kind": kind,
            "passages": name.passages,
            "programmes": len(name.programmes),
            "spellings": spellings,
        }


def _listed(index: Index, passages: Query) -> list[tuple[str, str, str, str, int]]:
    """The kind, folded name, name and programme of the named passages, with how many have those four."""
    return [(*line.split("\0", 3), count) for line, count in index.terms("listed", passages)]  # type: ignore[misc]


def _groups(index: Index, keys: Sequence[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Each folded name's group, and the names that the alias table gives to groups."""
    names = {key: name for key, (name, _) in index.aliases.items()}
    names |= {fold(name): name for name, _ in index.aliases.values()}
    names = {split_address(key)[1]: name for key, name in names.items()} | names
    groups = {
        key: fold(names[group]) if group in names else group for key, group in zip(keys, group_keys(keys), strict=True)
    }
    return groups, {fold(name): name for name in names.values()}
