"""Each sentence's sort, as `teikei sentences` shows it."""

import pytest

from teikei.captions import read_file
from teikei.programmes import Programmes
from teikei.sentence_sorts import SORT_NAMES

TALK = [(2, "そろそろ行こうか？"), (2, "うん 行こう。")] * 10


def write(path, cues):
    """A cue is its seconds and its text."""
    now, blocks = 0, []
    for seconds, text in cues:
        start, end = (f"00:{time // 60:02}:{time % 60:02},000" for time in (now, now + seconds))
        blocks.append(f"{start} --> {end}\n{text}\n\n")
        now += seconds + 6
    path.write_text("".join(blocks), "utf-8")
    return path


def sorts_of(teikei, cues):
    return [record["sort"] for record in teikei.records("sentences", write(teikei.folder / "a.srt", cues))]


@pytest.mark.parametrize(
    ("text", "within", "last"),
    [
        ("日本語字幕　汐見 花子", "credits", "credits"),
        ("脚本：汐見太郎", "credits", "credits"),
        ("Subtitles by Shiomi", "credits", "credits"),
        ("このドラマはフィクションです。", "credits", "credits"),
        ("監督 大丈夫", "talk", "talk"),
        ("字幕がないと分からないよ。", "talk", "talk"),
        ("＜写真集を抽選で２０名様にプレゼントします＞", "promotion", "promotion"),
        ("詳しくは「汐見の朝」の番組ホームページまで。", "promotion", "promotion"),
        ("この番組は ご覧のスポンサーの提供でお送りしました。", "promotion", "promotion"),
        ("＜汐見堂の塩ようかんは 駅でも好評発売中＞", "narration", "promotion"),
        ("誕生日に ＤＶＤをプレゼントしたの。", "talk", "talk"),
        ("〝汐見港 １９８５年〞", "on-screen", "on-screen"),
        ("“もう帰るの？”", "talk", "talk"),
        ("＜汐見港は 古い港です＞", "narration", "narration"),
    ],
)
def test_a_sentence_among_talk_and_at_the_end(teikei, text, within, last):
    sorts = sorts_of(teikei, [*TALK, (4, text), *TALK, (4, text)])
    assert sorts == [*["talk"] * 20, within, *["talk"] * 20, last]


@pytest.mark.parametrize(
    ("cues", "sort"),
    [
        (
            [(7, f"♬「{line}」") for line in ("港の灯が揺れる", "遠い空の下で", "君の名を呼ぶ", "朝が来るまで")],
            "lyrics",
        ),
        (
            [(8, f"♪ {line}") for line in ("港の灯が揺れる", "遠い空を見上げた", "君の名前を呼ぶ", "朝はまだ来ない")],
            "lyrics",
        ),
        ([(6, f"「{line}」") for line in ("お元気ですか", "港に着きました", "また書きます", "汐見より")], "talk"),
        ([(3, "原作 汐見太郎。"), (3, "音楽 浜野花子。")], "credits"),
        (
            [(4, "主題歌のＣＤを…。"), (4, "抽選で５名様にプレゼント！"), (1, "やった！"), (3, "宛先は こちら。")],
            "promotion",
        ),
    ],
)
def test_a_run_of_sentences(teikei, cues, sort):
    sorts = sorts_of(teikei, [*TALK, *cues, *TALK])
    assert sorts[:20] == sorts[-20:] == ["talk"] * 20
    assert set(sorts[20:-20]) == {sort}


def test_text_without_times_has_sorts(teikei):
    (teikei.folder / "a.txt").write_text("港に着いた。\n\n日本語字幕 汐見 花子\n", "utf-8")
    assert [record["sort"] for record in teikei.records("sentences", "a.txt")] == ["talk", "credits"]


def test_a_programme_has_the_same_sorts_in_any_batch(tmp_path):
    first = read_file(write(tmp_path / "a.srt", [*TALK, (3, "詳しくは「汐見の朝」の番組ホームページまで。")]))
    second = read_file(write(tmp_path / "b.srt", [(3, "これ 君へのプレゼント。"), *TALK]))
    sorts = Programmes.parse({"a": first, "b": second}).sorts
    assert [SORT_NAMES[sort] for sort in sorts[19:22]] == ["talk", "promotion", "talk"]
