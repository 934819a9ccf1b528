"""Caption files of any supported format, read into clean, timed sentences."""

from teikei.captions.reading import is_japanese, load, programme_name, read_captions, read_file, video_name
from teikei.captions.refusal import MAX_FILE_BYTES, MAX_SENTENCE_CHARS, Refusal
from teikei.captions.sentences import Transcript

READER_VERSION: int = 6

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_SENTENCE_CHARS",
    "READER_VERSION",
    "Refusal",
    "Transcript",
    "is_japanese",
    "load",
    "programme_name",
    "read_captions",
    "read_file",
    "video_name",
]
