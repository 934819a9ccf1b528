"""Judges from its last words whether a sentence goes on past the end of a cue."""

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from teikei.captions.ellipses import ELLIPSES, ends_in_unspoken_name, goes_on_after_ellipsis
from teikei.captions.marks import CUE, GOES_ON

POLITE = r"(?:です|ます|ました|でした|ません|でしょう|ましょう|ください|下さい)"
# A quoting particle ties what looks like a whole sentence to the words after it.
QUOTING = (
    r"(?:って|っていう|と(?:[ 、\n\x00\x01]|い[ういっわえ]|[思言聞考話答呼書感願]|は[ 思言])|なんて[ 思言]|みたいな)"
)


class Ending(IntEnum):
    OPEN = auto()  # A particle or a linking form: more must follow.
    LINKING = auto()  # More may follow: から, けど, って, a verb's stem.
    NOUN = auto()
    PLAIN = auto()  # A plain verb or adjective: the end, or the modifier of a noun to come.
    TRAILING = auto()  # … or a closing quote.
    FINAL = auto()


_ENDINGS = {
    Ending.FINAL: (
        rf"(?:{POLITE}[かねよなわぞ]*|こんにちは|こんばんは|ありがとう|おはよう|ごめん|はい|なるほど|ませ|なさい"
        r"|[るたい]の[だか]|[ぁ-ん]んだ|[^いん]だ|である|でござる|だろう"
        r"|[かだいたるよ]な|[ねよぞぜわ]|[なね][あぁえぇ]|じゃん|っけ)[ー～〜っ]*"
    ),
    Ending.TRAILING: r"[…‥～〜」』〞〟”)）\]】]|\.\.\.|・・・",
    Ending.OPEN: (
        r"[、,はがをにのでともへやば]|(?<!っ)て|(?:[^ぁ-ん]|[やなあよと])って|[^ぁ-ん](?:な|から)"
        r"|ながら|つつ|より|たら|なら|という|ため|など|こそ|[るいたの]よう|[こそあ]の方"
        r"|[るたの](?:中|時|とき|ところ|頃|ころ|後|あと|結果|際|上|今)|こと[0-9]+(?:分|時間|日|週間|年)"
        r"|以来|現在|昔|時代|しかし|また|まず|一方"
    ),
    Ending.LINKING: r"から|けど|けれど|って|[しりきみちびぎれめけげせえずく]|[行使思伴言合]い",
    Ending.PLAIN: r"[るただいうすつむぶぐぬなか]",
}
# A group for each ending; the first that fits wins.
_ENDING = re.compile("|".join(rf"(.*(?:{pattern})\Z)" for pattern in _ENDINGS.values()), re.S)
_GROUPS = [Ending.NOUN, *_ENDINGS]
_CONTINUES = re.compile(rf"{QUOTING}|など|を|[a-z]")
# After a full ending these open a sentence, though they begin like a quoting particle.
_CONCLUDES = re.compile(r"という(?:(?:こと|事)(?:は|で[ 、\n])|(?:わけ|訳)で[ 、\n]|のも)|とは[い言]え|と[い言]っても")
# After a noun these show that the noun was the end.
_STARTS_ANEW = re.compile(r"そして|しかし|ところが|そこ[でに]|ここ[でにはが]|こちら|[こそ]の")

# The longest pause, in seconds, that a sentence outlasts after each ending. NEVER is below any overlap.
NEVER = float("-inf")
Patience = dict[Ending, float]


def _patience(*seconds: float) -> Patience:
    return dict(zip(Ending, seconds, strict=True))


# fmt: off
#                               OPEN  LINKING NOUN   PLAIN  TRAILING FINAL
_MARKED_WITH_STOPS =  _patience(30,   30,     30,    30,    30,      30)
_MARKED_NO_STOPS =    _patience(30,   5,      0.25,  0.6,   0.25,    NEVER)
_BARE_WITH_STOPS =    _patience(5,    3,      2,     2,     NEVER,   NEVER)
_BARE_AMONG_MARKS =   _patience(0.5,  NEVER,  NEVER, NEVER, NEVER,   NEVER)
_BARE_NO_STOPS =      _patience(1.5,  NEVER,  NEVER, NEVER, NEVER,   NEVER)
# fmt: on


@dataclass(frozen=True, slots=True)
class Style:
    """A programme's habits. The more it marks, the more it means when a mark is missing."""

    has_full_stops: bool
    marked: Patience
    bare: Patience

    @classmethod
    def of(cls, text: str) -> "Style":
        cues = text.count(CUE)
        has_marks = text.count(GOES_ON) > 0.02 * cues
        if text.count("。") > 0.1 * cues:
            return cls(True, _MARKED_WITH_STOPS, _BARE_AMONG_MARKS if has_marks else _BARE_WITH_STOPS)
        return cls(False, _MARKED_NO_STOPS, _BARE_AMONG_MARKS if has_marks else _BARE_NO_STOPS)

    def goes_on(self, text: str, marked: bool, pause: float, following: str) -> bool:
        if text[-1] in ELLIPSES:
            if goes_on_after_ellipsis(text, pause, following):
                return True
            if ends_in_unspoken_name(text, following):
                return False
        if marked and self.has_full_stops:
            return pause <= 30
        patience = self.marked if marked else self.bare
        if pause > 1 and pause > patience[Ending.OPEN]:  # No ending waits longer, so none need be looked for.
            return False
        ending = ending_of(text[-6:])
        if pause <= patience[ending]:
            return not (marked and ending is Ending.NOUN and _STARTS_ANEW.match(following))
        if pause > 1 or not _CONTINUES.match(following):
            return False
        return not (ending is Ending.FINAL and _CONCLUDES.match(following))


@lru_cache(maxsize=2**14)
def ending_of(tail: str) -> Ending:
    match = _ENDING.match(tail)
    return _GROUPS[match.lastindex or 0] if match else Ending.NOUN
