"""From a file to its transcript."""

import re
from pathlib import Path

from teikei.captions.formats import read_cues
from teikei.captions.recordings import extract_captions, is_recording
from teikei.captions.refusal import MAX_FILE_BYTES, MAX_SENTENCE_CHARS, Refusal, check_size
from teikei.captions.sentences import Transcript, build_sentences
from teikei.captions.timeline import arrange

_EXTENSIONS = re.compile(
    r"(?:\.(?:srt|vtt|webvtt|ass|ssa|sbv|ttml|ttml2|dfxp|itt|xml|cap|json3?|srv[123]|ytt|csv|tsv|xlsx|txt"
    r"|ts|m2ts|mts|m2t)){1,3}\Z",
    re.I,
)
_VIDEO = re.compile(r"(.+)\.(?:mp4|m4v|mov|mkv|mks|webm)", re.I | re.S)
_KANA = re.compile("[ぁ-ゖァ-ヺ]+")
_NOT_LETTERS = re.compile(r"[\W\d]+")


def programme_name(file_name: str) -> str | None:
    """The name without its caption extensions; None if by its name it is no caption file."""
    extensions = _EXTENSIONS.search(file_name)
    return (file_name[: extensions.start()] or None) if extensions else None


def video_name(file_name: str) -> str | None:
    """The name without its extension, if it is a video that may have a subtitle track."""
    video = _VIDEO.fullmatch(file_name)
    return video[1] if video else None


def load(path: Path) -> bytes:
    """The bytes to archive for a file: the file itself, or only the captions of a recording."""
    try:
        if not path.is_file():
            raise Refusal(str(path), "cannot be opened", "it is missing or not a regular file; check the path")
        with path.open("rb") as file:
            if is_recording(file.read(2048)):
                return extract_captions(path, str(path))
            check_size(path.stat().st_size, str(path))
            file.seek(0)
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(str(path), "cannot be opened", f"{error.strerror}; check the file and its permissions") from error


def read_captions(data: bytes, name: str) -> Transcript:
    """Raises only Refusal. The content decides the format; `name` is a hint, and appears in messages."""
    check_size(len(data), name)
    cues = read_cues(data, name)
    arrange(cues)
    transcript = build_sentences(cues)
    if not transcript.texts:
        raise Refusal(name, "no speech", "its cues hold no words, or it has no cues; export the captions again")
    longest = max(transcript.texts, key=len)
    if len(longest) > MAX_SENTENCE_CHARS:
        detail = f"{longest[:20]!r}… has {len(longest):,} characters, over the limit of {MAX_SENTENCE_CHARS:,}"
        raise Refusal(name, "sentence too long", f"{detail}; break it with 。 or into lines")
    return transcript


def read_file(path: Path) -> Transcript:
    return read_captions(load(path), str(path))


def is_japanese(transcript: Transcript) -> bool:
    """Kana are two thirds of the letters in Japanese captions, and next to none in Chinese or English."""
    sample = "".join(transcript.texts[:: len(transcript.texts) // 50 + 1])
    letters = _NOT_LETTERS.sub("", sample)
    return len(_KANA.sub("", letters)) < 0.85 * len(letters)
