"""Draws subtitles, labels and end cards. Sizes are shares of the picture's height."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from teikei.video.fonts import Font
from teikei.video.shots import Canvas, Title
from teikei.video.wrapping import wrapped

_MARGIN = 0.07  # keeps text inside the title-safe area
_LEADING = 1.4
_SUBTITLE, _LABELS, _CARD_TITLE, _AIR_TIME = 0.06, (0.05, 0.032), 0.11, 0.065
_WHITE, _GOLD, _NIGHT, _SHADE = (255, 255, 255), (240, 200, 110), (16, 26, 48), (0, 0, 0, 170)


class Overlay(NamedTuple):
    image: Image.Image
    left: int
    top: int
    first: int  # frames of the shot
    end: int


def overlays(title: Title, canvas: Canvas, font: Font) -> Iterator[Overlay]:
    """A subtitle of more than two lines is shown two at a time, each pair for its share of the time."""
    if title.style == "subtitle":
        face = font.sized(_SUBTITLE * _unit(canvas))
        lines = wrapped(font.drawable(title.text), _safe_width(canvas), face.getlength)
        pages = [lines[first : first + 2] for first in range(0, len(lines), 2)]
        read = [0, *accumulate(len("".join(page)) for page in pages)]
        edges = [title.first + (title.end - title.first) * chars // max(read[-1], 1) for chars in read]
        drawn = zip((_subtitle(page, face, canvas) for page in pages), pairwise(edges), strict=True)
    else:
        lines = list(map(font.drawable, title.text.split("\n")))
        image = (_card if title.style == "card" else _label)(lines, font, canvas)
        drawn = zip([image], [(title.first, title.end)], strict=True)
    for image, frames in drawn:
        if box := image.getbbox():
            left, top = box[0] // 2 * 2, box[1] // 2 * 2  # ffmpeg places pictures on even pixels
            yield Overlay(image.crop((left, top, *box[2:])), left, top, *frames)


def _subtitle(lines: list[str], face: ImageFont.FreeTypeFont, canvas: Canvas) -> Image.Image:
    image = Image.new("RGBA", (canvas.width, canvas.height))
    draw, middle, height = ImageDraw.Draw(image), canvas.width / 2, round(_LEADING * face.size)
    for above, line in enumerate(reversed(lines), 1):
        top, half = round(canvas.height * (1 - _MARGIN)) - above * height, (face.getlength(line) + face.size / 2) / 2
        draw.rectangle((middle - half, top, middle + half, top + height - 1), _SHADE)  # legible on snow and sky too
        draw.text((middle, top + height / 2), line, _WHITE, face, "mm")
    return image


def _label(lines: list[str], font: Font, canvas: Canvas) -> Image.Image:
    """A name over its source, or the source alone."""
    image = Image.new("RGBA", (canvas.width, canvas.height))
    draw, left, top = ImageDraw.Draw(image), canvas.width * _MARGIN, canvas.height * _MARGIN
    for line, size in zip(lines, _LABELS[-len(lines) :], strict=False):
        face, padding = font.sized(size * _unit(canvas)), 0.018 * _unit(canvas)
        shown, kept = line, len(line)
        while kept and face.getlength(shown) > 0.8 * _safe_width(canvas):
            kept = min(kept - 1, 100)
            shown = f"{line[:kept]}…"
        height = round(1.55 * face.size)
        draw.rectangle((left, top, left + face.getlength(shown) + 2 * padding, top + height), _SHADE)
        draw.text((left + padding, top + height / 2), shown, _WHITE, face, "lm")
        top += height
    return image


def _card(lines: list[str], font: Font, canvas: Canvas) -> Image.Image:
    """The title, and under a rule any air time."""
    image, unit, middle = Image.new("RGBA", (canvas.width, canvas.height), _NIGHT), _unit(canvas), canvas.width / 2
    blocks = [_shrunk(line, size, font, canvas) for line, size in zip(lines, (_CARD_TITLE, _AIR_TIME), strict=False)]
    gap = 0.05 * unit
    height = sum(len(rows) * _LEADING * face.size for rows, face in blocks) + 2 * gap * (len(blocks) - 1)
    draw, top = ImageDraw.Draw(image), (canvas.height - height) / 2
    for (rows, face), colour in zip(blocks, (_WHITE, _GOLD), strict=False):
        if colour == _GOLD:
            draw.rectangle((middle - 0.12 * unit, top + gap, middle + 0.12 * unit, top + gap + 0.004 * unit), _GOLD)
            top += 2 * gap
        for row in rows:
            draw.text((middle, top + _LEADING * face.size / 2), row, colour, face, "mm")
            top += _LEADING * face.size
    return image


def _shrunk(text: str, size: float, font: Font, canvas: Canvas) -> tuple[list[str], ImageFont.FreeTypeFont]:
    """On one line if it is then not much smaller, and else on as few as will do."""
    for scale, most in ((1, 1), (0.85, 1), (0.85, 2), (0.7, 2), (0.55, 3), (0.4, len(text))):
        face = font.sized(scale * size * _unit(canvas))
        if len(rows := wrapped(text, _safe_width(canvas), face.getlength)) <= most:
            break
    return rows, face


def _unit(canvas: Canvas) -> int:
    """The height, or the width of an upright picture."""
    return min(canvas.width, canvas.height)


def _safe_width(canvas: Canvas) -> float:
    return canvas.width * (1 - 2 * _MARGIN)
