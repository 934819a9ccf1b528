"""The facts about a key that tell whether a passage presents it, family by family."""

import numpy as np

from teikei.arrays import Indices, Mask, count_in
from teikei.hashing import word_hash
from teikei.lexicon import CLASSES, IS_PLACE_NOUN, among
from teikei.outline import ENDINGS, Outline
from teikei.parsing import IS_NOUN, IS_NOUN_SUFFIX, IS_PERSON_NAME, IS_PLACE_NAME, Pos
from teikei.passages.keys import Keys, Mark
from teikei.patterns.facts import FactSheet
from teikei.patterns.lookup import Lookup

_REACH = 16  # morphemes on each side of the key whose words are facts
_MARK_NAMES = {
    Mark.PLACE_NAME: "地名を含む",
    Mark.PERSON_NAME: "人名を含む",
    Mark.PROPER: "固有名詞・未知語を含む",
    Mark.PLACE_ENDING: "場所の語で終わる",
    Mark.KATAKANA: "カタカナ",
    Mark.COMPOUND: "複合語",
    Mark.QUOTED: "括弧つき",
    Mark.HONORIFIC: "敬称つき",
    Mark.LISTED: "名前一覧にある",
    Mark.GENITIVE: "「の」を含む",
    Mark.UNNAMED: "名前なし",
    Mark.TITLED: "肩書きつき",
    Mark.PIECES: "1字の語の連続",
}
SORTS = ["その他", "場所の名", "人の名", "名前なし"]
_STEMS = ["1語", "地名", "人名", "固有名詞", "場所の語", "1字の語", "普通の語"]
_TAILS = ["地名", "人名", "固有名詞", "場所の語", "場所の字", "普通の語"]
_BUILDS = [f"{stem}+{tail}" for stem in _STEMS for tail in _TAILS]
ROLES = [
    "その他",
    "体言止め",
    "述語",
    "は",
    "には",
    "では",
    "が",
    "も",
    "の",
    "に",
    "で",
    "を",
    "へ・から",
    "助詞なし",
]
_PARTICLES = {**{role: role for role in ROLES[3:-2]}, "へ": "へ・から", "から": "へ・から", "": "助詞なし"}
_particle_position = Lookup(np.array([word_hash(particle) for particle in _PARTICLES], np.uint64))
_PARTICLE_ROLES = np.array([*(ROLES.index(role) for role in _PARTICLES.values()), 0])


def key_facts(outline: Outline, keys: Keys, everything: Keys) -> FactSheet:
    """`everything` is every key of the batch, of which `keys` are some."""
    sheet = FactSheet(outline, len(keys.firsts))
    for family, add in FAMILIES.items():
        sheet.family = family
        add(sheet, keys, everything)
    return sheet


def sorts(keys: Keys) -> Indices:
    """What each key looks like, as a position in SORTS."""
    person = keys.marked(Mark.PERSON_NAME | Mark.HONORIFIC) & ~keys.marked(Mark.PLACE_ENDING | Mark.GENITIVE)
    place = keys.marked(Mark.PLACE_ENDING | Mark.GENITIVE) | keys.marked(Mark.PLACE_NAME) & ~keys.marked(Mark.COMPOUND)
    return np.select([keys.marked(Mark.UNNAMED), person, place], [3, 2, 1], 0)


def roles(outline: Outline, keys: Keys) -> Indices:
    """What each key does in its sentence, as a position in ROLES."""
    parses, node = outline.parses, outline.bunsetsu_of[keys.ends - 1]
    function = outline.hash_words(parses.head_words[node] + 1, parses.bunsetsu_morphemes[node + 1])
    particle = _PARTICLE_ROLES[_particle_position(function)]
    bare = particle == ROLES.index("助詞なし")
    return np.where(parses.heads[node] < 0, np.where(bare, ROLES.index("体言止め"), ROLES.index("述語")), particle)


def _builds(outline: Outline, keys: Keys) -> Indices:
    """A key's first and last word together, as a position in _BUILDS: 小諸+城 is a name, and 別邸+跡 is not."""

    def sort_of(words: Indices, otherwise: Mask) -> Indices:
        pos = outline.parses.pos[words]
        proper = (pos == Pos.PROPER_NOUN) | (pos == Pos.UNKNOWN_NOUN)
        place_noun = IS_PLACE_NOUN[outline.classes[words]]
        return np.select([IS_PLACE_NAME[pos], IS_PERSON_NAME[pos], proper, place_noun, otherwise], range(5), 5)

    chars = outline.parses.morpheme_chars
    stems = 1 + sort_of(keys.firsts, chars[keys.firsts + 1] - chars[keys.firsts] == 1)
    stems[keys.ends - keys.firsts == 1] = 0
    return stems * len(_TAILS) + sort_of(keys.ends - 1, IS_PLACE_NOUN[keys.endings])


def _form(sheet: FactSheet, keys: Keys, _: Keys) -> None:
    chars = sheet.outline.parses.morpheme_chars
    start, end = chars[keys.firsts], chars[keys.ends]
    for mark, name in _MARK_NAMES.items():
        sheet.flag(f"キーが{name}", keys.marked(mark))
    sheet.choice("キーの種類", sorts(keys), SORTS)
    sheet.choice("キーの作り", _builds(sheet.outline, keys), _BUILDS)
    sheet.choice("キーの末尾の語類", keys.endings, CLASSES, keys.ends - 1)
    sheet.word("キーの末尾の語", keys.ends - 1)
    sheet.word("キーの先頭の語", keys.firsts)
    sheet.chars("キーの末尾の字", end - 1, end)
    sheet.tag("キーの末尾の品詞", keys.ends - 1)
    sheet.tag("キーの先頭の品詞", keys.firsts)
    sheet.at_least("キーの字数", end - start, (2, 3, 4, 6, 9))
    sheet.at_least("キーの語数", keys.ends - keys.firsts, (3, 4))


def _words(sheet: FactSheet, keys: Keys, _: Keys) -> None:
    outline = sheet.outline
    before = [outline.word_at(keys.sentences, keys.firsts, -step) for step in (1, 2, 3)]
    after = [outline.word_at(keys.sentences, keys.ends, step) for step in (1, 2, 3)]
    for name, words in (("前", before), ("後", after)):
        for distance, word in zip(("直", "2つ", "3つ"), words, strict=True):
            sheet.word(f"{distance}{name}の語", word)
        for distance, word in zip(("直", "2つ"), words, strict=False):
            sheet.tag(f"{distance}{name}の品詞", word)
            sheet.word_class(f"{distance}{name}の語類", word)
    limits = outline.parses.sentence_morphemes
    first, end = limits[keys.sentences], limits[keys.sentences + 1]
    sheet.phrase("直前の2語", np.where(before[1] >= 0, before[1], first), keys.firsts)
    sheet.phrase("直後の2語", keys.ends, np.where(after[1] >= 0, after[1] + 1, end))
    sheet.phrase("直後の3語", keys.ends, np.where(after[2] >= 0, after[2] + 1, end))
    sheet.bag("キーより前", np.maximum(first, keys.firsts - _REACH), keys.firsts)
    sheet.bag("キーより後", keys.ends, np.minimum(end, keys.ends + _REACH))
    sheet.at_least("キーより後の形態素数", end - keys.ends, (3, 6, 10, 16))


def _syntax(sheet: FactSheet, keys: Keys, everything: Keys) -> None:
    outline, parses = sheet.outline, sheet.outline.parses
    node, root = outline.bunsetsu_of[keys.ends - 1], outline.roots[keys.sentences]
    head = parses.heads[node]
    head_word = np.where(head >= 0, parses.head_words[head], -1)
    sheet.function("キーの付属語", node)
    sheet.word("係り先の主辞", head_word)
    sheet.word_class("係り先の語類", head_word)
    sheet.tag("係り先の品詞", head_word)
    sheet.function("係り先の付属語", head)
    sheet.flag("係り先が文末", head == root)
    sheet.word("文末の主辞", np.where(head >= 0, parses.head_words[root], -1))
    sheet.word_class("文末の語類", np.where(head >= 0, parses.head_words[root], -1))
    sheet.function("文末の付属語", root)
    sheet.choice("文の終わり方", outline.endings[keys.sentences], ENDINGS)
    opening = outline.bunsetsu_of[keys.firsts]
    modifier = np.where(
        (opening > 0) & (parses.heads[opening - 1] >= opening) & (parses.heads[opening - 1] <= node), opening - 1, -1
    )
    sheet.function("修飾語の付属語", modifier)
    sheet.word("修飾語の主辞", np.where(modifier >= 0, parses.head_words[modifier], -1))
    sheet.word_class("修飾語の語類", np.where(modifier >= 0, parses.head_words[modifier], -1))

    # A stump sees one fact, so the pairs that matter are facts of their own.
    role, before = roles(outline, keys), outline.word_at(keys.sentences, keys.firsts, -1)
    tag_before = np.where(before >= 0, parses.pos[before], Pos.SPACE.value)
    sheet.choice("名詞に続くキーの役割", np.where((IS_NOUN | IS_NOUN_SUFFIX)[tag_before], role, -1), ROLES)
    sheet.choice("助動詞に続くキーの役割", np.where(tag_before == Pos.AUXILIARY.value, role, -1), ROLES)
    sheet.word_class("「の」の先の語類", np.where(role == ROLES.index("の"), head_word, -1))
    predicate = np.where(role == ROLES.index("は"), parses.head_words[root], -1)
    sheet.word_class("主題のキーの述語の語類", predicate)
    sheet.tag("主題のキーの述語の品詞", predicate)

    # Who or what else the sentence is about.
    limits, sort = parses.sentence_morphemes, sorts(everything)
    topic = np.zeros(len(parses.pos), np.bool_)
    topic[:-1] = parses.pos[1:] == Pos.BINDING_PARTICLE
    acting = topic & (IS_PERSON_NAME[parses.pos] | among("親族", "身分", "敬称")[outline.classes])
    first, end = limits[keys.sentences], limits[keys.sentences + 1]
    sheet.flag("キーより前に人の主題", count_in(acting, first, keys.firsts) > 0)
    sheet.flag("キーより後に人の主題", count_in(acting, keys.ends, end) > 0)
    for name, code in (("場所の名", 1), ("人の名", 2)):
        named = np.zeros(len(parses.pos), np.bool_)
        named[everything.ends[sort == code] - 1] = True
        sheet.flag(f"キーより前に{name}", count_in(named, first, keys.firsts) > 0)
        sheet.flag(f"キーより後に{name}", count_in(named, keys.ends, end) > 0)


def _context(sheet: FactSheet, keys: Keys, _: Keys) -> None:
    outline, parses = sheet.outline, sheet.outline.parses
    for name, step in (("前の文", -1), ("次の文", 1)):
        other = outline.programmes.neighbour(keys.sentences, step)
        sheet.choice(f"{name}の終わり方", np.where(other >= 0, outline.endings[other], -1), ENDINGS)
        first, end = (np.where(other >= 0, parses.sentence_morphemes[other + edge], 0) for edge in (0, 1))
        sheet.bag(name, first, np.minimum(end, first + 2 * _REACH), words=False)
    sheet.word("次の文の最初の語", outline.first_word(other))
    sheet.word_class("次の文の最初の語類", outline.first_word(other))
    sheet.word_class("次の文の2語目の語類", outline.first_word(other, 2))
    sheet.function("次の文の文末の付属語", np.where(other >= 0, outline.roots[other], -1))
    sheet.at_least("文の前の間(秒)", outline.pauses[keys.sentences], (0.5, 2, 5))
    sheet.at_least("文の後の間(秒)", outline.pauses[keys.sentences + 1], (0.5, 2, 5))


def _mention(sheet: FactSheet, keys: Keys, everything: Keys) -> None:
    programme = sheet.outline.programmes.programme_of[everything.sentences]
    order = np.lexsort((everything.names, programme))
    repeats = (
        (np.diff(everything.names[order]) == 0) & (np.diff(programme[order]) == 0) & (everything.names[order][1:] != 0)
    )
    gaps = np.where(repeats, np.diff(everything.sentences[order]), np.inf)
    since, until = np.empty((2, len(order)))
    since[order], until[order] = np.append(np.inf, gaps)[: len(order)], np.append(gaps, np.inf)[: len(order)]
    own = np.searchsorted(everything.ends, keys.ends)
    sheet.at_least("前回の言及からの文数", since[own], (2, 4, 12, 60, 5000))
    sheet.at_least("次の言及までの文数", until[own], (2, 4, 12))


def _voice(sheet: FactSheet, keys: Keys, _: Keys) -> None:
    outline, programmes = sheet.outline, sheet.outline.programmes
    sheet.flag("ナレーションの印", programmes.narration[keys.sentences])
    sheet.flag("話者つき", (programmes.has_speaker & ~programmes.narration)[keys.sentences])
    sheet.flag("話し言葉の文", outline.chatty[keys.sentences])
    polite = outline.endings == ENDINGS.index("丁寧体")
    for name, reach in (("前後2文", 2), ("前後6文", 6)):
        sheet.at_least(
            f"{name}の話し言葉の割合", outline.around(outline.chatty, keys.sentences, reach, reach), (0.1, 0.3, 0.5)
        )
        sheet.at_least(
            f"{name}の丁寧体の割合", outline.around(polite, keys.sentences, reach, reach), (0.15, 0.35, 0.55)
        )
        sheet.at_least(
            f"{name}の平均字数", outline.around(outline.lengths, keys.sentences, reach, reach), (12, 16, 20, 25)
        )
    sheet.at_least("文の字数", outline.lengths[keys.sentences], (6, 10, 20, 35, 50))


FAMILIES = {
    "form": _form,
    "words": _words,
    "syntax": _syntax,
    "context": _context,
    "mention": _mention,
    "voice": _voice,
}
