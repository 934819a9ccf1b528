"""Walks the paths that a user gives, and decides each file's programme id."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from teikei.captions import programme_name, video_name
from teikei.errors import Invalid, NotFound

_MEDIA = tuple(".mp4 .m4v .mov .mkv .webm .mxf .avi .mpg .mpeg .wmv .ts .m2ts .mp3 .wav".split())
_LANGUAGE = re.compile(r"\.[A-Za-z]{2,3}(?:[-_][A-Za-z]+)?\Z")
_HIDDEN = (".", "~$", "__MACOSX", "@eaDir")
# Of files that differ only in extension, the first of these gets the plain id.
_PREFERRED = {extension: rank for rank, extension in enumerate((".srt", ".vtt", ".ass", ".ssa", ".ttml", ".sbv"))}


class Found(NamedTuple):
    source: str  # resolved, so that a file is the same however it is reached
    walked: str = ""  # as it was reached
    size: int = -1
    modified: int = 0
    changed: int = 0
    named: bool = False  # given by itself, not found in a folder
    media: str | None = None
    skip: tuple[str, str] | None = None  # cause and detail
    refusal: tuple[str, str] | None = None
    data: bytes | None = None  # of an upload, which has no path


def resolve_paths(paths: Sequence[Path]) -> list[Path]:
    for path in paths:
        if not path.exists():
            raise NotFound(f"{path}: there is no such file or folder. Check the path.")
    return list(dict.fromkeys(path.resolve() for path in paths))


def walk(paths: Sequence[Path], store_address: str) -> Iterator[Found]:
    """Every file at or below the resolved paths, once."""
    seen = {store_address}
    for path in sorted(paths, key=lambda path: _rank(path.name)):
        if path.is_dir():
            yield from _walk_folder(str(path), str(path), seen)
        elif str(path) not in seen:
            seen.add(str(path))
            yield found_at(path)


def found_at(path: Path) -> Found:
    return _file(str(path), str(path), True, _media_beside(path))


def uploaded(name: str, data: bytes) -> Found:
    """A browser may send a whole path; only its last part counts."""
    if not (name := re.split(r"[/\\]", _printable(name).replace("\0", ""))[-1]).strip():
        raise Invalid("An uploaded file has no name. Give it one, such as 第1回.srt.")
    return Found(f"upload:{name}", name, len(data), named=True, data=data)


def with_roots(roots: dict[str, str], paths: Sequence[Path], prefix: str | None) -> dict[str, str]:
    """A folder below a known root is no root of its own, unless it is given a prefix."""
    roots = dict(roots)
    for path in sorted(path for path in paths if path.is_dir() and _is_text(str(path))):
        if prefix is not None or _root_of(f"{path}{os.sep}.", roots) is None:
            roots[str(path)] = prefix or ""
    return roots


def programme_id(file: Found, roots: dict[str, str], prefix: str | None, keep_extension: bool = False) -> str:
    root = _root_of(file.walked, roots)
    below = file.walked[len(root) :].lstrip(os.sep) if root else os.path.basename(file.walked)  # noqa: PTH119
    if root and file.source != file.walked and _root_of(file.source, roots) == root:
        # A link within the root names no programme, unless it is the only way by which a walk finds the file.
        own = file.source[len(root) :].lstrip(os.sep)
        if programme_name(own) and not any(part.startswith(_HIDDEN) for part in Path(own).parts):
            below = own
    name = below if keep_extension else programme_name(below) or video_name(below) or below
    prefix = prefix if prefix is not None and file.named else roots[root] if root else None
    return id_start(prefix) + unicodedata.normalize("NFC", name).replace(os.sep, "/")


def id_start(prefix: str | None) -> str:
    return unicodedata.normalize("NFC", f"{(prefix or '').strip('/')}/".lstrip("/"))


def _root_of(path: str, roots: dict[str, str]) -> str | None:
    """The deepest."""
    while path := path.rpartition(os.sep)[0]:
        if path in roots:
            return path
    return os.sep if os.sep in roots else None


def _walk_folder(folder: str, walked: str, seen: set[str]) -> Iterator[Found]:
    if folder in seen:
        return
    seen.add(folder)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (_rank(entry.name), entry.name))
    except OSError as error:
        yield Found(_printable(folder), refusal=("cannot be opened", f"{error.strerror}; check its permissions"))
        return
    media = {entry.name.rpartition(".")[0]: entry.path for entry in entries if entry.name.lower().endswith(_MEDIA)}
    names = filter(None, (programme_name(entry.name) for entry in entries)) if media else ()
    captioned = {stem for name in names for stem in _media_stems(name)}
    for entry in entries:
        source = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
        reached = f"{walked.rstrip(os.sep)}{os.sep}{entry.name}"
        if entry.name.startswith(_HIDDEN):
            yield Found(_printable(entry.path), skip=("hidden", "a hidden or temporary file or folder"))
        elif entry.is_dir():
            yield from _walk_folder(source, reached, seen)
        elif source not in seen:
            seen.add(source)
            if (name := programme_name(entry.name)) is not None:
                yield _file(source, reached, False, next(filter(None, map(media.get, _media_stems(name))), None))
            elif (name := video_name(entry.name)) and name not in captioned:
                yield _file(source, reached, False, entry.path)
            elif entry.name.lower().endswith(_MEDIA):
                yield Found(
                    _printable(source),
                    skip=("video or sound", "it has a caption file, or is of a kind that holds none"),
                )
            else:
                yield Found(
                    _printable(source), skip=("not captions", "by its extension; give it by name to have it read")
                )


def _file(source: str, walked: str, named: bool, media: str | None) -> Found:
    if not _is_text(source + walked):
        return Found(_printable(source), refusal=("bad file name", "its path is not UTF-8; rename it, as with convmv"))
    try:
        status = os.stat(source)  # noqa: PTH116 - a Path for each file would halve the speed of a scan
    except OSError as error:
        return Found(source, refusal=("cannot be opened", f"{error.strerror}; check the file or its link"))
    return Found(source, walked, status.st_size, status.st_mtime_ns, status.st_ctime_ns, named, media)


def _media_stems(name: str) -> list[str]:
    """The video of 第1回.ja.srt may be 第1回.mp4."""
    language = _LANGUAGE.search(name)
    return [name, name[: language.start()]] if language else [name]


def _media_beside(path: Path) -> str | None:
    stems = _media_stems(str(path.parent / (programme_name(path.name) or path.stem)))
    others = (stem + case(end) for stem in stems for end in _MEDIA for case in (str, str.upper))
    return next(filter(os.path.isfile, others), None)


def _rank(name: str) -> int:
    return _PREFERRED.get(name[name.rfind(".") :].lower(), len(_PREFERRED))


def _is_text(path: str) -> bool:
    return _printable(path) == path


def _printable(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")
