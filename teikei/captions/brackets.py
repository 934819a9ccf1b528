"""Tells what round or square brackets hold: a speaker, a sound, or content."""

import re
from functools import lru_cache

from teikei.captions.marks import CUT, SPEAKER, TURN

_NARRATOR = re.compile(r"ナレ[ー-](?:ター?|ション)|^(?:語り手?|ナレ|NA?|NAR|Na)$|[・ /]語り$|(?i:narrat(?:or|ion))")
# 花音 and 天音 are names, so 音 alone is not enough.
_SOUND = re.compile(
    r"(?:[のるくすうつむぶぐたいな]|着信|振動|効果|電子|通知|操作|受信|発信|爆発|衝撃|警告|警報|機械|呼吸|不通|到着|解錠|施錠|打[刻球]|[砲打]撃|落[石下]|[足物羽轟爆雑水]"
    r"|[ァ-ー]{2}|び出し)音$"
    r"|の[^の]{2,8}音$|[^ぁ-ん]が.{0,8}[るくすうむぶぐ]$|の(?:さえずり|せせらぎ|うなり|響き|調べ|遠ぼえ|遠吠え|羽ばたき)$"
    r"|(?:笑い|泣き|鳴き|叫び|うめき|歌|話し|掛け|[歓銃喚奇]|[るくぐうむ])声$|^(?:[苦爆]?笑|泣|汗)$|[♪♬]|BGM"
    r"|(?:笑い|拍手|ため息|せきばらい|せき払い|ざわめき|どよめき|悲鳴|音楽|ノック|チャイム|サイレン|いびき|あくび|くしゃみ|舌打ち"
    r"|汽笛|雷鳴|鼻歌|[のい]息|寝息|息遣い|呼吸|おえつ|ブザー|アラーム|クラクション|演奏)$|^(?i:laugh|music|applause|sigh)"
)
# How something is said, alone or after the name: (小声で), (浜田・英語).
_MANNER = re.compile(
    r"(?:^|[・ :])(?:[^・ :]*(?:(?:声色?|まね|マネ|口調|語|寝言|棒読み)で|ながら)|口々に|同時に|小声|回想"
    r"|(?:英|中国|韓国|日本|[ァ-ー]{2,8})語)$"
)
_CONTENT = re.compile(
    r"[。！？!?…]|^(?![0-9]{3}$|[0-9]+(?:年生|[歳才]の|年[前後]の))[0-9,.]+(?:$|[年歳才月円～〜%]|[kcm]?m)"
    r"|^(?:[株有財社注]$|現在の|[現旧]・|今の|のちの|後の)|[0-9]年\)?$"
)
_NOISE = re.compile(r"[ァ-ー～…！!？? ]+")
_SPEECH = re.compile(
    r"、.*[ぁ-ん]|(?:です|ます|ました|ません|でした|ください|だろう|でしょう|だった|んだ|のか|かな|だ[よねな]|[るたい][よねぞわ])$"
)
_HEADING = re.compile(
    r"^(?:場所|住所|日時|時間|期間|料金|電話|交通|出典|材料|問題?|答え?|正解|[注例]|第.*|[a-z]+)$|[はがをに]$"
    r"|[^ぁ-ん].*[でてる]$"
)
_LONGEST_NAME = 24
# Later passes would take these for the edges of a quotation, a sentence or narration.
_NOT_IN_NAME = re.compile("[「」『』〝〞〟“”。！？!?‼⁉＜＞<>〈〉《》⦅⦆｟｠]")


@lru_cache(maxsize=4096)
def is_narrator(speaker: str) -> bool:
    return _NARRATOR.search(speaker) is not None


@lru_cache(maxsize=4096)
def is_sound(inside: str) -> bool:
    return _SOUND.search(inside) is not None


def could_be_name(word: str) -> bool:
    """For a word before a colon, which may as well be a heading."""
    return _HEADING.search(word) is None


def speaker_mark(name: str) -> str:
    return f"{CUT}{SPEAKER}{_NOT_IN_NAME.sub('', name).strip()}{CUT}"


@lru_cache(maxsize=4096)
def read_leading(inside: str, speech_follows: bool) -> str | None:
    """What replaces brackets that stand where an utterance may start; None if they hold content."""
    if is_sound(inside):
        return f"{CUT}{TURN}{CUT}" if speech_follows else ""
    if _NOISE.fullmatch(inside) and (not speech_follows or inside[-1] in "！!…"):
        return ""
    if _CONTENT.search(inside) or (_SPEECH.search(inside) and len(inside) > (6 if speech_follows else 3)):
        return None
    if not speech_follows:
        return "" if "「" in inside or "『" in inside or len(inside) <= _LONGEST_NAME else None
    if len(inside) > _LONGEST_NAME:
        return None
    if name := _MANNER.sub("", inside):
        return speaker_mark(name)
    # A language is named again on every cue, even in the middle of a sentence.
    return "" if inside.endswith("語") else f"{CUT}{TURN}{CUT}"
