"""Videos of spots and reels. A spec holds every cut, so it may be rendered here, or as a job, now or later."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.media import find_media, is_media
from orchestration.archive.programmes import Archive
from orchestration.engine.context import Job
from orchestration.engine.pools.local import LocalPool
from orchestration.pipelines.rendering import Rendered, render_job
from orchestration.services.outputs import Outputs
from orchestration.services.trailers import read_spot
from schemas.jobs import RenderSpec
from teikei.errors import Conflict, Invalid, NotFound
from teikei.exports import HANDLES, MIN_LENGTH, Record
from teikei.exports.clips import cut_clips, joined
from teikei.timecodes import FrameRate
from teikei.video.fonts import Font
from teikei.video.shots import Shot, reel_shot, spot_shot
from workers.settings import read_settings
from workers.store import Store
from workers.store.segments import read_rows

__all__ = ["MOST_CLIPS", "Rendered", "reel_spec", "render_here", "render_job", "spot_spec"]

MOST_CLIPS = 200
_NAMED = 10
_REMEDY = "Set `media` with `teikei catalogue attach`, or put the video beside the captions, under the same name."
_NO_TIMES = "its captions have no times, or its offset puts the clip before the footage"


def spot_spec(store: Store, name: str, output: Path, height: int | None = None, subtitles: bool = True) -> RenderSpec:
    """The programme's trailer, frame for frame as it is exported."""
    archive, spot = Archive(store), read_spot(store, name)
    programme = spot["programme"]
    if not spot["lines"]:
        raise NotFound(f"{programme} has no trailer to render. {spot.get('reason') or 'No sentence fits one.'}")
    media = find_media(archive, [programme])
    if media.missing:
        raise NotFound(f"Nothing was rendered. {_listed(media.missing)} {_REMEDY}")
    entry = read_catalogue(archive, [programme])[programme]
    clips = cut_clips(entry | row for row in spot["timeline"])
    if len(clips) < len(spot["timeline"]):
        raise Invalid(f"Nothing was rendered. {_listed({programme: _NO_TIMES})}")
    shots = [spot_shot(clip, media.files[programme], subtitles) for clip in clips]
    return _spec(archive, shots, clips[0].rate, output, height)


def reel_spec(
    store: Store,
    records: Iterable[Record],
    output: Path,
    height: int | None = None,
    subtitles: bool = True,
    handles: float = HANDLES,
    min_length: float = MIN_LENGTH,
) -> RenderSpec:
    """Records have `programme`, `start` and `end`, and may have `name`. Those with no footage are left out."""
    archive, records = Archive(store), list(records)
    if not records:
        raise NotFound("Nothing was found, so there is no reel to render.")
    if len(records) > MOST_CLIPS:
        raise Invalid(f"A video holds at most {MOST_CLIPS} clips. Narrow or limit the choice.")
    programmes = {record["programme"] for record in records}
    entries, (files, missing) = read_catalogue(archive, programmes), find_media(archive, programmes)
    missing |= dict.fromkeys(programmes - entries.keys(), "there is no such programme")
    shown = [{**record, **entries[record["programme"]]} for record in records if record["programme"] in files]
    clips = joined(cut_clips(shown, handles, min_length))
    if not (clips or missing):
        raise Invalid(f"Nothing was rendered. {_listed(dict.fromkeys(files, _NO_TIMES))}")
    missing |= dict.fromkeys(files.keys() - {clip.record["programme"] for clip in clips}, _NO_TIMES)
    if not clips:
        raise NotFound(f"Nothing was rendered. {_listed(missing)} {_REMEDY}")

    shots, rate = [], clips[0].rate
    for clip in clips:
        rows = archive.rows([programme := clip.record["programme"]])
        sentences = read_rows(store, rows, ["text", "start", "end"]).drop_null().to_pylist() if subtitles else None
        shots.append(reel_shot(clip, files[programme], rate, sentences))
    spec = _spec(archive, shots, rate, output, height)
    spec.left_out = [f"Left out of the reel. {_listed(missing)}"] if missing else []
    return spec


def render_here(store: Store, spec: RenderSpec) -> Rendered:
    """In this thread, with no job's record."""
    if any(shot["titles"] for shot in spec.shots):
        Font(read_settings().font)  # a task's error would lose its type
    return render_job(Job(store, LocalPool(1)), spec)


def _spec(archive: Archive, shots: Sequence[Shot], rate: FrameRate, output: Path, height: int | None) -> RenderSpec:
    Outputs(archive.store, {Path(shot.media) for shot in shots if shot.media}).check(output)
    if is_media(archive, output):
        raise Conflict(f"{output} is a programme's media file, and would be overwritten. Name another output.")
    dumped = [shot.model_dump(mode="json") for shot in shots]
    return RenderSpec(output=output, shots=dumped, frame_rate=rate.name, height=height)


def _listed(causes: Mapping[str, str]) -> str:
    named = " ".join(f"{programme}: {causes[programme]}." for programme in sorted(causes)[:_NAMED])
    return named + (f" The like goes for {len(causes) - _NAMED} more." if len(causes) > _NAMED else "")
