import pytest

from teikei.timecodes import format_time

_STEPS = (
    "{0}は、{1}を選んでから作り始めます。",
    "{2}はいつも、{1}をよく確かめます。",
    "よい{0}には、よい{1}が欠かせません。",
    "こうして{2}の{0}が、ゆっくり仕上がります。",
    "{0}は、できたそばから売れていきます。",
)
CRAFTS = (("豆腐", "大豆", "山田さん"), ("提灯", "和紙", "佐藤さん"), ("風鈴", "ガラス", "鈴木さん"))
ITEM_SECONDS = 300


def magazine(crafts=CRAFTS, ending=()):
    """An invented programme with an item on each craft, as its lines and their starts."""
    lines = []
    for number, craft in enumerate(crafts):
        texts = [f"続いては、京都の{craft[0]}です。", *(step.format(*craft) for step in _STEPS * 11)]
        lines += [(number * ITEM_SECONDS + 5 * place, f"＜{text}＞") for place, text in enumerate(texts)]
    return lines + [(len(crafts) * ITEM_SECONDS + 5 * place, text) for place, text in enumerate(ending)]


def write_srt(path, lines, seconds=4.5):
    cues = (
        f"{number}\n{format_time(start)} --> {format_time(start + seconds)}\n{text}\n\n"
        for number, (start, text) in enumerate(lines, 1)
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(cues), "utf-8")
    return path


@pytest.fixture
def crafts(tmp_path):
    return write_srt(tmp_path / "captions" / "crafts.srt", magazine(ending=["日本語字幕 汐見 太郎"]))
