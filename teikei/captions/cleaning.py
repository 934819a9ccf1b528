"""Turns the conventions of captions into plain text and marks.

Each step is one pass over the whole programme. Patterns start with the character they look for, and look behind
only after it, because `re` then skips ahead in C. Every repeat is bounded or possessive, so time stays linear.
"""

import re
import unicodedata
from functools import lru_cache

from teikei.captions import brackets
from teikei.captions.cues import VOICE_END, VOICE_START
from teikei.captions.marks import (
    ARROWS,
    CUE,
    CUT,
    DASHES,
    GOES_ON,
    MAY_GO_ON,
    NARRATION,
    NARRATION_END,
    SPEAKER,
    TURN,
    UNCLOSED_NARRATION,
)

KANJI = "一-鿿々〆ヶ〇㐀-䶿豈-\ufaff\U00020000-\U0003ffff"
_TURN = f"{CUT}{TURN}{CUT}"
_EDGE = f"{CUE}\n{CUT}"

_ODD_SPACES = "\t\r\x0b\x0c\xa0\u1680\u2028\u2029\u202f\u205f" + "".join(map(chr, range(0x2000, 0x200B)))
_INVISIBLE = re.compile(
    f"[{_ODD_SPACES}\x01-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufe0e\ufe0f\ufeff]"
    "(?<![\U0001f300-\U0001faff]\u200d)"  # A joiner is part of its emoji.
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
# Words that stand for a broadcaster's signs: a flashback, a telephone.
_FLASHBACK = re.compile(rf"回想(?:(?<=[{CUE}\n]..)|(?<=[{CUE}\n][ 　]..))(?:[ 　]|(?=[{CUE}\n(（]))")
_TELEPHONE = re.compile(rf"TEL(?<=[{CUE}\n]...)(?=[(（ぁ-ヶ{KANJI}])(?!番号|[はがをにでの][ 、0-9])")
_GAIJI = re.compile(r"\[外[:：][0-9A-Fa-f]{0,64}\]")
# A glyph that the decoder lacked, where a sign would stand: a telephone before a label, an arrow after a sentence.
_UNKNOWN_SIGN = re.compile(rf"〓(?<=[{CUE}\n。｡！？!? 　≪≫⚞⚟].)〓{{0,3}}+(?=[ 　]?[(（＜<〈《【]|[{CUE}\n 　])")
# In a programme that has such signs, one before speech is a sign too, unless it is the rare kanji of a name.
_SIGN_BEFORE_SPEECH = re.compile(
    rf"〓(?<=[{CUE}\n].)(?![{KANJI}]{{0,3}}(?:さん|ちゃん|先生|です|[氏様君県市町村区寺]))"
)
_RUBY = re.compile(
    rf"[(（《](?:(?<=[{KANJI}A-Za-z0-9Ａ-Ｚａ-ｚ０-９α-ωァ-ー\U000e0100-\U000e01ef]\()[ぁ-ゖァ-ーｦ-ﾟ 　=＝･]{{1,30}}+\)"
    rf"|(?<=[{KANJI}][（《])[ぁ-ゖー 　]{{1,30}}+[）》]"
    rf"|(?<=[{KANJI}]([ぁ-ん])[(（])[ぁ-ゖ]{{1,30}}\1[)）])"  # The reading takes in the word's last kana.
)
# ！？（）＜＞［］～ keep their width: Japanese text is set with them.
_ODD_WIDTH = re.compile("[＂-＇＊-；＝＠-Ｚ＼＾-｝｡-ﾟ][＂-＇＊-；＝＠-Ｚ＼＾-｝｡-ﾟ]{0,30}+[ﾞﾟ]?")
_LOOSE_VOICING = re.compile("[ぁ-ヽ][\u3099\u309a]")

_CLOSERS = "」』〞〟”＞>〉》⦆｠"
# Converters write ・ for a sign they lack, the arrow included.
_GOES_ON = re.compile(
    rf"[{ARROWS}{DASHES}・‐-](?:(?<=[{ARROWS}{DASHES}])|(?<=[^\x00-\x7f・‐].)(?={CUE}))"
    rf"(?:[{ARROWS}{DASHES} ]{{0,4}}+([{_CLOSERS})）\]］]{{0,3}}+) ?(?={CUE})"
    rf"|(?<![{DASHES}].)(?=\n)|(?<=[{ARROWS}])(?:(?=[\n。！？!?{_CLOSERS}])|(?<=[{_EDGE}。！？!?].)))"
)
# Music, and the signs for a voice from off screen, a telephone or a loudspeaker.
_PLAIN_SIGNS = "♪♫♬♩≪≫⚞⚟☎☏℡"
_SIGNS = _PLAIN_SIGNS + "📱📞📺📻🔊🔉🔈🕪📢📣🎤🎙🖥💻🎧📼🎵🎶"
# The first class is wider than it need be: `re` tests one range much faster than sixteen emoji.
_SIGN = re.compile(
    rf"[{_PLAIN_SIGNS}🎙-🖥](?<=[{_SIGNS}])(?<!\u200d.)"
    rf"(?:(?<=[(（][♪♬])[^()（）\x00]{{0,60}}+(?=[)）])|(?:[{_SIGNS}～〜~ ]|(?<=[♪♬])ー)*+)"
)
_DIALOGUE_DASH = re.compile(rf"[-‐—・>＞](?<=[{CUE}\n].)(?:(?<=[-‐—])(?![0-9—-])|(?<=[>＞])[>＞]|(?<=・)(?!・)[～〜]?)")
_NAME = rf"[^\x00-\x1f\s\d:{_SIGNS}{VOICE_START}⇒…。、！？!?「」『』“”〝〞()（）\[\]＜＞<>〈〉《》⦅｟]"
_NAME_AND_SIGN = re.compile(
    rf"([{CUE}\n＜<〈《⦅｟(（\]＞>。{_PLAIN_SIGNS}🎙-🖥] ?)({_NAME}{{1,10}}+\d?)"
    r"(?:≫|:(?![\d/])|⇒(?=\d|[^\x00\nぁ-ん]{0,20}+\n?[ぁ-ん])) ?(?=\n?[^\x00-\x1f])"
)
# Much quicker to look for than a name, and most programmes have none.
_SIGN_AFTER_NAME = re.compile(rf"[:≫⇒](?<=[^{CUE}\n)）。].)(?<!\d:(?=\d))(?! ?{CUE})")
_VOICE = re.compile(f"{VOICE_START}([^\x00-\x1f{VOICE_START}{VOICE_END}]*+){VOICE_END}")

_DOUBLE_ROUND = re.compile(r"[(（][(（](?![^()（）\x00]{1,24}[)）][^()（）\x00]{1,24}[)）](?![)）]))")
_DOUBLE_ROUND_END = re.compile(
    rf"[)）][)）](?:(?<=\)\))(?![ぁ-ん])|(?=[{_EDGE}{GOES_ON} (（])|(?<=[{_EDGE}。！？!?…]..))"
)
_ROUND_OPEN, _ROUND_CLOSE = "(（[［【〔", ")）]］】〕"
_ROUND = re.escape(_ROUND_OPEN + _ROUND_CLOSE)
# A pair, or else one bracket whose partner is in another cue or nowhere.
_BRACKETED = re.compile(
    rf"[{_ROUND}](?:(?<=[{re.escape(_ROUND_OPEN)}])"
    rf"((?:[^{_ROUND}\x00-\x08]{{1,60}}+|[(（][^()（）\x00-\x08]{{1,20}}+[)）]){{1,5}}+)[{re.escape(_ROUND_CLOSE)}]"
    rf"(?=([ \n{CUT}{TURN}＜<〈《⦅]{{0,8}}+[^\x00\x01 \n＞>〉》⦆」])?))?"
)
# Square brackets that outlast their cue, or hold more than a label would, are some stations' mark of narration.
_SQUARE_NARRATION = re.compile(r"［(?:[^［］\x00]{16}|[^［］\x00]{0,16}+\x00)")
_BOUND_TO_LAST_WORD = "はがをにのとでもへっ、。 "
_BEFORE_UTTERANCE = f"{_EDGE}。！？!?…‥＜<〈《⦅｟＞>〉》⦆｠)）]］】〕～"

# A pair that sits inside a sentence sets off a title or a term; any other marks a voice.
_ANGLE = re.compile(
    r"[＜<〈《⦅｟＞>〉》⦆｠]"
    r"(?:(?<=[＜<〈《])(?:(?<=\w.)[^＜<〈《＞>〉》\x00-\x1f]{1,40}+[＞>〉》]"
    r"|[^＜<〈《＞>〉》\x00-\x1f。]{1,40}+[＞>〉》](?=[ぁ-ん、。])))?"
)
_COMPARISON = re.compile(r"[0-9A-Za-z] ?[<>＜＞] ?[0-9A-Za-z]")
_ANGLE_MARKS = (
    dict.fromkeys("＜<〈", f"{CUT}{NARRATION}{CUT}")
    | dict.fromkeys("＞>〉", f"{CUT}{NARRATION_END}{CUT}")
    | dict.fromkeys("《⦅｟》⦆｠", _TURN)
)
# Some broadcasters close the brackets on every cue, even in the middle of a sentence.
_REOPENED = re.compile(rf"[＞>〉》⦆｠](?:({GOES_ON})|(?<=[はがをにのでともてへ、].)){CUE}[＜<〈《⦅｟](?![{CUT}])")
_REOPENED_AFTER_ELLIPSIS = re.compile(rf"[＞>〉](?<=[…‥].){CUE}[＜<〈](?![{CUT}])")
_UNCLOSED = re.compile(f"{NARRATION}(?![^{NARRATION}{NARRATION_END}]{{0,1000}}+{NARRATION_END})")
_SPACES = re.compile("  +")
_BLANK_LINES = re.compile("\n\n+")


def clean(texts: list[str]) -> str:
    """All the cues as one text, each between two CUE marks."""
    text = CUE.join(["", *texts, ""])
    if text.count(CUE) != len(texts) + 1:
        text = CUE.join(["", *(cue.replace(CUE, "") for cue in texts), ""])
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    text = _INVISIBLE.sub(lambda match: " " if match[0] in _ODD_SPACES else "", text)
    text = _GAIJI.sub("", text) if "[" in text else text
    text = _FLASHBACK.sub("", text) if "想" in text else text
    if "〓" in text:
        text, signs = _UNKNOWN_SIGN.subn("", text)
        text = _SIGN_BEFORE_SPEECH.sub("", text) if signs > 1 else text
    text = _tidy_spaces(_even_width(_RUBY.sub("", text)))
    text = _GOES_ON.sub(lambda match: "" if match[1] is None else match[1] + GOES_ON, text)
    return _tidy_spaces(_mark_narration(_mark_speakers(text)))


def _even_width(text: str) -> str:
    text = _ODD_WIDTH.sub(lambda match: _nfkc(match[0]), text.replace("｡", "。"))
    if "\u3099" in text or "\u309a" in text:
        text = _LOOSE_VOICING.sub(lambda match: _nfkc(match[0]), text)
    return text.replace("\u3000", " ")


@lru_cache(maxsize=4096)
def _nfkc(run: str) -> str:
    return unicodedata.normalize("NFKC", run)


def _tidy_spaces(text: str) -> str:
    text = _SPACES.sub(" ", text).replace(" \n", "\n").replace("\n ", "\n")
    return _BLANK_LINES.sub("\n", text)


def _mark_speakers(text: str) -> str:
    if (":" in text or "≫" in text or "⇒" in text) and _SIGN_AFTER_NAME.search(text):
        text = _NAME_AND_SIGN.sub(_read_name, text)
    if VOICE_START in text or VOICE_END in text:
        text = _VOICE.sub(lambda match: brackets.speaker_mark(match[1]), text)
        text = text.replace(VOICE_START, "").replace(VOICE_END, "")
    text = _DIALOGUE_DASH.sub(_TURN, _mark_signs(text))
    if "［" in text and len(_SQUARE_NARRATION.findall(text)) > 1:
        text = text.replace("［", "＜").replace("］", "＞")
    if "((" in text or "（（" in text or "))" in text:
        text = _DOUBLE_ROUND_END.sub("⦆", _DOUBLE_ROUND.sub("⦅", text))
    return _BRACKETED.sub(_read_brackets, text)


def _mark_signs(text: str) -> str:
    if "[]" in text:
        text = text.replace("[[]]", _TURN).replace("[]", _TURN)
    text = _TELEPHONE.sub(_TURN, text) if "T" in text else text
    text = _SIGN.sub(_TURN, text.replace("～♪", "♪").replace("～♬", "♬"))
    # What is left of a song's title in brackets.
    return text.replace(f"({_TURN})", _TURN).replace(f"（{_TURN}）", _TURN)


def _read_name(match: re.Match[str]) -> str:
    inside_brackets = match[1] in "(（" and match.string[match.start() - 1] not in "(（"
    if inside_brackets or not brackets.could_be_name(match[2]):
        return match[0]
    return match[1] + brackets.speaker_mark(match[2])


def _read_brackets(match: re.Match[str]) -> str:
    if match[1] is None:
        return _read_lone_bracket(match)
    inside = match[1].replace("\n", " ").strip()
    if not _starts_utterance(match.string, match.start()):
        return "" if brackets.is_sound(inside) else _second_speaker(match, inside) or match[0]
    if match[0][0] in "[［" and len(inside) <= 12 and not brackets.is_narrator(inside):
        return _TURN  # [TEL], [回想]: where the voice comes from, not whose it is.
    reading = brackets.read_leading(inside, match[2] is not None)
    return match[0] if reading is None else reading


def _starts_utterance(text: str, place: int) -> bool:
    return text[place - 2 if text[place - 1] == " " else place - 1] in _BEFORE_UTTERANCE


def _second_speaker(match: re.Match[str], inside: str) -> str | None:
    """A label in the middle of a line stands apart from the words before it, and touches those after."""
    before, after = match.string[match.start() - 1], match.string[match.end()]
    if before != " " or match[2] is None or after in _BOUND_TO_LAST_WORD or after.isascii() or len(inside) > 8:
        return None
    reading = brackets.read_leading(inside, True)
    return reading if reading and SPEAKER in reading else None


def _read_lone_bracket(match: re.Match[str]) -> str:
    """Around whole utterances, brackets mark thoughts and flashbacks; opened in mid-sentence, they hold content."""
    text, place = match.string, match.start()
    if match[0] in _ROUND_OPEN:
        closed_in_cue = any(closer in text[place : place + 200].partition(CUE)[0] for closer in _ROUND_CLOSE)
        return _TURN if text[place - 1] in _EDGE and not closed_in_cue else match[0]
    earliest = max(place - 200, 0)
    opened = max(text.rfind(opener, earliest, place) for opener in _ROUND_OPEN)
    still_open = opened > max(text.rfind(closer, earliest, place) for closer in _ROUND_CLOSE)
    if still_open and (text[opened - 1] not in _EDGE or CUE not in text[opened:place]):
        return match[0]
    return _TURN if text[place - 1] in _EDGE or text[place + 1] in _EDGE + GOES_ON else match[0]


def _mark_narration(text: str) -> str:
    if not any(bracket in text for bracket in _ANGLE_MARKS):
        return text
    if any(bracket in text for bracket in "＞>〉"):
        text = _REOPENED_AFTER_ELLIPSIS.sub(CUE, text)
    text = _ANGLE.sub(_read_angle, _REOPENED.sub(lambda match: (match[1] or MAY_GO_ON) + CUE, text))
    return _UNCLOSED.sub(UNCLOSED_NARRATION, text)


def _read_angle(match: re.Match[str]) -> str:
    bracket = match[0]
    if bracket in "<>＜＞" and _COMPARISON.search(match.string, match.start() - 2, match.end() + 2):
        return bracket
    return _ANGLE_MARKS.get(bracket, bracket)
