"""Encodes each shot as a piece of its own, and joins the pieces without encoding their pictures again."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from pathlib import Path

from teikei.errors import Invalid
from teikei.timecodes import format_time, frame_rate
from teikei.video.ffmpeg import footage_input, run_ffmpeg
from teikei.video.fonts import Font
from teikei.video.footage import Footage
from teikei.video.lettering import overlays
from teikei.video.shots import Canvas, Shot, fitted

_SAMPLES = 48_000
_FADE = 0.12  # seconds
# Handles hold scraps of other sentences, so the sound is lowered there. Captions are not quite in step with speech.
_LOWERED, _WORDS_MARGIN, _RAMP = 0.15, 0.5, 0.3
_LEAD_IN, _LEAD_IN_UNINDEXED = 1.0, 11.0  # seconds decoded before a shot; key frames may be ten apart
_SLACK = 1.0  # seconds by which words may seem to outlast their footage
_COLOURS = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709"
_PICTURE = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-pix_fmt", "yuv420p"]
_NO_METADATA = ["-map_metadata", "-1", "-map_chapters", "-1"]


def check_within(shot: Shot, footage: Footage, canvas: Canvas) -> None:
    """A handle may pass the end of the footage, whose last picture is then held. The words may not."""
    end = shot.start + shot.words[1] / _rate(canvas)
    if footage.seconds is not None and (end > footage.seconds + _SLACK or shot.start >= footage.seconds - 0.1):
        raise Invalid(
            f"{footage.path} ends at {format_time(footage.seconds)}, and a clip of {shot.programme} needs it until "
            f"{format_time(end)}. Check its `media` and `offset` in the catalogue."
        )


def cut_shot(shot: Shot, footage: Footage | None, canvas: Canvas, font: Font | None, folder: Path) -> Path:
    """Writes the piece into an empty folder. Its sound is uncompressed, so that no encoder pads it at the cuts."""
    rate, subject = _rate(canvas), footage.path if footage else "The end card"
    seconds = float(shot.frames / rate)
    if footage:
        lead_in = min(shot.start, _LEAD_IN if footage.indexed else _LEAD_IN_UNINDEXED)
        seek = ["-ss", f"{shot.start - lead_in:.6f}"] if shot.start > lead_in else []
        inputs = [*seek, "-t", f"{lead_in + seconds + _SLACK:.6f}", *footage_input(footage.path)]
        picture = _picture(shot, footage, canvas)
    else:
        inputs = ["-f", "lavfi", "-i", f"color=black:size={canvas.width}x{canvas.height}:rate={rate}"]
        picture = "[0:v]setsar=1"
    picture += f",trim=end_frame={shot.frames},format=yuv420p,{_COLOURS}"
    drawn = (overlay for title in shot.titles for overlay in overlays(title, canvas, font)) if font else ()
    for number, overlay in enumerate(drawn, 1):
        overlay.image.save(folder / f"{number}.png", compress_level=1)
        inputs += ["-i", f"{number}.png"]
        first, end = (float((frame - 0.5) / rate) for frame in (overlay.first, overlay.end))
        picture += f"[under{number}];[{number}:v]scale=out_color_matrix=bt709,format=yuva420p[over{number}];"
        picture += f"[under{number}][over{number}]overlay={overlay.left}:{overlay.top}"
        picture += f":enable='between(t,{first:.6f},{end:.6f})'"
    graph = f"{picture}[picture];{_sound(shot, footage, rate)}[sound]"
    outputs = ["-map", "[picture]", "-map", "[sound]", "-r", str(rate), *_PICTURE, "-c:a", "pcm_s16le", *_NO_METADATA]
    outputs += ["-video_track_timescale", str(_timescale(rate)), "-progress", "pipe:1", "piece.mov"]
    log = run_ffmpeg(["-copyts", *inputs, "-filter_complex", graph, *outputs], subject, folder)
    if re.findall(r"^frame=(\d+)", log, re.M)[-1:] != [str(shot.frames)]:
        raise Invalid(f"{subject}: pictures are missing after {format_time(shot.start)}. Check that it plays there.")
    return folder / "piece.mov"


def join_pieces(pieces: Sequence[tuple[Path, int]], canvas: Canvas, output: Path) -> None:
    """Takes each piece with its number of frames. They lie in one folder, under plain names."""
    rate, folder = _rate(canvas), pieces[0][0].parent
    entries = (f"file {piece.name}\nduration {float(frames / rate):.6f}\n" for piece, frames in pieces)
    (folder / "pieces.txt").write_text("".join(entries))
    sound = ["-af", "asetpts=N/SR/TB", "-c:a", "aac", "-b:a", "192k"]
    picture = ["-c:v", "copy", "-video_track_timescale", str(_timescale(rate))]
    outputs = [*picture, *sound, "-movflags", "+faststart", "-f", "mp4", f"file:{output.absolute()}"]
    run_ffmpeg(["-f", "concat", "-i", "pieces.txt", *outputs], output.name, folder)


def _picture(shot: Shot, footage: Footage, canvas: Canvas) -> str:
    """Each frame of the video takes the footage's nearest, by timestamp."""
    rate, (width, height) = _rate(canvas), fitted(footage, canvas.width, canvas.height)
    past_end = 0 if footage.seconds is None else max(shot.start + shot.frames / rate - footage.seconds, 0)
    matrix = "bt709" if footage.height >= 720 else "auto"  # HD often does not say so
    filters = [
        "bwdif=mode=send_frame:deint=interlaced",
        f"settb=AVTB,setpts=PTS-({footage.zero + shot.start:.6f})/TB",
        f"fps={rate}:start_time=0",
        f"scale={width}:{height}:in_color_matrix={matrix}:out_color_matrix=bt709:out_range=tv",
        f"format=yuv420p,setsar=1,pad={canvas.width}:{canvas.height}:-1:-1",
        f"tpad=stop_mode=clone:stop={ceil((past_end + _SLACK) * rate)}",
    ]
    return f"[0:V:0]{','.join(filters)}"


def _sound(shot: Shot, footage: Footage | None, rate: Fraction) -> str:
    seconds, trim = float(shot.frames / rate), f"atrim=end_sample={round(shot.frames / rate * _SAMPLES)}"
    if not (footage and footage.has_sound and shot.sound):
        return f"anullsrc=sample_rate={_SAMPLES}:channel_layout=stereo,{trim}"
    first, end = (float(frame / rate) for frame in shot.words)
    outside = f"max({first - _WORDS_MARGIN:.3f}-t,t-{end + _WORDS_MARGIN:.3f})"
    filters = [
        f"asetpts=PTS-({footage.zero + shot.start:.6f})/TB",
        f"aresample={_SAMPLES}:async=1:first_pts=0",  # drops what lies before the shot, and fills any gap
        f"aformat=channel_layouts=stereo,apad,{trim},asetpts=N/SR/TB,asetnsamples=256:pad=0",
        f"volume='1-{1 - _LOWERED}*clip({outside}/{_RAMP},0,1)':eval=frame",
        f"afade=in:duration={_FADE},afade=out:start_time={max(seconds - _FADE, 0):.6f}:duration={_FADE}",
    ]
    return f"[0:a:0]{','.join(filters)}"


def _rate(canvas: Canvas) -> Fraction:
    return Fraction(frame_rate(canvas.frame_rate).a_second).limit_denominator(1001)


def _timescale(rate: Fraction) -> int:
    """Ticks a second, of which a frame has a whole number."""
    return 1000 * round(rate)
