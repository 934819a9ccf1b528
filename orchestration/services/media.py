"""Whether a browser can play the video that the catalogue names for a programme."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.media import find_media
from orchestration.archive.programmes import Archive
from teikei.errors import NotFound
from workers.store import Store

# Nothing else is ever served, so a slip in the catalogue can't publish a document.
PLAYABLE = {
    **dict.fromkeys([".mp4", ".m4v", ".mov"], "video/mp4"),
    **dict.fromkeys([".webm", ".mkv"], "video/webm"),
    ".ogv": "video/ogg",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".wav": "audio/wav",
}


class Playback(NamedTuple):
    name: str  # as the catalogue has it
    state: Literal["local", "remote", "missing", "unplayable"]
    path: Path | None = None  # of a local one


def playbacks(archive: Archive, programmes: Collection[str]) -> dict[str, Playback]:
    """For those that have any media."""
    files = find_media(archive, programmes).files
    named = {one: entry["media"] for one, entry in read_catalogue(archive, programmes).items() if entry["media"]}
    return {programme: _playback(name, files.get(programme)) for programme, name in named.items()}


def media_file(store: Store, programme: str) -> tuple[Path, str]:
    """The programme's video on this machine, and its media type."""
    playback = playbacks(Archive(store), [programme]).get(programme)
    if not playback or not playback.path:
        raise NotFound(f"The catalogue names no playable file on this machine for {programme!r}.")
    return playback.path, PLAYABLE[playback.path.suffix.lower()]


def _playback(name: str, file: str | None) -> Playback:
    if not file:
        return Playback(name, "remote" if name.lower().startswith(("http://", "https://")) else "missing")
    return (
        Playback(name, "local", Path(file)) if Path(file).suffix.lower() in PLAYABLE else Playback(name, "unplayable")
    )
