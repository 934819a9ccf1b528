"""The index's fields, and queries on them."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum

from tantivy import FieldType, Occur, Query, Schema, SchemaBuilder

# Raise it whenever `documents`, or the folding and the terms that it uses, would write something else.
INDEX_FORMAT = 7

FACETS = ("kind", "series", "year", "genre", "country", "prefecture", "municipality", "place_type", "point")
NO_PREFECTURE = "-"


class Part(StrEnum):
    """Each is an index of its own, so that a usual search pays for no other."""

    PASSAGES = "passages"  # those that reach their model's threshold, and chapters
    ALL_SCORES = "all-scores"  # the same with those below it, which are about three times as many
    CAPTIONS = "captions"  # all that is said in each programme, and who says it


class Entry(StrEnum):
    """What a document stands for."""

    PASSAGE = "passage"
    CHAPTER = "chapter"
    PROGRAMME = "programme"
    STATE = "state"


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_bytes_field("record", stored=True)  # JSON
    for name in ("programme", *FACETS):
        builder.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    # `key` is the folded name without its prefecture, which is `address`. `listed` is a line for the list of names.
    for name in ("entry", "flag", "key", "address", "listed"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("reading", "speaker"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    for name in ("name_pairs", "name_words", "text_pairs", "text_words"):
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in ("id", "cohort", "wording"):
        builder.add_unsigned_field(name, indexed=True, fast=True)
    for name in ("order", "day", "earlier", "turn"):
        builder.add_unsigned_field(name, fast=True)
    for name in ("score", "doubt", "latitude", "longitude"):
        builder.add_float_field(name, fast=True)
    return builder.build()


SCHEMA = _schema()


def number(*parts: object) -> int:
    """Below 2**63, and the same in any process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


def day_number(date: str | None) -> int:
    """20240331 for 2024-03-31, and 0 for none."""
    return int(date.replace("-", "").ljust(8, "0")) if date else 0


def showing(series: str | None, genre: str | None, day: int) -> int:
    """One number for what filters ask of a programme, so that one range tests all three. None stands for any."""
    return number(series, genre) >> 27 << 27 | day


def term(field: str, value: str | int) -> Query:
    return Query.term_query(SCHEMA, field, value, "basic")


def among(field: str, values: Iterable[str | int]) -> Query:
    return Query.term_set_query(SCHEMA, field, list(values))


def between(field: str, least: int, most: int) -> Query:
    return Query.range_query(SCHEMA, field, FieldType.Unsigned, least, most)


def within(field: str, least: float, most: float) -> Query:
    return Query.range_query(SCHEMA, field, FieldType.Float, float(least), float(most))


def run_of(field: str, terms: list[str]) -> Query:
    """These terms, one after another."""
    return Query.phrase_query(SCHEMA, field, [*terms]) if len(terms) > 1 else term(field, terms[0])


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(*queries: Query, but: Iterable[Query] = ()) -> Query:
    clauses = [(Occur.Must, query) for query in queries or [Query.all_query()]]
    return Query.boolean_query(clauses + [(Occur.MustNot, query) for query in but])
