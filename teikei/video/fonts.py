"""A font that has Japanese letters."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from PIL import ImageFont

from teikei.errors import Unavailable

# Pillow looks for a bare name in the system's font folders.
_USUAL = (
    "NotoSansCJK-Bold.ttc",
    "NotoSansCJKjp-Bold.otf",
    "NotoSansJP-Bold.otf",
    "NotoSansJP-Bold.ttf",
    "NotoSansCJK-Regular.ttc",
    "/System/Library/Fonts/ヒラギノ角ゴシック W6.ttc",
    "YuGothB.ttc",
    "meiryob.ttc",
    "ipaexg.ttf",
    "ipag.ttf",
    "TakaoGothic.ttf",
    "VL-Gothic-Regular.ttf",
)
_JAPANESE = "あア語込。"
_PHRASE_BREAK = re.compile(r"(?<![!-~]) | (?![!-~])")
_NO_CHARACTER = "\uffff"


class Font:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, the first of the usual fonts that is installed."""
        for name in [str(path)] if path else _USUAL:
            with suppress(OSError):
                self._face = ImageFont.truetype(name, 24, layout_engine=ImageFont.Layout.BASIC)
                self._box = self._shape(_NO_CHARACTER)
                if not self.lacking(_JAPANESE):
                    return
        cause = f"TEIKEI_FONT: {path} is no font with Japanese letters" if path else "No Japanese font was found"
        raise Unavailable(
            f"{cause}, and subtitles and end cards need one. Install Noto Sans CJK (fonts-noto-cjk on Debian and "
            "Ubuntu), or set TEIKEI_FONT to a font file."
        )

    def sized(self, pixels: float) -> ImageFont.FreeTypeFont:
        return self._face.font_variant(size=max(round(pixels), 4))

    def lacking(self, text: str) -> set[str]:
        """The characters that would be drawn as boxes."""
        return {char for char in set(text) if not char.isspace() and self._shape(char) == self._box}

    def drawable(self, text: str) -> str:
        """Without those, and with spaces between Japanese phrases wide enough to be seen."""
        text = unicodedata.normalize("NFC", text)
        lacking = self.lacking(text)
        return _PHRASE_BREAK.sub("  ", " ".join("".join(char for char in text if char not in lacking).split()))

    def _shape(self, char: str) -> tuple[tuple[int, int], bytes]:
        mask = self._face.getmask(char)
        return mask.size, bytes(mask)
