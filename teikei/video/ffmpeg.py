"""Finds and runs ffmpeg."""

import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from teikei.errors import Invalid, Unavailable

# No playlist is among these, so a file can't make ffmpeg open anything else.
_CONTAINERS = "mov,mxf,mpegts,mpeg,matroska,avi,asf,flv,ogg,dv,gxf,nut,wav,mp3,flac,aac"
_INSTALL = "Install Teikei with its video extra (teikei[video]), or put an ffmpeg with libx264 on the PATH."
_TIMEOUT_SECONDS = 3000  # less than a worker gives a task


def find_ffmpeg() -> str:
    with suppress(ImportError, RuntimeError):
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    if found := shutil.which("ffmpeg"):
        return found
    raise Unavailable(f"Rendering needs ffmpeg. {_INSTALL}")


def footage_input(path: str) -> list[str]:
    """`path` is absolute. The protocol before it keeps any name from being read as an option or an address."""
    return ["-protocol_whitelist", "file", "-format_whitelist", _CONTAINERS, "-i", f"file:{path}"]


def run_ffmpeg(arguments: Sequence[str], subject: str, folder: Path | None = None, log_level: str = "error") -> str:
    """Runs it in the folder, and returns its log. An error names the `subject`."""
    command = [find_ffmpeg(), "-nostdin", "-hide_banner", "-nostats", "-y", "-loglevel", log_level, *arguments]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise Invalid(f"{subject}: ffmpeg did not finish in {_TIMEOUT_SECONDS // 60} minutes.") from None
    log = (done.stderr + done.stdout).decode(errors="replace").replace("\r", "")
    if not done.returncode:
        return log
    if "Unknown encoder" in log or "Unrecognized option" in log:
        raise Unavailable(f"{command[0]} can't write H.264. {_INSTALL}")
    complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][-200:]
    raise Invalid(f"{subject}: ffmpeg says {complaint or f'status {done.returncode}'!r}. Check that the file plays.")
