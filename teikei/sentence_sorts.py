"""Tells a programme's own words from its songs, credits and promotions.

Only stored text, times and speakers are read, so no programme needs parsing again. The reader has removed the ♪ signs
by then: a song is known by its quotation marks and its pace.
"""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from teikei.arrays import Floats, Indices, Mask, count_in, owners


class Sort(IntEnum):
    TALK = 0
    NARRATION = 1
    ON_SCREEN = 2
    LYRICS = 3
    CREDITS = 4
    PROMOTION = 5


# Both are indexed by Sort.
SORT_NAMES = [sort.name.lower().replace("_", "-") for sort in Sort]
IS_CONTENT = np.array([sort < Sort.LYRICS for sort in Sort])  # whether it can be about the programme's subject

_SUBTITLING = "(?:日本語?版?)?(?:字幕|吹き?替え?)(?:翻訳|監修|制作|製作|協力)|日本語?版?(?:字幕|翻訳)"
_ROLE = (
    "字幕|翻訳|原作|原案|脚本|脚色|演出|監督|監修|出演|声の出演|語り|ナレーション|音楽|作詞|作曲|編曲|主題歌|挿入歌|撮影|編集"
    "|美術|照明|題字|構成|企画|制作|製作|著作|協力|制作統括|プロデューサー|ディレクター|キャスト|スタッフ"
)
_NAMES = "[一-鿿ァ-ヶA-Za-z][^。！？!?…をはがで]+"
_CREDIT = (
    f'^[〝“「(（"]?(?:(?:{_SUBTITLING})(?:[ :/][^。！？!?…を]+)?。?$|(?:{_ROLE})(?:・(?:{_ROLE}))* ?[:/] ?{_NAMES}$'
    "|(?i:subtitle[sd]?|translat(?:ed|ion)|sync(?:ed)?|caption(?:s|ed|ing)) (?:translation )?by "
    "|生字幕放送でお伝え|この(?:ドラマ|物語|番組|作品)は ?フィクションで)"
)
# With only a space after it, a role may be someone being called (監督 大丈夫), so it takes two in a row.
_ROLE_AND_NAME = f"^(?:{_ROLE})(?:・(?:{_ROLE}))* {_NAMES}。?$"

# The reader takes 脚本：汐見太郎 for a speaker's label. These roles never speak, as 監督 does.
_SILENT_ROLES = pa.array("原作 原案 脚本 作詞 作曲 編曲 出演 主題歌 制作 製作 字幕 翻訳 字幕翻訳 日本語字幕".split())

_PROMOTION = (
    "(?:抽選で|[0-9]名の?(?:様|さま|方|皆さま|皆様)に).*プレゼント(?:いた|致|し[まち]|[。！!]|$)"
    "|(?:番組|ドラマ)の? ?(?:公式)? ?(?:ホームページ|サイト|HP)(?:まで|[をでへにかよ])"
    "|(?:奮って|ふるって|どしどし).*ご応募|ご覧の ?(?:宛|あて)先|プレゼントのお知らせ|見たい.*お知らせです"
    "|ご覧のスポンサー|の提供で ?お送り|番組の? ?主題歌"
    "|この(?:ドラマ|番組)の ?(?:主題歌|原作|DVD|オリジナル|サウンドトラック)"
)
# Characters and documentaries say these too, so they count only at a programme's end or beside a sure promotion.
_OFFER = (
    "ご応募 ?(?:くださ|下さ|お待ち)|応募方法|(?:詳しく|くわしく|詳細)は.*(?:ホームページ|サイト|HP|WEB|検索)"
    "|(?:発売|配信|上映|レンタル)(?:中|決定|開始)(?:です)?[。！!]*$|好評発売|新発売|見逃し配信|オンデマンド|データ放送|dボタン"
    "|(?:DVD|ブルーレイ|Blu-ray).*(?:発売|リリース)|(?:パソコン|スマートフォン|携帯).*ご覧いただけ"
)
_NEAR_PROMOTION = (
    "プレゼント|お知らせ|主題歌|原作|CD|DVD|ブルーレイ|Blu-ray|BOX|ホームページ|サイト|アプリ|発売|配信|応募|宛先|抽選"
    "|名様|名さま|お待ちして|詳しくは|詳細は|ご覧|サウンドトラック|コミックス|特典|はがき|ハガキ"
)
_LAST_SENTENCES = 15
_BESIDE = 3  # sentences

_NOUNS = "^[^ぁ-ん0-9][^はがをにでもよね。、！？!?…]+[一-鿿ァ-ーA-Za-z)）]$"
_PROSE = "です|ます|まし[たて]|ません|ください|[。0-9]"
_VERSE = "[ぁ-ん].*[^！？!?…〞”～ねぞさ]$|^[A-Za-z' ,]+$"

# Seconds a character. Speech takes about 0.2.
_QUOTED_PACE, _SUNG_PACE = 0.27, 0.42


def sentence_sorts(sentences: pa.Table) -> NDArray[np.int8]:
    """The Sort of each row. The table has the columns of `teikei.programmes.SENTENCES`, for whole programmes."""
    if not len(sentences):
        return np.zeros(0, np.int8)
    batch = _Batch(sentences)
    tests = {
        Sort.CREDITS: _credits(batch),
        Sort.PROMOTION: _promotion(batch),
        Sort.LYRICS: _lyrics(batch),
        Sort.ON_SCREEN: _on_screen(batch),
        Sort.NARRATION: batch.narration,
    }
    return np.select(list(tests.values()), list(tests), Sort.TALK).astype(np.int8)


class _Batch:
    def __init__(self, sentences: pa.Table) -> None:
        self.texts = sentences["text"].combine_chunks()
        self.starts: Floats = sentences["start"].cast(pa.float64()).to_numpy()
        self.ends: Floats = sentences["end"].cast(pa.float64()).to_numpy()
        self.narration: Mask = sentences["narration"].to_numpy()
        self.speakers = sentences["speaker"].cast(pa.string())
        self.unnamed: Mask = pc.is_null(self.speakers).to_numpy()
        self.lengths: Indices = pc.utf8_length(self.texts).to_numpy()
        self.stopped: Mask = np.asarray(pc.ends_with(self.texts, "。"))
        self.rows = np.arange(len(sentences))
        offsets = np.concatenate([[0], pc.run_end_encode(sentences["programme"].combine_chunks()).run_ends.to_numpy()])
        programmes = owners(offsets)
        self.firsts, self.limits = offsets[programmes], offsets[programmes + 1]  # of each sentence's programme

    def match(self, pattern: str, among: Mask) -> Mask:
        found = among.copy()
        if among.any():  # compiling a pattern costs as much as matching a programme
            found[among] = np.asarray(pc.match_substring_regex(self.texts.filter(among), pattern))
        return found

    def enclosed(self, opener: str, closer: str) -> Mask:
        return np.asarray(pc.and_(pc.starts_with(self.texts, opener), pc.ends_with(self.texts, closer)))

    def count(self, mask: Mask, back: int, on: int) -> Indices:
        """How many are marked from `back` sentences before each to `on` after it, within its programme."""
        return count_in(mask, np.maximum(self.rows - back, self.firsts), np.minimum(self.rows + on + 1, self.limits))


def _credits(batch: _Batch) -> Mask:
    found = batch.match(f"{_CREDIT}|{_ROLE_AND_NAME}", batch.unnamed)
    labelled = np.asarray(pc.is_in(batch.speakers, _SILENT_ROLES))
    return np.asarray(labelled | batch.match(_CREDIT, found) | (found & (batch.count(found, 1, 1) > 1)))


def _promotion(batch: _Batch) -> Mask:
    closing = batch.limits - batch.rows <= _LAST_SENTENCES
    found = batch.match(f"{_PROMOTION}|{_OFFER}", closing | (batch.lengths >= 10))
    sure = batch.match(_PROMOTION, found) | (found & closing)
    sure |= batch.match(f"{_OFFER}|{_NEAR_PROMOTION}", batch.count(sure, _BESIDE, _BESIDE) > 0)
    between = (batch.count(sure, 1, 0) > 0) & (batch.count(sure, 0, 1) > 0)
    return np.asarray(sure | between)


def _lyrics(batch: _Batch) -> Mask:
    """A run of slow lines with no stop. A letter that is read out is quoted too, but is quicker, or polite."""
    seconds = batch.ends - batch.starts
    unstopped = ~(batch.narration | batch.stopped)
    quoted = unstopped & batch.enclosed("「", "」")
    prose = batch.match(_PROSE, quoted)
    slow = quoted & ~prose & (seconds > np.maximum(_QUOTED_PACE * batch.lengths, 2.5))
    in_quotes = quoted & ~prose & (batch.count(slow, 5, 5) >= 3) & (batch.count(prose, 5, 5) <= 1)

    plain = unstopped & ~quoted & batch.unnamed & (batch.lengths >= 6)
    drawn_out = plain & (seconds > np.maximum(_SUNG_PACE * batch.lengths, 3.5))
    plain = batch.match(_VERSE, plain & (batch.count(drawn_out, 5, 5) >= 4))
    plain &= ~batch.match(_PROSE, plain)
    return in_quotes | (plain & (seconds > _QUOTED_PACE * batch.lengths) & (batch.count(drawn_out & plain, 5, 5) >= 4))


def _on_screen(batch: _Batch) -> Mask:
    """Signs and cards are nouns in double quotes, or nouns that stay up while someone speaks."""
    quoted = batch.match("^.[^〞”]*[^ぁ-ん〞”！？!?…～。].$", batch.enclosed("〝", "〞") | batch.enclosed("“", "”"))
    starts, ends = batch.starts, batch.ends
    shared = (starts[1:] < ends[:-1] - 0.5) & (starts[1:] != starts[:-1]) & (ends[1:] != ends[:-1])
    shared &= batch.firsts[1:] == batch.firsts[:-1]
    overlaid = np.append(shared, False) | np.append(False, shared)
    return batch.unnamed & (quoted | batch.match(_NOUNS, overlaid & ~batch.narration))
