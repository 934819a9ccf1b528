"""The scratch files of a training."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.messages import Part
from schemas.packing import pack_arrays, unpack_arrays
from teikei.arrays import Hashes
from teikei.boosting.examples import Examples, Labelling, Patterns, Vocabulary, subtree_rows
from teikei.patterns.facts import Fact
from teikei.patterns.subtrees import MAX_NODES
from teikei.patterns.windows import Windows
from workers.store.store import SCRATCH as SCRATCH
from workers.store.store import Store

_VOCABULARY = pa.schema([("id", pa.uint64()), ("attribute", pa.string()), ("text", pa.string())])


def write_part(store: Store, examples: Examples, vocabulary: Vocabulary) -> Part:
    arrays = examples._asdict()
    arrays |= arrays.pop("labelling")._asdict() | arrays.pop("windows")._asdict()
    facts, words = vocabulary
    spellings = [
        [*facts, *words],
        [fact.attribute for fact in facts.values()] + [None] * len(words),
        [*(fact.value for fact in facts.values()), *words.values()],
    ]
    return Part(
        examples=store.put(SCRATCH, pack_arrays(arrays, "zstd"), "arrow"),
        vocabulary=store.put_table(SCRATCH, pa.table(spellings, schema=_VOCABULARY)),
        data=pack_arrays(examples.labelling._asdict()).to_pybytes(),
    )


def labelling_of(part: Part) -> Labelling:
    labelling = Labelling(**unpack_arrays(part.data))
    return labelling if part.chosen is None else labelling.take(np.array(part.chosen, np.int64))


def read_examples(store: Store, part: Part) -> Examples:
    # Copies, since kernels are compiled for writable arrays.
    arrays = {name: array.copy() for name, array in unpack_arrays(store.get(part.examples)).items()}
    labelling, windows = ({name: arrays.pop(name) for name in kind._fields} for kind in (Labelling, Windows))
    examples = Examples(labelling=Labelling(**labelling), windows=Windows(**windows), **arrays)
    return examples if part.chosen is None else examples.take(np.array(part.chosen, np.int64))


def read_vocabulary(store: Store, parts: Collection[Part], ids: Collection[int]) -> Vocabulary:
    vocabulary, wanted = Vocabulary({}, {}), pa.array(list(ids), pa.uint64())
    for part in parts:
        table = store.get_table(part.vocabulary)
        for identity, attribute, text in zip(
            *table.filter(pc.is_in(table["id"], wanted)).to_pydict().values(), strict=True
        ):
            if attribute is None:
                vocabulary.words[identity] = text
            else:
                vocabulary.facts[identity] = Fact(attribute, text)
    return vocabulary


def write_patterns(store: Store, patterns: Patterns) -> str:
    return store.put(SCRATCH, pack_arrays(patterns._asdict(), "zstd"), "arrow")


def read_patterns(store: Store, file: str) -> Patterns:
    patterns = Patterns(**unpack_arrays(store.get(file)))
    return patterns._replace(subtrees=patterns.subtrees.reshape(-1, MAX_NODES, 3))


def read_subtrees(store: Store, enumerations: Collection[str], ids: Hashes) -> Hashes:
    return subtree_rows((read_patterns(store, file) for file in enumerations), ids)
