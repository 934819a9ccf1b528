"""Encodes one shot of a video."""

from pathlib import Path
from tempfile import TemporaryDirectory

from schemas.messages import Render, RenderedShot
from teikei.errors import NotFound
from teikei.video.cutting import cut_shot
from teikei.video.fonts import Font
from teikei.video.footage import Footage
from teikei.video.shots import Canvas, Shot
from workers.settings import read_settings
from workers.store import Store


def run(store: Store, task: Render) -> RenderedShot:
    shot, canvas = Shot.model_validate(task.shot), Canvas.model_validate(task.canvas)
    footage = Footage.model_validate(task.footage) if task.footage else None
    if footage and not Path(footage.path).is_file():
        raise NotFound(f"{footage.path}: a worker can't see this media file. Every worker needs it at this path.")
    font = Font(read_settings().font) if shot.titles else None
    with TemporaryDirectory() as folder:
        store.files.replace(task.piece, cut_shot(shot, footage, canvas, font, Path(folder)).read_bytes())
    return RenderedShot(undrawn=sorted(font.lacking("".join(title.text for title in shot.titles))) if font else [])
