import json
import unicodedata
from pathlib import Path

import pytest

from teikei.captions import is_japanese, read_captions, read_file

CASES = Path(__file__).parent / "cases"
EXPECTED = {
    f"{listing.parent.name}/{name}": sentences
    for listing in sorted(CASES.parent.glob("*cases/expected.json"))
    for name, sentences in json.loads(listing.read_text("utf-8")).items()
}


def bare(text):
    return "".join(unicodedata.normalize("NFKC", text).split()).removesuffix("。")


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    transcript = read_file(CASES.parent / name)
    found = list(zip(transcript.starts, map(bare, transcript.texts), strict=True))
    assert found == [(sentence["start"], bare(sentence["text"])) for sentence in EXPECTED[name]]


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ("ﾊﾟﾝとＪＲ　１，２００円…　ね～！", "パンとJR 1,200円… ね～！"),
        ("髙台と神\ufa19社です。", "髙台と神\ufa19社です。"),
        ("か\u3099っこうです。", "がっこうです。"),
        ("汐見(しおみ)と海音寺（かいおんじ）の朝。", "汐見と海音寺の朝。"),
        ("銀の翼(シルバー・ウイング)だ。", "銀の翼だ。"),
        ("慶応２年（1866年）に開港。", "慶応2年（1866年）に開港。"),
        ("汐見町\n（現在の汐見市）にあります。", "汐見町 （現在の汐見市）にあります。"),
        ("（どうしてこうなったんだろう）", "（どうしてこうなったんだろう）"),
        ("(株)汐見堂です。", "(株)汐見堂です。"),
        ("名曲〈月の港〉を聴きます。", "名曲〈月の港〉を聴きます。"),
        ("《潮騒図》を描きました。", "《潮騒図》を描きました。"),
        ("汐見→岬の順です。", "汐見→岬の順です。"),
        ("場所：汐見港", "場所:汐見港"),
        ("10:30に出ます。", "10:30に出ます。"),
        ("「行くぞ！　急げ！」と叫んだ。", "「行くぞ！ 急げ！」と叫んだ。"),
        ("本当か？　と思った。", "本当か？ と思った。"),
        ("そうなんです（笑）", "そうなんです"),
        ("♬～「海へ行こう」", "「海へ行こう」"),
        ("[TEL]（振動音）\nはい。", "はい。"),
        ("((また会えるよ))", "また会えるよ"),
        ("《どうしよう》", "どうしよう"),
        ('{\\an8}<font color="#ffff00"><i>朝です。</i></font>&lrm;', "朝です。"),
        ("汐見\n海音寺です。", "汐見 海音寺です。"),
        ("白い蔵が\n並びます。", "白い蔵が並びます。"),
        ("小さな港町\nです。", "小さな港町です。"),
        ("Mr. Smith is\nhere.", "Mr. Smith is here."),
        ("取り引き(とりひき)の現実(ﾘｱﾙ)です。", "取り引きの現実です。"),
        ("着きました\n汐見です。", "着きました 汐見です。"),
        ("港の―\n朝です。", "港の朝です。"),
        ("香りを楽しむもの\n特に秋は格別です。", "香りを楽しむもの 特に秋は格別です。"),
        ("香りを楽しむもの\nです。", "香りを楽しむものです。"),
        ("≪朝です≫", "朝です"),
        ("船だ)", "船だ"),
        ("名前は (仮)って書いた。", "名前は (仮)って書いた。"),
        ("・・・そうですね。", "・・・そうですね。"),
        ("<ruby>港<rt><b>み</b>な<00:01.500>と</rt></ruby>です。", "港です。"),
        ("<b.loud x>朝</b><mark>です。</mark>", "朝です。"),
        ("\x1b[38;5;71m朝\x1b[0mです。", "朝です。"),
        ("朝\u200dです👩\u200d💻", "朝です👩\u200d💻"),
        ("{y:i}<p>朝です。</p>", "朝です。"),
    ],
)
def test_one_cue_gives_one_clean_sentence(read, cue, text):
    assert read(cue).texts == [text]


@pytest.mark.parametrize(
    "sound", ["♬～", "（汽笛）", "≪(戸の開く音)", "[ 音楽 ]", "（ドン！）", "♪♪～（テーマ曲）", "…。"]
)
def test_sounds_are_not_sentences(read, sound):
    assert read(sound, "朝です。").texts == ["朝です。"]


@pytest.mark.parametrize(
    ("label", "speaker"),
    [
        ("（浜田）", "浜田"),
        ("（浜田(はまだ)）\n", "浜田"),
        ("(ﾊﾏﾀﾞ)", "ハマダ"),
        ("☎(浜[外:0123456789ABCDEF0123456789ABCDEF]田)", "浜田"),
        ("（花音）", "花音"),
        ("（かな）", "かな"),
        ("【浜田】", "浜田"),
        ("浜田：", "浜田"),
        ("浜田≫", "浜田"),
        ("浜田⇒", "浜田"),
        ("回想　（浜田）", "浜田"),
        ("（汽笛）\n", None),
        ("- ", None),
        ("（１年生）", "1年生"),
        ("（５歳の浜田）", "5歳の浜田"),
        ("かえで：", "かえで"),
        ("TEL（浜田）", "浜田"),
        ("🔉（浜田）", "浜田"),
        ("（“浜田）", "浜田"),
        ("（鳥のさえずり）", None),
        ("（犬がほえる）\n", None),
        ("（扉の開閉音）", None),
        ("（♬～海の歌）\n", None),
        ("回想　", None),
        ("[[]]", None),
        ("・", None),
        (">> 浜田: ", "浜田"),
        ("（小声で）", None),
        ("（英語）", None),
        ("（回想）", None),
        ("（不通音）", None),
        ("（浜田・小声で）", "浜田"),
        ("（浜田）（笑いながら）", "浜田"),
        ("（かえで）", "かえで"),
        ("—", None),
    ],
)
def test_speakers(read, label, speaker):
    transcript = read(f"{label}船が来たよ。")
    assert (transcript.texts, transcript.speakers) == (["船が来たよ。"], [speaker])


@pytest.mark.parametrize(
    ("cues", "texts"),
    [
        (["岬に立つ➡", "海音寺。➡", "古い寺です。"], ["岬に立つ海音寺。", "古い寺です。"]),
        (["川沿いに並んだ―", "白い蔵です―", "人が集まります"], ["川沿いに並んだ白い蔵です", "人が集まります"]),
        (["入り江の港町―", "汐見"], ["入り江の港町 汐見"]),
        ([(0, 2, "入り江の港町―"), (4, 6, "朝が来ます")], ["入り江の港町", "朝が来ます"]),
        (["小さな町ですが―", "人が集まります"], ["小さな町ですが 人が集まります"]),
        (["この町の名物は", "干物です", "おいしそう"], ["この町の名物は 干物です", "おいしそう"]),
        ([(0, 2, "この町の名物は"), (20, 22, "船が来た")], ["この町の名物は", "船が来た"]),
        (["着きました\n市場へ行きます"], ["着きました", "市場へ行きます"]),
        (["＜白い蔵が＞", "＜並んでいます＞"], ["白い蔵が並んでいます"]),
        (["（英語）白い蔵が", "（英語）並びます"], ["白い蔵が並びます"]),
        (["（浜田）それは", "（岡）船だ"], ["それは", "船だ"]),
        (["「行こう。」\n朝です。"], ["「行こう。」", "朝です。"]),
        (["白い蔵が並ぶ・", "港町です"], ["白い蔵が並ぶ港町です"]),
        (["岬に立つ灯台―", "その高さは 30メートル"], ["岬に立つ灯台", "その高さは 30メートル"]),
        (["船がありません", "ということは 欠航です"], ["船がありません", "ということは 欠航です"]),
        (["船がありません", "という話です"], ["船がありませんという話です"]),
        ([(0, 2, "《苦手かな 釣りは》"), (9, 11, "《腹が減った》")], ["苦手かな 釣りは", "腹が減った"]),
        (["（浜田）船だ　（岡）どこ？"], ["船だ", "どこ？"]),
        (["ここは汐見．港町です．"], ["ここは汐見.", "港町です."]),
        (["（あの船は➡", "どこへ行く）"], ["あの船は どこへ行く"]),
        (["汐見町（現在の➡", "汐見市）"], ["汐見町（現在の汐見市）"]),
        (["白い蔵が―", "白い蔵が―\n（汽笛）", "並びます"], ["白い蔵が並びます"]),
        (["港に", "港に着きました。", "港に着きました。市場です。"], ["港に着きました。", "市場です。"]),
        (["はい", "はい そうです"], ["はい", "はい そうです"]),
        (
            ["白い蔵が並んで\nいます。", "古い家も残って\nいます。"],
            ["白い蔵が並んでいます。", "古い家も残っています。"],
        ),
    ],
)
def test_where_sentences_end(read, cues, texts):
    assert read(*cues).texts == texts


def test_a_sentence_lasts_from_its_first_cue_to_its_last(read):
    transcript = read((1.001, 3, "朝です。　船が➡"), (3, 5, "（汽笛）"), (5, 7.599, "出ます。"))
    assert (transcript.starts, transcript.ends) == ([1.001, 1.001], [3, 7.599])


def test_narration_holds_until_its_bracket_closes(read):
    assert read("＜朝です。", "船が出ます＞", "おはよう。").narration == [True, True, False]
    assert read("＜朝です。➡", "船が出ます。", "おはよう。").narration == [True, True, False]


def test_a_narrator_holds_over_continued_cues(read):
    transcript = read("（ナレーター）朝です―", "船が出ます", "おはよう")
    assert transcript.speakers == ["ナレーター", "ナレーター", None]
    assert transcript.narration == [True, True, False]


def test_a_line_that_stays_on_may_gain_a_continuation_mark(read):
    transcript = read("岬に立つ", "岬に立つ―", "海音寺です")
    assert (transcript.texts, transcript.starts, transcript.ends) == (["岬に立つ海音寺です"], [0], [6])


# Table 1 of Yamada et al.: no 。, spaces for commas, start times only.
TABLE_1 = {
    3: "絵は 全然描きませんからって",
    9: "まっ こんなどこですかね",
    12: "やっぱり 絵を描かなくてよかったかもしれませんね",
    46: "セーヌ川を挟み ル・アーブルの対岸に位置する港町 オンフルール",
    53: "今なお中世の古い家並みが残る 町です",
    59: "18歳の時 モネは パリに出て画家を 目指しますが 美術学校の 入学試験に合格しませんでした",
    71: "実家に戻る事を 強要した父親の意向に反して なおも パリにとどまって絵の勉強を し続けた モネ",
}


def test_the_papers_table_gives_a_sentence_a_row(read):
    texts = list(TABLE_1.values())
    table = "提示時間\tクローズドキャプション\n" + "".join(f"{start}\t{text}\n" for start, text in TABLE_1.items())
    assert read_captions(table.encode(), "table.tsv").texts == texts
    assert read(*texts).texts == texts
    assert read(*[(start, start + 2, text) for start, text in TABLE_1.items()]).texts == texts


@pytest.mark.parametrize(
    ("cue", "japanese"), [("汐見町の朝です。", True), ("这是一个小港口。", False), ("Hello.", False), ("123", False)]
)
def test_language(read, cue, japanese):
    assert is_japanese(read(cue)) is japanese


def test_square_brackets_that_span_cues_mark_narration(read):
    transcript = read("［岬に立つ➡", "海音寺］", "［朝だ］", "おはよう。", "［船が➡", "出る］")
    assert transcript.texts == ["岬に立つ海音寺", "朝だ", "おはよう。", "船が出る"]
    assert transcript.narration == [True, True, False, True]


@pytest.mark.parametrize(
    ("first", "second", "pause", "joined"),
    [
        ("峠を越えた先に…", "小さな宿場があります。", 0, True),
        ("この町の名物は…", "肉厚の干物です。", 1, True),
        ("次に向かったのは…", "岬に立つ海音寺！", 2.5, True),
        ("＜次に向かったのは…＞", "＜海音寺です＞", 0, True),
        ("海を望む高台に建つ…", "海音寺です。", 0, True),
        ("いつか きっと…", "…戻ってくるよ。", 0, True),
        ("峠を越えた先に…", "小さな宿場があります。", 8, False),
        ("峠を越えた先に…", "（浜田）宿場があります。", 0, False),
        ("峠を越えた先に…", "えっ 宿場があるの？", 0, False),
        ("いい眺めですね…", "島が見えます。", 0, False),
        ("伺いたいのですが…", "奥へお入りください。", 0, False),
        ("海を望む高台に建つ…", "藩主が寄進した寺です。", 0, False),
        ("海を望む高台に建つ…➡", "境内には 鐘が残ります。", 0, False),
        ("＜町の外れに建っているのが…＞", "＜江戸時代から続く寺です＞", 0, False),
    ],
)
def test_a_sentence_that_trails_off(read, first, second, pause, joined):
    transcript = read((0, 2, first), (2 + pause, 12, second))
    assert transcript.starts == ([0] if joined else [0, 2 + pause])
    assert set(transcript.narration) == {first.startswith("＜")}


@pytest.mark.parametrize("arrow", "￫↴")
def test_rarer_arrows(read, arrow):
    assert read(f"岬に立つ{arrow}", f"海音寺。{arrow}", "古い寺です。").texts == ["岬に立つ海音寺。", "古い寺です。"]


def test_an_unknown_glyph_hides_no_speaker_but_stays_in_a_word(read):
    transcript = read("〓(浜田)〓田さんが来たよ。")
    assert (transcript.texts, transcript.speakers) == (["〓田さんが来たよ。"], ["浜田"])


TWO_LINES = [(f"{place}の先に", f"{thing}があります") for place, thing in zip("岬峠橋坂森", "寺宿店蔵池", strict=True)]


@pytest.mark.parametrize("stop", ["。", "", "｡➡"])
def test_lines_written_bottom_up_are_mended_with_a_warning(read, stop):
    right = read(*(f"{top}\n{bottom}{stop}" for top, bottom in TWO_LINES))
    mended = read(*(f"{bottom}{stop}\n{top}" for top, bottom in TWO_LINES))
    assert (mended.texts, right.warnings) == (right.texts, [])
    assert mended.warnings[0].startswith("lines in reverse order: put right in 5 cues")


@pytest.mark.parametrize("last", ["（拍手の音が響く）", "There it is", "そうですね", "その先には➡"])
def test_a_sentence_that_ends_on_the_top_line_is_no_sign_of_reversal(read, last):
    assert read(*(f"{top}{bottom}。\n{last}" for top, bottom in TWO_LINES)).warnings == []


CARD = "汐見水産\n元工場長\n浜田太郎"


def test_a_card_flattened_into_speech_is_a_sentence_of_its_own(read):
    transcript = read(
        (0, 1, "父は\n塩を重んじて―"),
        (1, 3, f"父は\n塩を重んじて―\n{CARD}"),
        (3, 3.2, CARD),
        (3.2, 5, f"{CARD}\n釜を作りました"),
        (5, 6, "釜を作りました"),
    )
    assert transcript.texts == ["父は塩を重んじて 釜を作りました", "汐見水産 元工場長 浜田太郎"]
    assert (transcript.starts, transcript.ends) == ([0, 1], [6, 5])


@pytest.mark.parametrize(
    ("cues", "card"),
    [
        ([(0, 2, "峠を越えた\n先に―\n〝汐見堂〞\n店主"), (2, 2.1, "〝汐見堂〞\n店主")], "〝汐見堂〞 店主"),
        ([(0, 2, "峠を越えた先に―"), (0.5, 1.5, "静岡県 汐見町")], "静岡県 汐見町"),
    ],
)
def test_speech_joins_up_around_a_card(read, cues, card):
    assert read(*cues, (2.1, 4, "宿があります")).texts == ["峠を越えた先に宿があります", card]


def test_a_line_of_nouns_in_roll_up_captions_is_no_card(read):
    assert read("ここは", "ここは\n汐見港", "汐見港\nです。").texts == ["ここは 汐見港です。"]


def test_unknown_glyphs_that_stand_for_signs(read):
    transcript = read("⚟〓(浜田)来たよ。", "〓 朝です。", "〓船が出ます。", "〓田さんです。")
    assert transcript.texts == ["来たよ。", "朝です。", "船が出ます。", "〓田さんです。"]
    assert transcript.speakers[0] == "浜田"
