"""Cuts a sentence down on its dependency tree. Bunsetsu are dropped; no word is added, changed or moved."""

import re
from collections.abc import Iterator
from itertools import pairwise

from teikei.trailers.fitness import without_opener
from teikei.trailers.trees import Link, Tree, is_polite, part, spell, subtree_start

# They only tie a sentence to those before it.
_TIES = frozenset(
    "やがて 更に さらに 更には やはり また 再び そして まず まずは 今度は いよいよ 一方 しかし しかも でも だが "
    "ところが すると そこで こうして つまり もちろん ちなみに では さあ さて 続いて 続いては 次に 最後は 最後に "
    "早速 例えば ようやく なお 中でも ただ ほら".split()
)
_LATER = frozenset({"その後", "そのあと", "その際"})
TODAY = re.compile("(?:今回|こよい|今宵|今夜|本日)は")
_THEN = re.compile("かつて|昔|当時|時代|もともと|以前|初め")  # the rest is true only of that time
_FEWEST_BUNSETSU, _FEWEST_CHARACTERS = 3, 12  # of what is left after a clause


def cuts(tree: Tree, subject: str) -> Iterator[Tree]:
    """The sentence without its ties, and then its shorter forms. `subject` needs no determiner."""
    edges = [0, *(number + 1 for number in run_ons(tree)), len(tree)]
    if len(edges) > 2 and (whole := _without_ties(tree, subject)):
        yield whole
    for first, end in pairwise(edges):
        piece = part(tree, range(first, end))
        if (len(edges) == 2 or _is_sentence(piece, end == len(tree))) and (whole := _without_ties(piece, subject)):
            for form in (whole, *_last_clauses(whole), *_first_clause(whole)):
                yield form
                yield from _without_relative_clause(form)


def _is_sentence(piece: Tree, last: bool) -> bool:
    """A noun with no particle may end a sentence, or only be one of a list; so a piece has to show that it is whole."""
    root = piece[-1]
    if root.link is Link.END or TODAY.match(piece[0].text):
        return True
    if len(piece) < _FEWEST_BUNSETSU:
        return False
    topics = [one for one in piece if one.link is Link.TOPIC and one.tail.endswith("は")]
    if not topics:
        return last and root.named and piece[-2].link is Link.RELATIVE
    return len(topics) == 1 and piece[-2].link in (Link.RELATIVE, Link.OF) and not re.search("[0-9]", root.stem)


def run_ons(tree: Tree) -> list[int]:
    """The bunsetsu that end a sentence which the captions ran into the next."""
    return [number for number in range(len(tree) - 1) if _ends_sentence(tree, number)]


def _ends_sentence(tree: Tree, number: int) -> bool:
    one, following = tree[number], tree[number + 1]
    if one.link is Link.END and is_polite(one.tail):
        return not one.text.rstrip().endswith(("」", "〞", "”"))
    if TODAY.match(following.text):
        return one.link in (Link.NOUN, Link.END, Link.RELATIVE)
    if one.link is not Link.NOUN:
        return False
    if one.stem in ("もの", "こと") or any(other.head == number and other.link is Link.TOPIC for other in tree):
        return True
    # A title, or one of a list, is followed by its noun.
    head = tree[one.head]
    beside = head.nominal and all(other.link not in (Link.TOPIC, Link.SUBJECT) for other in tree[number : one.head])
    if head.head < 0 and one.head > number + 1:
        beside = False
    return one.pauses and not beside and not re.search("^(?:ため|際|末)$|[0-9]", one.stem)


def _without_ties(tree: Tree, subject: str) -> Tree:
    opener = len(text := spell(tree)) - len(without_opener(text)) + tree[0].offset
    dropped = {number for number, one in enumerate(tree) if one.offset + len(one.text) <= opener}
    for number, (one, following) in enumerate(pairwise(tree)):
        word, alone = one.stem + one.tail, subtree_start(tree, number) == number
        # Elsewhere, as in 夏は もちろん 冬も, it is part of the sentence.
        leads = number == 0 or (one.pauses and word not in ("もちろん", "でも", "また", "ただ", "では"))
        leads &= one.pauses or word != "そこで"  # そこで見かける names a place
        # The predicate must keep something else to go with it: 象山は ここで生まれました needs its ここで.
        here = word == "ここで" and any(other.head == one.head and other.tail in ("を", "に") for other in tree)
        determines = word in ("この", "その", "そんな") and following.named
        announced = word == "そんな" and bool(TODAY.match(tree[0].text))
        if (word in _TIES and alone and leads) or here or (determines and subject in following.stem) or announced:
            dropped.add(number)
        elif word + following.stem + following.tail in _LATER and following.pauses:
            dropped |= {number, number + 1}
    kept = [number for number in range(len(tree)) if number not in dropped]
    return tree if not dropped else part(tree, kept) if kept else []


def _last_clauses(tree: Tree) -> Iterator[Tree]:
    """What follows a clause, with the sentence's topic unless it has its own."""
    for number, one in enumerate(tree[:-_FEWEST_BUNSETSU]):
        if not (one.link is Link.CLAUSE and one.pauses and _reaches_root(tree, number)):
            continue
        before, rest = tree[:number], range(number + 1, len(tree))
        if len(spell(tree[number + 1 :])) < _FEWEST_CHARACTERS or any(b.link is Link.CONDITION for b in before):
            continue
        if _THEN.search(spell(before)):
            continue
        topics = [place for place, other in enumerate(before) if other.link in (Link.TOPIC, Link.SUBJECT)]
        outside = [place for place, other in enumerate(before) if other.head > number and other.link is not Link.CLAUSE]
        if any(tree[place].link is Link.TOPIC and _reaches_root(tree, place) for place in rest[:-1]):
            yield part(tree, rest)
        elif len(topics) == 1 and tree[topics[0]].tail == "は":
            shares_topic = all(tree[place].link is not Link.SUBJECT for place in rest)
            if shares_topic and max(outside, default=0) <= topics[0]:
                yield part(tree, [*range(subtree_start(tree, topics[0]), topics[0] + 1), *rest])


def _first_clause(tree: Tree) -> Iterator[Tree]:
    """A polite clause before が is a sentence already."""
    for number, one in enumerate(tree[:-1]):
        if one.link is Link.CLAUSE and one.tail.endswith("が") and is_polite(one.tail[:-1]):
            finished = one._replace(text=one.text[: one.text.rindex("が")], tail=one.tail[:-1], link=Link.END, head=-1)
            yield [*part(tree, range(number + 1))[:-1], finished]


def _without_relative_clause(tree: Tree) -> Iterator[Tree]:
    """Only that of a name: a common noun means something else without it."""
    topic = next((number for number, one in enumerate(tree[:-2]) if one.link is Link.TOPIC), 0)
    if topic and tree[topic].named and tree[topic - 1].link is Link.RELATIVE and subtree_start(tree, topic) == 0:
        yield part(tree, range(topic, len(tree)))


def _reaches_root(tree: Tree, number: int) -> bool:
    """Through clauses alone, or a report such as といいます; not from inside a noun's modifier."""
    while (number := tree[number].head) < len(tree) - 1:
        reported = number == len(tree) - 2 and tree[number].tail.endswith("と")
        if tree[number].link is not Link.CLAUSE and not reported:
            return False
    return True
