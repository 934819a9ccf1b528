"""Programmes as the report and the console list them, each with its passages."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import quote

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.programmes import Archive
from orchestration.services.media import Playback, playbacks
from orchestration.services.report.details import Passages
from teikei.exports import Record
from teikei.exports.media import media_url, player_offset

_SHOWN = (
    "kind name start end score text reviewed key_start first_sentence last_sentence start_timecode end_timecode "
    "country prefecture municipality place_type"
).split()


def programme_entries(
    archive: Archive, passages: Passages, unread: Collection[str], folder: Path | None = None
) -> list[dict[str, Any]]:
    """In order of id. `unread` have not been extracted. `folder` is where a report is to lie."""
    catalogue, videos, entries = read_catalogue(archive, passages), playbacks(archive, passages), []
    for row in archive.table("sentences", "start", "end", only=passages).to_pylist():
        programme, entry = row["programme"], catalogue[row["programme"]]
        fields = {
            "id": programme,
            "argument": shlex.quote(programme),
            "title": entry["title"] or programme,
            "series": entry["series"],
            "date": entry["date"],
            "media": _media(videos[programme], folder) if programme in videos else None,
            "offset": entry["offset"] or 0.0,
            "player_offset": player_offset(entry["offset"]),
            "start": row["start"],
            "end": row["end"],
            "sentences": row["sentences"],
            "unread": programme in unread or None,
            "passages": list(map(_passage, passages[programme])),
        }
        entries.append({name: value for name, value in fields.items() if value is not None})
    return entries


def _media(found: Playback, folder: Path | None) -> dict[str, str]:
    described = {"name": found.name, "state": found.state, "url": media_url(str(found.path or found.name))}
    if folder and found.path:  # a page that is served over HTTP may not load a file: address
        described["relative"] = quote(os.path.relpath(found.path, folder))
    return described


def _passage(passage: Record) -> Record:
    return {field: passage[field] for field in _SHOWN if passage.get(field) is not None}
