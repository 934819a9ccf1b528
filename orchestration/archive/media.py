"""Finds programmes' media files on this machine."""

import os
from collections.abc import Collection
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pyarrow.compute as pc

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.programmes import Archive
from schemas.tables import CATALOGUE


class Media(NamedTuple):
    files: dict[str, str]  # by programme: an absolute path
    missing: dict[str, str]  # by programme: why it has none


def find_media(archive: Archive, programmes: Collection[str]) -> Media:
    """A relative path is looked for from the current folder, and then beside the captions."""
    sources = {row["programme"]: row["source"] for row in archive.table("source", only=programmes).to_pylist()}
    found = Media({}, {})
    for programme, entry in read_catalogue(archive, programmes).items():
        media = entry["media"] or ""
        path = unquote(urlsplit(media).path) if media.startswith("file:///") else os.path.expanduser(media)  # noqa: PTH111
        places = (Path(path), Path(sources[programme] or "").parent / path)
        if not media:
            found.missing[programme] = "the catalogue names no media file"
        elif "://" in path:
            found.missing[programme] = "its media is an address, and rendering needs a file"
        elif file := next(filter(os.path.isfile, places), None):
            found.files[programme] = str(file.absolute())
        else:
            found.missing[programme] = f"there is no file {media}"
    return found


def is_media(archive: Archive, path: Path) -> bool:
    """Whether the file is some programme's footage."""
    if not path.is_file():
        return False
    edits = archive.store.get_conformed(archive.manifest.catalogue, CATALOGUE)
    named = {
        row["programme"]
        for table in (archive.table("media"), edits)
        for row in table.select(["programme", "media"]).filter(pc.is_valid(table["media"])).to_pylist()
        if PureWindowsPath(row["media"]).name in (path.name, path.resolve().name)
    }
    return any(map(path.samefile, find_media(archive, named).files.values()))
