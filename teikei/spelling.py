"""Spellings of one name: what they have in common, and where they stand in a text as whole words."""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from teikei.errors import TeikeiError

MAX_PHRASE_CHARS = 100
# From so many letters on, ー, ッ and spaces don't tell names apart. Below it they do: ビル is not ビール.
LONG = 4
KANJI = "々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Each group's first letter stands for the rest: old and variant forms that live on in names.
_SAME_LETTERS = (
    "坂阪 沢澤 浜濱濵 島嶋嶌 崎﨑嵜碕 高髙 竜龍 国國圀 吉𠮷 斎齋斉齊 辺邊邉 広廣 桜櫻 関關 滝瀧 条條 富冨 峰峯 "
    "岳嶽 館舘 淵渕 塩鹽 会會 学學 芸藝 恵惠 栄榮 徳德 黒黑 真眞 寿壽 万萬 与與 円圓 宝寶 実實 蔵藏 仏佛 県縣 "
    "区區 鉄鐵 駅驛 旧舊 横橫 瀬瀨 豊豐 来來 楽樂 当當 薮藪籔 桧檜 槙槇 曽曾 弥彌 祢禰 篭籠 渓溪 亀龜 剣劍劔剱 "
    "諫諌 鴎鷗 鶯鴬 蘆芦 灯燈 礼禮 浅淺 浄淨 静靜 将將 荘莊 双雙 対對 伝傳 稲稻 穂穗 児兒 亜亞 満滿 柳栁 "
    "ノ之乃 アァ イィヰ ウゥ エェヱ オォ ジヂ ズヅ ブヴ"
).split()
_SAME_SOUNDS = {
    **{"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ"},
    **{"ツィ": "チ", "ティ": "チ", "ディ": "ジ", "シャ": "シア", "リヤ": "リア"},
}
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_HIRAGANA = {katakana: hiragana for hiragana, katakana in _KATAKANA.items()}
_LETTERS = {ord(other): group[0] for group in _SAME_LETTERS for other in group[1:]}
_SOUNDS = re.compile("|".join(_SAME_SOUNDS))
LINKS = "ヶヵケカガ"  # 霞ヶ関, 霞が関
_LINK = re.compile(f"[{LINKS}](?<=[{KANJI}].)(?=[{KANJI}])")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
MARKS = r"・･=＝゠.\-‐－'’&"
_SCRIPTS = [re.compile(f"[{script}]*") for script in (KANJI, "ァ-ヺー", "ぁ-ゖー", "0-9A-Za-z")]
_CONTEXT = 5  # letters on either side that the tokenizer sees
_READING = 17  # its place among UniDic's features
_TAGGING = threading.Lock()  # the tokenizer keeps its last analysis


def fold(text: str) -> str:
    """The same for every spelling of a name."""
    text = same_letters(same_links(same_sounds(plain(text))))
    short = text.replace("ー", "").replace("ッ", "")
    return short if len(short) >= LONG else text


def plain(text: str) -> str:
    """Its letters and digits, in lower case and katakana, without accents. The first step of `fold`."""
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _NOT_LETTERS.sub("", text).lower().translate(_KATAKANA)


def same_sounds(text: str) -> str:
    return _SOUNDS.sub(lambda sound: _SAME_SOUNDS[sound[0]], text)


def same_links(text: str) -> str:
    return _LINK.sub("ヶ", text)


def same_letters(text: str) -> str:
    return text.translate(_LETTERS)


def spaced(text: str) -> str:
    """With a space between the dictionary's words."""
    with _TAGGING:
        return str(_tagger().parse(text))


def analyses(text: str, count: int) -> set[tuple[tuple[str, str], ...]]:
    """The dictionary's best ways to divide it, with each word's reading. An unknown word is read as it is written."""
    with _TAGGING:
        return {
            tuple((word.surface, word.surface if word.is_unk else word.feature[_READING]) for word in words)
            for words in _tagger().nbestToNodeList(text, count)
        }


class Phrase:
    """What a user is looking for."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_PHRASE_CHARS:
            raise TeikeiError(f"{text[:20]!r}… is over the limit of {MAX_PHRASE_CHARS} characters; shorten it")
        self.text, self.key = unicodedata.normalize("NFKC", text).strip(), fold(text)
        if not self.key:
            raise TeikeiError(f"{text!r} has no letter or digit to search for")
        long = len(self.key) >= LONG and "ー" not in self.key and "ッ" not in self.key
        own_marks = "".join(re.escape(mark) for mark in "".join(_NOT_LETTERS.findall(text + self.text)) if mark > " ")
        gap = ""
        if long or _NOT_LETTERS.search(self.text):
            gap = f"[{MARKS}{own_marks} 、{'ーッっ' if long else ''}]*"
        elif _SCRIPTS[1].fullmatch(self.key):
            gap = "[・=]?"
        letters = gap.join(f"[{letter}]{_tail(letter, gap)}" for letter in map(_spellings, self.key))
        self.pattern = f"{letters}ー?" if long else letters
        """Finds every spelling and a little more, in Python and in RE2."""
        self._regex = re.compile(self.pattern)

    def find(self, text: str) -> tuple[int, int] | None:
        return next(self.spans(text), None)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Each place where it stands as whole words: 京都 is not in 東京都."""
        position = 0
        while match := self._regex.search(text, position):
            if self._is_spelled(match[0]) and (len(self.key) >= LONG or _is_whole(text, *match.span())):
                yield match.span()
            position = match.start() + 1

    def _is_spelled(self, found: str) -> bool:
        # タイ is not the たい of 食べたい.
        grammar = len(self.key) < 3 and _SCRIPTS[2].fullmatch(found) and not _SCRIPTS[2].fullmatch(self.text)
        return found == self.text or (fold(found) == self.key and not grammar)


@cache
def _other_spellings() -> dict[str, str]:
    others: dict[str, str] = defaultdict(str, {group[0]: group[1:] for group in _SAME_LETTERS})
    others["ヶ"] = LINKS
    for spelling, sound in _SAME_SOUNDS.items():
        others[sound[-1]] += spelling[len(sound) - 1]
    # Capitals, accents and compatibility ideographs.
    for letter in map(chr, [*range(0x41, 0x180), *range(0xF900, 0xFA6E)]):
        if len(key := fold(letter)) == 1 and key != letter:
            others[key] += letter
    return others


def _spellings(letter: str) -> str:
    letters = letter + letter.upper()[:1] + _other_spellings().get(letter, "")
    return "".join(dict.fromkeys(letters + letters.translate(_HIRAGANA)))


def _tail(letters: str, gap: str) -> str:
    """The small kana of a sound that may be written with two."""
    small = "".join(two[1] for two, sound in _SAME_SOUNDS.items() if sound == letters[0])
    return f"(?:{gap}[{small}{small.translate(_HIRAGANA)}])?" if small else ""


def _is_whole(text: str, start: int, end: int) -> bool:
    """Only a neighbour in the same script can be part of the same word."""
    before = _run(text[max(start - _CONTEXT, 0) : start + 1][::-1])[::-1]
    after = _run(text[end - 1 : end + _CONTEXT])
    if not before and not after:
        return True
    edges = _word_edges(before + text[start:end].replace(" ", "・") + after)
    return len(before) in edges and len(before) + end - start in edges


def _run(text: str) -> str:
    """The letters after the first that are in its script."""
    return max((run[0] for script in _SCRIPTS if (run := script.match(text))), key=len)[1:]


@lru_cache(maxsize=2**16)
def _word_edges(text: str) -> frozenset[int]:
    return frozenset(accumulate(map(len, spaced(text).split()), initial=0))


@cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    return fugashi.GenericTagger(f'-Owakati -r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')
