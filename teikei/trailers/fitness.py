"""Which sentences could stand in a trailer at all. These are an editor's rules, so no training can undo them."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from teikei.arrays import Indices, Mask, count_in
from teikei.hashing import word_hash
from teikei.outline import ENDINGS, Outline
from teikei.parsing import IS_FUNCTION, Form, Pos
from teikei.patterns.lookup import Lookup
from teikei.trailers.terms import hashes_of

SHORTEST, LONGEST = 10, 80  # characters
# They only tie a sentence to the one before, so a line loses nothing without them.
_OPENERS = (
    "^(?:(?:それでは|それじゃあ?|ところで|ちなみに|突然ですが|それにしても|そして|しかし|しかも|ところが|更には?|"
    "(?:では|さて|さ[あぁ]?|早速|でも|だが|また|さらに)[ 、]|"
    "(?:ここで|そこで|続いて)?[ 、]?(?:もう[一1１]つ|またまた)?[ 、]?(?:あなたに[ 、]?)?"
    "(?:質問|問題)(?:です)?[ 、。])[ 、]?)"
)
LEANING = (
    "ながら|だが|でも|けれど|それ|その|そこ|そう|そんな|そして|そちら|これ|この[^道世]|こう|こんな|ここ|こちら|"
    "以来|確かに|やはり|ましてや|残る|実際|当時|翌|"
    "あの|あれ|彼|また|更に|さらに|しかも|一方|つまり|だから|ですから|ですが|ただ[し 、]|すると|やがて|なぜなら|例えば|"
    "たとえば|続いて|続く|次[にはの]|今度|まず|最後[には]|あとは|もう[一1１]|もちろん|同様|逆に|中でも|他に|ほかに|"
    "なお|先ほど|再び|いよいよ|ようやく|というわけ|ということ|[とでがはをにもの][ 、]|[0-9０-９]+[ 、]|第[0-9０-９]+位"
)
_ANSWER = "正解|答えは|こたえは|というわけで|ということで"
_TODAY = "(?:今回|今日|きょう|本日|今夜|こよい|今宵|今週)(?:は|の[主舞]|のテーマ|[ 、]?(?:ご?紹介|訪[ねれ])).{8}"
_STORY = "^これは.{10,}(?:物語|記録)(?:です|だ|である)?。?$"
_RECAP = "前回|先週|これまでの(?:あらすじ|お話|物語|「)|前編で"
_PREVIEW = "次回|来週|次週|次のエピソード|予告|お楽しみに|番組の(?:ご案内|お知らせ)|お見逃しなく"
_PROMOTION = (
    "番組(?:で|から|の|独自|ホーム)|放送|配信|ご覧のスポンサー|提供で|プレゼント|応募|ホームページ|[DＤ][VＶ][DＤ]|"
    "発売中|公開中|チャンネル|曜日?[の ]?[よ夜午夕朝]|お時間です|このあと|この後|[CＣ][MＭ]の"
)
_BROKEN = "[―→➡♪〓]|[^うすた]…[ 。]?$|もう[一1１]つ$"
_QUESTION = "(?:[?？]|(?:でしょう|だろう|ます|です|ません|の)か|ご存[じ知]|な[あぁ～]に)[。」』〞”!！]*$"
_SPOKEN = "[！!～〜]|んだ(?:[。 が]|$)|^[「“〝『][^」”〞』]*[」”〞』]。?$"
_OPENER = re.compile(_OPENERS + "+")
_TALK = Lookup(
    hashes_of(
        "私 僕 俺 わし わて うち お前 おまえ 君 あんた あなた 貴様 我 自分 じゃ じゃあ ちゃう ちゃっ ちゃい ちゃ "
        "てる てん けど って まあ やっぱ でしょ だろ ください 下さい ござい 願い いたし すみ すい なんか みたい "
        "なきゃ ほんま ねえ"
    )
)
# What no narrator's question lacks.
_FORMAL_QUESTION = "(?:でしょうか?|だろうか?|のか|とは|ご存[じ知](?:ですか)?)[?？。]*$"
_IS_TALK = np.isin(np.arange(len(Pos)), [Pos.FINAL_PARTICLE, Pos.INTERJECTION, Pos.FILLER])
_ENOUGH = 10  # sentences that show a programme's way of marking its narration
_ASIDE_SENTENCES = 12
_CALM = 0.6  # the share of a scene that is plain
_DOCUMENTARY = 0.42  # the share of a programme that is plain; most dramas have less
_BREATH, _NEW_SCENE = 8.0, 4.0  # seconds of silence


class Fitness(NamedTuple):
    """For each sentence."""

    told: Mask  # narration of this programme: no chatter, recap, preview or promotion
    fit: Mask  # told, whole, and clear with nothing before it
    asks: Mask
    answers: Mask
    announces: Mask  # it says what today's programme is about
    marked: Mask  # its programme marks its narration
    half: Mask  # of a sentence, or of a question


def judge(outline: Outline) -> Fitness:
    texts = outline.programmes.sentences["text"]

    def matches(pattern: str, among: pa.ChunkedArray = texts) -> Mask:
        return np.asarray(pc.match_substring_regex(among, pattern).to_numpy())

    asks, answers, announces = matches(_QUESTION), matches(_ANSWER), matches(f"{_TODAY}|{_STORY}")
    narrated, marked = _narrated(outline, (asks & ~matches(_FORMAL_QUESTION)) | matches(_SPOKEN))
    promotes = matches(_PROMOTION)
    promotes[1:] |= promotes[:-1] & matches("お届け|お送り|ご覧|ぜひ")[1:]
    told = narrated & ~promotes & ~_asides(outline, matches(_RECAP), matches(_PREVIEW), announces)
    last = outline.last_word(np.arange(len(asks)))
    ends_well = np.isin(outline.endings, [ENDINGS.index(name) for name in ("体言止め", "丁寧体", "感嘆")])
    ends_well |= np.isin(outline.parses.form[last], [Form.TERMINAL, Form.VOLITIONAL]) | asks
    quotes_close = outline.per_sentence(outline.starts_with("「『〝“")) == outline.per_sentence(
        outline.starts_with("」』〞〟”")
    )
    whole = ends_well & quotes_close & (outline.lengths <= LONGEST) & ~matches(_BROKEN)
    whole &= outline.per_sentence(IS_FUNCTION[outline.parses.pos]) > 0  # else it is a sign or a name on the screen
    trimmed = pc.replace_substring_regex(texts, f"{_OPENERS}+", "", max_replacements=1)
    leans = (matches(f"^(?:{LEANING})", trimmed) & ~matches(_STORY)) | (pc.utf8_length(trimmed).to_numpy() < SHORTEST)
    half = np.zeros_like(told)
    half[:-1] |= matches("^(?:それとも|あるいは)")[1:]
    half[1:] |= (told & ~ends_well & ~matches("[。…]$"))[:-1] & (outline.pauses[1:-1] < _BREATH)
    fit = told & whole & ~leans & ~half & ~answers
    return Fitness(told, fit, asks, answers, announces & told & ~asks, marked, half)


def without_opener(text: str) -> str:
    return _OPENER.sub("", text) or text


def in_programme(outline: Outline, mask: Mask) -> Indices:
    """For each sentence, how many of its programme's are marked."""
    programmes = outline.programmes
    return count_in(mask, programmes.offsets[:-1], programmes.offsets[1:])[programmes.programme_of]


def _narrated(outline: Outline, casual: Mask) -> tuple[Mask, Mask]:
    """Marks are lost as a passage goes on, so an unmarked sentence counts if neither it nor its scene is like talk."""
    programmes, parses, sentences = outline.programmes, outline.parses, np.arange(len(casual))
    talk = (_IS_TALK[parses.pos] & (parses.surfaces != word_hash("か"))) | (_TALK(parses.surfaces) >= 0)
    plain = (outline.per_sentence(talk | (parses.form == Form.IMPERATIVE.value)) == 0) & ~casual
    marked = in_programme(outline, programmes.narration) >= _ENOUGH
    # A transcript may name every speaker, the narrator too.
    all_named = ~marked & (in_programme(outline, ~programmes.has_speaker) < _ENOUGH)
    plain &= ~programmes.has_speaker | all_named
    near_marks = outline.around(programmes.narration, sentences, 6, 2) > 0
    prose = programmes.narration | (plain & (outline.lengths >= SHORTEST))
    documentary = in_programme(outline, prose) > _DOCUMENTARY * np.diff(programmes.offsets)[programmes.programme_of]
    calm = documentary | (outline.around(prose, sentences, 3, 3) > _CALM)
    return programmes.narration | (plain & np.where(marked, near_marks, calm)), marked


def _asides(outline: Outline, recaps: Mask, previews: Mask, announces: Mask) -> Mask:
    """A recap near the start lasts until today's announcement or a new scene, and a late preview until the end."""
    programmes, asides = outline.programmes, recaps | previews
    for sentence in np.flatnonzero(asides):
        programme = programmes.programme_of[sentence]
        first, end = programmes.offsets[programme : programme + 2]
        if previews[sentence] and end - sentence <= max((end - first) // 10, _ASIDE_SENTENCES):
            asides[sentence:end] = True
        elif recaps[sentence] and sentence - first <= max((end - first) // 10, _ASIDE_SENTENCES):
            within = slice(sentence + 1, min(sentence + _ASIDE_SENTENCES, end))
            over = announces[within] if announces[within].any() else outline.pauses[within] >= _NEW_SCENE
            asides[sentence : sentence + 1 + np.argmax(np.append(over, True))] = True
    return asides
