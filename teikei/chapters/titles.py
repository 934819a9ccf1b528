"""Titles a chapter with the one or two noun phrases that are likeliest to be its subject."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from teikei.arrays import Floats, Hashes, Indices, Mask, count_in, offsets_of, spread
from teikei.chapters.model import Features, Weights, margins
from teikei.chapters.timeline import Timeline
from teikei.hashing import mix_each
from teikei.outline import Script
from teikei.parsing import IS_NOUN, IS_NOUN_SUFFIX, IS_PERSON_NAME, IS_PLACE_NAME, Pos
from teikei.patterns.lookup import Lookup
from teikei.trailers.terms import hashes_of

LONGEST_PHRASE = 14  # characters
_SECOND_WITHIN = 2.5  # a second phrase is added if its margin is this near the first's
_TRIED = 6
_CARD_CHARACTERS = 16
_OPENERS, _CLOSERS = "〝“「『", "〞〟”」』"
_HONORIFICS = hashes_of("さん 様 さま 氏 たち 達 ら さ")
# Alone, these speak of the programme or fit any item.
_NO_SUBJECT = hashes_of(
    "正解 不正解 質問 問題 答え ヒント 番組 今回 名前 一体 皆 職人 材料 仕事 作業 メンバー "
    "こと 事 もの 物 ため ところ とき 時 ほう 方 わけ 訳 人 自分 話"
)
_PRESENTS = (
    "正解は|その名[はも]|第[0-9]+位|やっ?て[来き]たのは|訪[れね]たのは|(?:今回|本日|こよい|続いて)[はの]|っていいな"
)


class Phrases:
    """The distinct noun phrases of each chapter, in text order, with their features."""

    def __init__(self, timeline: Timeline, edges: Indices) -> None:
        self._timeline, outline, parses = timeline, timeline.outline, timeline.outline.parses
        firsts, ends = _spans(timeline)
        starts, stops = parses.morpheme_chars[firsts], parses.morpheme_chars[ends]
        sentences, hashes = outline.sentence_of[firsts], outline.hash_chars(starts, stops)
        chapters = np.searchsorted(edges, sentences, "right") - 1
        leaders, groups = np.unique(_first_alike(mix_each(hashes, chapters)), return_inverse=True)
        self.chapters: Indices = chapters[leaders]
        self.offsets: Indices = offsets_of(np.bincount(self.chapters, minlength=len(edges) - 1))  # for each chapter
        self._firsts, self._ends = firsts[leaders], ends[leaders]

        def uses_where(marked: Mask) -> Floats:
            return np.log1p(np.bincount(groups, marked, len(leaders)))

        uses, lengths = np.bincount(groups), (stops - starts)[leaders]
        everywhere = _first_alike(mix_each(hashes, timeline.programmes.programme_of[sentences]))
        closed = np.append(outline.starts_with(_CLOSERS), False)[ends]
        alone = outline.last_word(sentences) < ends
        opens, closes = edges[self.chapters], edges[self.chapters + 1] - 1
        latest = np.zeros(len(leaders), np.int64)
        np.maximum.at(latest, groups, sentences)
        self.features: Features = {
            "uses": np.log(uses),
            "used once": uses == 1,
            "share of the programme's uses": uses / np.bincount(everywhere)[everywhere[leaders]],
            "other chapters that have it": np.log(np.bincount(everywhere[leaders])[everywhere[leaders]]),
            "among the first words": sentences[leaders] - opens < 4,
            "stands alone": uses_where(alone & (outline.lengths[sentences] <= _CARD_CHARACTERS)),
            "in narration": uses_where(timeline.programmes.narration[sentences]),
            "in quotes": uses_where(outline.starts_with(_OPENERS)[firsts - 1] & closed),
            "ends a sentence": uses_where(alone),
            "presented": uses_where(timeline.match(_PRESENTS)[sentences]),
            "sentences before": np.log1p(sentences[leaders] - opens),
            "spread": (latest - sentences[leaders]) / (closes - opens + 1),
            "length": np.log(lengths),
            "one character": lengths == 1,
        } | self._of_words(edges)

    def _of_words(self, edges: Indices) -> dict[str, Floats | Mask]:
        """A noun's uses count in whatever phrase they are: 木綿豆腐 speaks for 豆腐."""
        nouns, outline = self._timeline.nouns, self._timeline.outline
        alike = _first_alike(mix_each(nouns.words.astype(np.uint64), np.searchsorted(edges, nouns.sentences, "right")))
        uses = np.bincount(alike)[alike]
        shares = uses / np.bincount(nouns.words)[nouns.words]
        firsts, ends = np.searchsorted(nouns.morphemes, self._firsts), np.searchsorted(nouns.morphemes, self._ends)
        phrases, members = spread(firsts, ends)
        features: dict[str, Floats | Mask] = {"nouns": np.log(ends - firsts)}
        for name, values in (
            ("uses", np.log(uses)),
            ("IDF", nouns.idf),
            ("share", shares),
            ("TF-IDF", np.log1p(uses) * nouns.idf * shares),
        ):
            features[f"its nouns' highest {name}"] = np.maximum.reduceat(
                values[members], offsets_of(ends - firsts)[:-1]
            )
            features[f"its nouns' mean {name}"] = np.bincount(phrases, values[members]) / (ends - firsts)
        pos, lasts = outline.parses.pos, self._ends - 1
        return features | {
            "place name": count_in(IS_PLACE_NAME[pos], self._firsts, self._ends) > 0,
            "personal name": count_in(IS_PERSON_NAME[pos], self._firsts, self._ends) > 0,
            "numeral": count_in(pos == Pos.NUMERAL.value, self._firsts, self._ends) > 0,
            "an act": pos[lasts] == Pos.VERBAL_NOUN.value,
            "a time": pos[lasts] == Pos.ADVERBIAL_NOUN.value,
            "katakana": outline.scripts[lasts] == Script.KATAKANA.value,
            "hiragana": outline.scripts[lasts] == Script.HIRAGANA.value,
        }

    def text(self, phrase: int) -> str:
        """A speaker's name is kept whole, though the dictionary may cut it short: かすが is not かす."""
        programmes, first, end = self._timeline.programmes, self._firsts[phrase], self._ends[phrase]
        sentence = self._timeline.outline.sentence_of[first]
        text, onward = (
            programmes.morphemes(first, to) for to in (end, programmes.parses.sentence_morphemes[sentence + 1])
        )
        names = self._speakers[programmes.programme_of[sentence]]
        return max([text, *(name for name in names if onward.startswith(name))], key=len)

    @cached_property
    def _speakers(self) -> list[list[str]]:
        """For each programme, the short names that end in hiragana."""
        programmes = self._timeline.programmes
        speakers = programmes.sentences["speaker"]
        each = (speakers[first:end].unique().drop_null().to_pylist() for first, end in pairwise(programmes.offsets))
        return [[name for name in names if len(name) <= 6 and "ぁ" <= name[-1:] <= "ん"] for names in each]


def subjects(timeline: Timeline, edges: Indices, weights: Weights) -> list[list[str]]:
    """For each chapter, two phrases at most, the likelier first."""
    if not len(timeline.nouns.words):
        return [[] for _ in edges[1:]]
    phrases = Phrases(timeline, edges)
    scores = margins(weights, phrases.features)
    found = []
    for first, end in pairwise(phrases.offsets.tolist()):
        best = first + np.argsort(-scores[first:end], kind="stable")[:_TRIED]
        found.append(_distinct([phrases.text(one) for one in best if scores[one] > scores[best[0]] - _SECOND_WITHIN]))
    return found


def _distinct(texts: list[str]) -> list[str]:
    """The first phrase, and the next that says something else. One that holds the first takes its place."""
    chosen = texts[:1]
    for text in texts[1:]:
        if chosen[0] in text:
            chosen = [text]
        elif not _overlap(chosen[0], text):
            return [*chosen, text]
    return chosen


def _overlap(one: str, other: str) -> bool:
    return other in one or any(first + second in one for first, second in pairwise(other))


def _spans(timeline: Timeline) -> tuple[Indices, Indices]:
    """The morphemes of each run of nouns, with its prefixes and suffixes but no honorific."""
    outline, parses, nouns = timeline.outline, timeline.outline.parses, timeline.nouns
    inside = (IS_NOUN | IS_NOUN_SUFFIX)[parses.pos] | (parses.pos == Pos.PREFIX.value)
    inside = (inside | (outline.scripts == Script.KATAKANA.value)) & outline.is_word
    honorific = np.append(np.isin(parses.surfaces, _HONORIFICS), False)
    inside &= ~honorific[:-1]
    katakana = outline.scripts == Script.KATAKANA.value
    inside[1:-1] |= outline.starts_with("・")[1:-1] & katakana[:-2] & inside[2:] & katakana[2:]  # カーサ・レヴェン
    joined = np.concatenate([[False], inside[1:] & inside[:-1], [False]])
    joined[parses.sentence_morphemes] = False
    firsts, ends = np.flatnonzero(inside & ~joined[:-1]), np.flatnonzero(inside & ~joined[1:]) + 1
    lengths = parses.morpheme_chars[ends] - parses.morpheme_chars[firsts]
    has_noun = np.searchsorted(nouns.morphemes, firsts) < np.searchsorted(nouns.morphemes, ends)
    kept = has_noun & (lengths <= LONGEST_PHRASE) & ((lengths > 1) | (outline.scripts[firsts] == Script.KANJI.value))
    kept &= (ends - firsts > 1) | ~np.isin(parses.surfaces[firsts], _NO_SUBJECT)
    kept &= ~(honorific[ends] & (parses.pos[firsts] == Pos.PREFIX.value))  # お母 of お母さん is no word
    return firsts[kept], ends[kept]


def _first_alike(keys: Hashes) -> Indices:
    return Lookup(keys)(keys)
