"""The render job: workers encode the shots, and the driver joins them."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from orchestration.engine.context import Job
from schemas.jobs import RenderSpec
from schemas.messages import Render
from teikei.drafts import drafted
from teikei.timecodes import frame_rate
from teikei.video.cutting import check_within, join_pieces
from teikei.video.footage import Footage, probe
from teikei.video.shots import Canvas, Shot, fitting_canvas
from workers.store import SCRATCH, digest


class Rendered(NamedTuple):
    seconds: float
    frames: int
    clips: int
    notes: list[str]  # what the user should know of it


def render_job(job: Job, spec: RenderSpec) -> Rendered:
    shots, footage = [Shot.model_validate(shot) for shot in spec.shots], {}
    paths = {shot.media for shot in shots if shot.media}
    job.begin("Opening the media", len(paths), "files")
    for path in sorted(paths):
        footage[path] = probe(path)
        job.advance()
    canvas = fitting_canvas(list(footage.values()), spec.frame_rate, spec.height)
    tasks = [_task(job, shot, footage.get(shot.media or ""), canvas) for shot in shots]
    try:
        with drafted(spec.output) as draft, TemporaryDirectory() as folder:
            replies = job.map("Rendering", tasks)
            pieces = [(Path(folder, f"{number}.mov"), shot.frames) for number, shot in enumerate(shots)]
            for task, (piece, _) in zip(tasks, pieces, strict=True):
                piece.write_bytes(job.store.get(task.piece))
            join_pieces(pieces, canvas, draft)
            job.advance(0)  # a job that has been cancelled meanwhile stops here
    finally:
        for task in () if job.recorded else tasks:  # a recorded job keeps its files until it is done
            job.store.files.delete(task.piece)

    rate, frames, notes = frame_rate(spec.frame_rate), sum(shot.frames for shot in shots), list(spec.left_out)
    if undrawn := sorted({char for reply in replies for char in reply.undrawn}):
        notes.append(f"Left out of the text, since the font lacks them: {' '.join(undrawn)}")
    if others := sorted({one.rate for one in footage.values() if one.rate and abs(one.rate - rate.a_second) > 0.01}):
        rates = ", ".join(f"{other:g}" for other in others)
        notes.append(f"Footage at {rates} fps was converted to {rate}. The catalogue's `frame_rate` sets the rate.")
    rendered = Rendered(round(frames / rate.a_second, 3), frames, sum(bool(shot.media) for shot in shots), notes)
    job.result |= {"output": str(spec.output), **rendered._asdict()}
    return rendered


def _task(job: Job, shot: Shot, footage: Footage | None, canvas: Canvas) -> Render:
    if footage:
        check_within(shot, footage, canvas)
    task = Render(
        shot=shot.model_dump(mode="json"),
        footage=footage.model_dump() if footage else None,
        canvas=canvas.model_dump(),
        piece="",
    )
    return task.model_copy(update={"piece": f"{SCRATCH}/{job.id}/{digest(task.encode())}"})
