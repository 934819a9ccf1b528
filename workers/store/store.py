"""Immutable files named by content, made visible by numbered manifests."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.manifest import STORE_FORMAT, Manifest, upgraded
from teikei.errors import TeikeiError
from workers.store.files import Files, LocalFiles

SCRATCH = "scratch"  # the folder of files that only an unfinished job needs
CONTENT_NAME = re.compile(r"[a-z]+/(?P<digest>[0-9a-f]{32})(?:-[0-9]+)?\.[a-z]+")
MANIFEST_NAME = re.compile(r"manifests/[0-9]{12}\.json")
DELETION_MARK = re.compile(rf"deleting/{CONTENT_NAME.pattern.replace('/', '-')}")
_VERSION = {"teikei.format": str(STORE_FORMAT)}
# Manifests count down from here, so that the newest is the first name of any listing.
_LAST_MANIFEST = 10**12 - 1


def digest(data: bytes | pa.Buffer) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _manifest_name(number: int) -> str:
    return f"manifests/{_LAST_MANIFEST - number:012}.json"


def _deletion_mark(name: str) -> str:
    return f"deleting/{name.replace('/', '-')}"


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """With the schema's columns. One that a table of an earlier format lacks is null."""
    present = set(table.column_names)
    columns = [table[one.name] if one.name in present else pa.nulls(len(table), one.type) for one in schema]
    return pa.table(columns, schema=schema)


def _open_files(address: str) -> Files:
    if address.startswith("s3://"):
        from workers.store.s3 import S3Files

        return S3Files(address)
    if "://" in address:
        raise TeikeiError("TEIKEI_STORE: a store is a folder or an s3://bucket/folder address. Set it to one.")
    if Path(address).is_file():
        raise TeikeiError(f"{address}: this is a file, and a store is a folder. Set TEIKEI_STORE to one.")
    return LocalFiles(Path(address).expanduser())


class Store:
    def __init__(self, address: str) -> None:
        self.files = _open_files(address)
        self.address = self.files.address

    def put(self, folder: str, data: bytes | pa.Buffer, suffix: str) -> str:
        """Store a file under the digest of its content, and return its name."""
        stem = f"{folder}/{digest(data)}"
        names = (f"{stem}-{attempt}.{suffix}" if attempt else f"{stem}.{suffix}" for attempt in count())
        return next(name for name in names if self.files.create(name, data) or self._renew(name, data))

    def _renew(self, name: str, data: bytes | pa.Buffer) -> bool:
        """Makes an existing file young again. False if `delete_if_older` may have judged it by its earlier age."""
        self.files.replace(name, data)
        return self.files.written(_deletion_mark(name)) is None and self.files.written(name) is not None

    def delete_if_older(self, name: str, moment: float) -> bool:
        """Neither a folder nor S3 can check a file's age and delete it in one step.

        So a mark stands from before the check until after the deletion. A `put` of the same content either comes
        before the check, or sees the mark or the missing file, and then takes another name.
        """
        if not self.files.create(mark := _deletion_mark(name), b""):
            return False
        try:
            if older := (written := self.files.written(name)) is not None and written < moment:
                self.files.delete(name)
        finally:
            self.files.delete(mark)
        return older

    def is_own(self, name: str) -> bool:
        """Whether the file is there, and named by its content as `put` names it."""
        try:
            return bool((match := CONTENT_NAME.fullmatch(name)) and digest(self.files.read(name)) == match["digest"])
        except FileNotFoundError:
            return False

    def now(self) -> float:
        """By the clock that dates the store's files."""
        name = self.put(SCRATCH, f'"{secrets.token_hex()}"'.encode(), "json")
        written = self.files.written(name)
        self.files.delete(name)
        return self.now() if written is None else written

    def get(self, name: str) -> pa.Buffer:
        try:
            return self.files.read(name)
        except FileNotFoundError:
            raise TeikeiError(
                f"{self.address}: {name} is missing. Every worker must reach the store at this address; "
                "if they do, restore the file from a backup."
            ) from None

    def put_table(self, folder: str, table: pa.Table, **options: Any) -> str:
        sink = pa.BufferOutputStream()
        versioned = table.replace_schema_metadata(_VERSION)
        pq.write_table(versioned, sink, **{"compression": "zstd", **options})
        return self.put(folder, sink.getvalue(), "parquet")

    def put_pieces(self, folder: str, schema: pa.Schema, pieces: Iterable[pa.Table]) -> tuple[str, int]:
        """One table that is never whole in memory. Returns its name and its number of rows."""
        sink, rows = pa.BufferOutputStream(), 0
        with pq.ParquetWriter(sink, schema.with_metadata(_VERSION), compression="zstd") as writer:
            for piece in filter(len, pieces):
                writer.write_table(piece)
                rows += len(piece)
        return self.put(folder, sink.getvalue(), "parquet"), rows

    def open_table(self, name: str) -> pq.ParquetFile:
        try:
            return pq.ParquetFile(pa.BufferReader(self.get(name)))
        except pa.ArrowInvalid as error:
            raise self._damaged(name) from error

    def get_table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.open_table(name).read(columns, use_threads=False).replace_schema_metadata()

    def get_conformed(self, name: str | None, schema: pa.Schema) -> pa.Table:
        """A table of any format, with today's columns. With no name, an empty one."""
        if not name:
            return schema.empty_table()
        file = self.open_table(name)
        present = [column for column in schema.names if column in file.schema_arrow.names]
        return conformed(file.read(present, use_threads=False), schema)

    def manifest(self) -> Manifest:
        """The newest manifest: a consistent view of the whole store."""
        name = self.files.first("manifests")
        return self.read_manifest(name) if name else Manifest()

    def read_manifest(self, name: str) -> Manifest:
        try:
            document = json.loads(self.get(name).to_pybytes())
            if document["format"] <= STORE_FORMAT:
                return upgraded(document)
        except (ValueError, LookupError, TypeError) as error:
            raise self._damaged(name) from error
        raise TeikeiError(
            f"{self.address}: the store has format {document['format']}, and this Teikei reads up to "
            f"{STORE_FORMAT}. Upgrade Teikei."
        )

    def commit(self, change: Callable[[Manifest], object]) -> Manifest:
        """Apply a change to the newest manifest. It is applied again if another writer gets in first."""
        while True:
            manifest = self.manifest()
            before = manifest.model_dump_json()
            change(manifest)
            if manifest.model_dump_json() == before:
                return manifest
            manifest.number += 1
            made = self.files.create(_manifest_name(manifest.number), manifest.model_dump_json().encode())
            # Compaction frees numbers, oldest first. If the one before is gone, this one was only free for that reason.
            if made and (manifest.number == 1 or self.files.written(_manifest_name(manifest.number - 1))):
                return manifest

    def _damaged(self, name: str) -> TeikeiError:
        return TeikeiError(f"{self.address}: {name} is damaged. Restore it from a backup.")
