"""Bytes to text."""

from math import inf

from teikei.captions.refusal import Refusal

_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])


def decode(data: bytes, name: str) -> str:
    """The text, with \\n for every line end."""
    import charset_normalizer

    # Validity tells these four apart. Scoring samples of the text only misleads: it takes captions' signs for noise.
    match = charset_normalizer.from_bytes(data, steps=1, chunk_size=1, threshold=inf, cp_isolation=_ENCODINGS).best()
    if match is None:
        if is_binary(data):
            raise Refusal(name, "not text", "it is binary data; check that it is the right file")
        detail = "not UTF-8, UTF-16, Shift_JIS or EUC-JP, or damaged, or cut off; save it again as UTF-8"
        raise Refusal(name, "unreadable text", detail)
    text = str(match).lstrip("\ufeff")
    if "\r" in text:
        text = _even_line_ends(text)
    if not text.strip("\0 \t\n\u3000"):
        raise Refusal(name, "empty", "it holds no text; export it again")
    return text


def is_binary(data: bytes) -> bool:
    """A tenth of compressed data is control bytes. Damaged text has few, unless it is UTF-16."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    data = data.rstrip(b"\0")
    return data.startswith(b"%PDF") or len(data.translate(None, _CONTROL_BYTES)) < 0.98 * len(data)


def _even_line_ends(text: str) -> str:
    lines = text.replace("\r\n", "\n")
    # Converted twice, every line ends in CR CR LF.
    if "\r" in lines and 0 < lines.count("\r\n") >= lines.count("\n") - 1:
        lines = lines.replace("\r\n", "\n")
    return lines.replace("\r", "\n")
