"""The index of names, with all the spellings, addresses and aliases of one name counted together."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.aliases import read_aliases
from orchestration.archive.search_index import Index
from orchestration.services.search.filters import Filters
from orchestration.services.search.hits import named_by
from orchestration.services.search.query import Query
from teikei.addresses import split_address
from teikei.arrays import Indices
from teikei.spelling import fold


def list_names(index: Index, filters: Filters, text: str | None = None) -> Iterator[dict[str, Any]]:
    """Most passages first. A name is shown as the alias table has it, else in its commonest spelling."""
    groups, titles = _groups(index)
    listed = pc.not_equal(index.names["key"], "").to_numpy()
    if text:
        listed &= np.isin(groups, groups[named_by(index, Query(index, text))])
    spellings = index.passages["name"].to_numpy()
    rows = np.flatnonzero(filters.passages(index) & listed[spellings])
    kinds = index.passages["kind"].take(rows).combine_chunks().dictionary_encode()
    entries = groups[spellings[rows]].astype(np.int64) * len(kinds.dictionary) + kinds.indices.to_numpy()
    entries, entry, counts = np.unique(entries, return_inverse=True, return_counts=True)
    programmes = np.bincount(_pairs(entry, index.passages["programme"].to_numpy()[rows])[0])
    owners, spellings, uses = _pairs(entry, spellings[rows])
    written = index.names["name"].take(spellings[np.lexsort((-uses, owners))])
    edges = np.searchsorted(owners, np.arange(len(entries) + 1))
    spans, kind_names = list(pairwise(edges.tolist())), kinds.dictionary.to_pylist()
    for one in np.lexsort((-programmes, -counts)).tolist():
        group, kind = divmod(int(entries[one]), len(kind_names))
        own = written[slice(*spans[one])].to_pylist()
        yield {
            "name": titles.get(group, own[0]),
            "kind": kind_names[kind],
            "passages": int(counts[one]),
            "programmes": int(programmes[one]),
            "spellings": own,
        }


def _groups(index: Index) -> tuple[Indices, dict[int, str]]:
    """A number for each spelling's group, and the names that the alias table gives to groups."""
    encoded = index.names["group"].combine_chunks().dictionary_encode()
    groups, aliases = encoded.indices.to_numpy().copy(), read_aliases(index.store, index.manifest)
    names = {key: name for key, (name, _) in aliases.items()} | {fold(name): name for name, _ in aliases.values()}
    names = {split_address(key)[1]: name for key, name in names.items()} | names
    places = pc.index_in(index.names["group"], pa.array(list(names), pa.string()))
    numbers: dict[str, int] = {}
    renumbered = np.array([numbers.setdefault(fold(name), len(groups) + len(numbers)) for name in names.values()])
    groups[pc.is_valid(places).to_numpy()] = renumbered[places.drop_null().to_numpy()]
    return groups, {numbers[fold(name)]: name for name in names.values()}


def _pairs(left: Indices, right: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct pairs in order, and their counts."""
    pairs, counts = np.unique(left.astype(np.int64) << 32 | right, return_counts=True)
    return pairs >> 32, pairs & 0xFFFFFFFF, counts
