"""The captions inside a video file, through ffmpeg: ARIB STD-B24 in MPEG-TS, and the text tracks of MP4 and MKV."""

import re
from pathlib import Path
from typing import NamedTuple

from teikei.captions.refusal import MAX_FILE_BYTES, Refusal, check_size

_SYNC = b"G"
_MATROSKA, _CLUSTER = b"\x1a\x45\xdf\xa3", b"\x1f\x43\xb6\x75"
_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"styp")
_TIMEOUT_SECONDS = 3600
_INSTALL = "install Teikei with its arib extra (teikei[arib]), whose ffmpeg has libaribcaption"
_NO_CAPTIONS = "record with captions kept, or supply a caption file"
_EMPTY = f"its caption stream is empty; {_NO_CAPTIONS}"

_ARIB = "arib_caption"
# How each codec is written out. A copy keeps what ffmpeg's own reading would take for tags.
_OUTPUTS = {
    _ARIB: ["-f", "ass"],
    "mov_text": ["-f", "ass"],
    "text": ["-f", "ass"],
    "ass": ["-c", "copy", "-f", "ass"],
    "subrip": ["-c", "copy", "-f", "srt"],
    "webvtt": ["-c", "copy", "-f", "webvtt"],
    "ttml": ["-c", "copy", "-f", "data"],
}
_TRACK = re.compile(r"^ {2,4}Stream #0:([0-9]+)\S*: Subtitle: (\w+)(.*)", re.M)
_MOST_TRACKS = 64
_KANA = re.compile(b"\xe3[\x81-\x83]")
_EVENT = re.compile(rb"^Dialogue: [0-9]+,([0-9:.]+),.*\n?", re.M)
_SPOKEN_EVENT = re.compile(rb"^Dialogue: [0-9]+,([0-9:.]+),.*[\x80-\xff]", re.M)
_LAST_MOMENT = b"9:59:59.99"  # ASS counts no further


class _Track(NamedTuple):
    number: int
    codec: str
    one_seg: bool


def is_recording(head: bytes) -> bool:
    return _container(head) is not None


def extract_captions(recording: Path | bytes, name: str) -> bytes:
    """The captions as a text file, timed from the start of the recording."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if isinstance(recording, bytes):
            (folder / "video").write_bytes(recording)
            recording = folder / "video"
        with recording.open("rb") as file:
            container = _container(file.read(2048)) or "mpegts"
        if container == "mpegts":
            return _read_broadcast(recording, folder, name)
        source = _input(recording, container)
        tracks = _tracks(_ffmpeg([*source, "-t", "0", "-map", "0:s", "-c", "copy", "-f", "null", "-"], name), name)
        # Language tags are often missing, and a track of signs alone is tagged as the full one is.
        return max(_write_tracks(source, tracks, folder, name), key=lambda text: len(_KANA.findall(text)))


def _container(head: bytes) -> str | None:
    head = head[:2048]
    if head.startswith(_MATROSKA):
        return "matroska"
    if b"\0" not in head:
        return None
    if head[4:8] in _FIRST_BOXES:
        return "mov"
    # Eight sync bytes, a packet apart. Recorders add a time or parity to each packet, or cut the first one short.
    sizes = (188, 192, 204)
    if any(head[first : first + 8 * size : size] == _SYNC * 8 for size in sizes for first in range(size)):
        return "mpegts"
    return None


def _read_broadcast(recording: Path, folder: Path, name: str) -> bytes:
    """One pass copies every caption stream into a small file, and a second decodes them."""
    # A stream may be announced at any moment, so the search covers the whole file and keeps nothing in memory.
    search = ["-probesize", str(2**62), "-analyzeduration", str(2**62), "-fflags", "+nobuffer"]
    command = [*search, "-merge_pmt_versions", "1", *_input(recording, "mpegts")]
    command += ["-map", "0:s", "-c", "copy", "-fs", str(MAX_FILE_BYTES + 1), "-f", "matroska", f"file:{folder / 'all'}"]
    # ffmpeg takes the start, and any jump of the clock, from the streams that it writes somewhere.
    command += ["-map", "0:s", "-map", "0:v:u:?", "-map", "0:a:u:?", "-c", "copy", "-f", "null", "-"]
    log = _ffmpeg(command, name)
    copied = (folder / "all").read_bytes()
    check_size(len(copied), name)
    if _CLUSTER not in copied:  # ffmpeg can't open the file that it wrote
        raise Refusal(name, "no caption stream", _EMPTY)
    numbers = sorted({int(number) for number, _, _ in _TRACK.findall(log.partition("\nOutput #0")[0])})
    tracks = [track._replace(number=numbers.index(track.number)) for track in _tracks(log, name)]
    tracks.sort(key=lambda track: track.one_seg)
    return _join_streams(_write_tracks(_input(folder / "all", "matroska"), tracks, folder, name), name)


def _join_streams(scripts: list[bytes], name: str) -> bytes:
    """A stream that takes over from another goes on with it. One that runs beside it is another service's."""
    joined = b""
    spans: list[tuple[bytes, bytes]] = []
    for script in scripts:
        if starts := _SPOKEN_EVENT.findall(script):
            first, last = min(starts), max(starts)
            if last == _LAST_MOMENT:
                raise Refusal(name, "too large", "it runs for over 10 hours; split it into programmes")
            if all(last < begin or end < first for begin, end in spans):
                joined += b"".join(event[0] for event in _EVENT.finditer(script)) if spans else script
                spans.append((first, last))
    if not joined:
        raise Refusal(name, "no caption stream", _EMPTY)
    return joined


def _tracks(log: str, name: str) -> list[_Track]:
    """The tracks of text in the input, in the order of its services."""
    listed = _TRACK.findall(log.partition("\nOutput #0")[0])
    tracks = [_Track(int(number), codec, "Profile C" in rest) for number, codec, rest in listed if codec in _OUTPUTS]
    if not tracks:
        raise Refusal(name, "no caption stream", "its subtitles are pictures, not text; supply a caption file")
    return list(dict.fromkeys(tracks))[:_MOST_TRACKS]


def _write_tracks(source: list[str], tracks: list[_Track], folder: Path, name: str) -> list[bytes]:
    decoders, outputs = [], []
    for track in tracks:
        if track.codec == _ARIB:
            decoders += [f"-c:{track.number}", "libaribcaption", f"-ignore_ruby:{track.number}", "1"]
        outputs += ["-map", f"0:{track.number}", *_OUTPUTS[track.codec], "-fs", str(MAX_FILE_BYTES + 1)]
        outputs.append(f"file:{folder / str(track.number)}")
    _ffmpeg(["-copyts", *decoders, *source, *outputs], name)
    files = [folder / str(track.number) for track in tracks]
    check_size(max(file.stat().st_size for file in files), name)
    return [file.read_bytes() for file in files]


def _input(path: Path, container: str) -> list[str]:
    """With the format fixed, a playlist in disguise can't make ffmpeg open anything else."""
    return ["-protocol_whitelist", "file", "-f", container, "-i", f"file:{path.absolute()}"]


def _ffmpeg(arguments: list[str], name: str) -> str:
    """Runs it, and returns its log."""
    import subprocess

    command = [_find_ffmpeg(name), "-nostdin", "-hide_banner", "-nostats", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(name, "unreadable recording", f"ffmpeg did not finish: {error}") from error
    log = done.stderr.decode(errors="replace").replace("\r", "").strip()
    if not done.returncode:
        return log
    if "Unknown decoder" in log or "Unrecognized option" in log:
        raise Refusal(name, "needs ffmpeg", f"{command[0]} cannot decode ARIB captions; {_INSTALL}")
    if "matches no streams" in log:
        raise Refusal(name, "no caption stream", _NO_CAPTIONS)
    complaint = log.rpartition("\n")[2][-200:]
    raise Refusal(name, "unreadable recording", f"ffmpeg says: {complaint!r}; check that it plays")


def _find_ffmpeg(name: str) -> str:
    try:
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except (ImportError, RuntimeError) as error:
        raise Refusal(name, "needs ffmpeg", f"to read recordings, {_INSTALL}") from error
