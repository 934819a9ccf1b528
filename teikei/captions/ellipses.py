"""Judges whether a sentence that trails off in … goes on in the next cue.

Most do not: the speaker is interrupted, or a name is shown on screen in place of the last words. So the words before
the ellipsis must call for more, and the next cue must be able to supply it.
"""

import re

from teikei.captions.marks import CUT, SPEAKER

ELLIPSES = "…‥"
# Cues that overlap by more are two voices.
_LONGEST_OVERLAP = 0.2
_LONGEST_PAUSE = 1.5
# An answer is held back for effect.
_LONGEST_PAUSE_BEFORE_ANSWER = 3

_FIRST_SENTENCE = re.compile(rf"(?:{CUT}{SPEAKER}[^{CUT}]*+|[\x00- ])*+([^\x00-\x08]*+)")
_NOT_KANA = "[^ぁ-ん\\W]"
# 向かったのは…, 正解は…
_AWAITS_ANSWER = re.compile(r"(?:[るたいなうくすつむぶ]の|正解|答え|理由|正体|その名|名前)は\Z")
# 高台に建つ…, 開いたのが…, 翌年の…
_AWAITS_NAME = re.compile(
    rf"(?:[るたいなうくすつむぶ]のが|[こそ]れが|{_NOT_KANA}(?:の|な|[らさわまかが]?れ[るた]|[ぁ-ん]?[るたつぶむぐすく])"
    r"|[にで][ ]?ある|という)(?<![まで]す)\Z"
)
# 峠の先に…, 小さな町ですが…; but not the particles that only soften an ending: のですが, のに, かも, って.
_AWAITS_PREDICATE = re.compile(
    rf"{_NOT_KANA}[ぁ-ん」』”]{{0,6}}(?:[はがをにへでとても]|から|まで|より|ながら|れば|たら)\Z"
    r"(?<![のん]ですが)(?<![のん]だが)(?<!のに)(?<!かも)(?<!なんて)(?<!こと)(?<!っと)(?<![たるいだ]って)(?<![たるいだす]から)"
)
_ANOTHER_START = re.compile(
    r"[ぁ-んァ-ン]{1,2}[っッ～〜ー]*+(?:[ 、\n…！？!?。]|\Z)"
    r"|はい|いや|いいえ|あの|え[えーっ～]|うー?ん|まあ|ちょっと|ほら|さあ"
    r"|そう|そして|それ|そんな|しかし|ところ[がで]|でも|だから|だって|じゃあ|では|つまり"
    r"|[こそ]こ[でにはが]|こちら|[こそ]の|これ"
    r"|な[にん]|何[？?だでを ]|どう|ごめん|す[いみ]ません|ありがと|[分わ]か[っり]|待って|お前|あなた"
)
_TOPIC = re.compile(rf"(?:{_NOT_KANA}[ぁ-ん]?|[にでとの」』”]|たち|から)は(?![じずっ])")
# A reply tends to end in a particle, an order or a name called out.
_STATEMENT = re.compile(rf"(?:(?:[でま]す|ません|[たる])。?|(?:{_NOT_KANA}|[だい])。|{_NOT_KANA}[がをにの])\Z")
_NAME_ALONE = re.compile(rf"(?:{_NOT_KANA}|[ ・\n「」『』“”]|の(?={_NOT_KANA})){{2,20}}(?:です|でした)?[。！!]?\Z")


def goes_on_after_ellipsis(text: str, pause: float, following: str) -> bool:
    """`text` ends in an ellipsis, and `following` is the next cue, cleaned and cut."""
    if not -_LONGEST_OVERLAP <= pause <= _LONGEST_PAUSE_BEFORE_ANSWER:
        return False
    before = text[-24:].rstrip(ELLIPSES)
    after = _FIRST_SENTENCE.findall(following)[0].rstrip()
    if not after:
        return False
    if after[0] in ELLIPSES:
        return not _ANOTHER_START.match(after.lstrip(ELLIPSES + " "))
    if _ANOTHER_START.match(after) or after[-1] in "？?" or after[:2] in before:
        return False
    if _AWAITS_ANSWER.search(before):
        return not _TOPIC.search(after)
    if pause > _LONGEST_PAUSE or len(before) < 5:
        return False
    if _AWAITS_NAME.search(before):
        return _NAME_ALONE.match(after) is not None
    return bool(_AWAITS_PREDICATE.search(before) and _STATEMENT.search(after) and not _TOPIC.search(after))


def ends_in_unspoken_name(text: str, following: str) -> bool:
    """Whether a name is missing after the ellipsis, and the next cue has a topic of its own."""
    return _AWAITS_NAME.search(text[-24:].rstrip(ELLIPSES)) is not None and _TOPIC.search(following) is not None
