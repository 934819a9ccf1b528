"""Labels turned into what each key should be judged to be."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from teikei.arrays import Indices, Mask
from teikei.labels import Label, Verdict, bare_name, same_name, sentences_between
from teikei.outline import Outline
from teikei.passages.keys import Keys, spell_name
from teikei.programmes import Programmes

POSITIVE, UNKNOWN, NEGATIVE = 1, 0, -1


class Targets(NamedTuple):
    """One entry a key."""

    signs: Indices
    presented: Mask  # whether it is a positive or another mention in that passage
    firsts: Indices  # the sentences of that passage
    lasts: Indices


def find_targets(outline: Outline, keys: Keys, labels: Iterable[Label]) -> Targets:
    """A passage's key is the first mention of its name. Its other mentions there are neither right nor wrong."""
    count = len(keys.firsts)
    targets = Targets(np.zeros(count, np.int8), np.zeros(count, np.bool_), keys.sentences.copy(), keys.sentences.copy())
    numbers = {programme: number for number, programme in enumerate(outline.programmes.ids)}
    precedence = [Verdict.COMPLETE, Verdict.NO, Verdict.YES]
    for label in sorted(labels, key=lambda label: precedence.index(Verdict(label.verdict))):
        sentences = labelled_sentences(outline.programmes, numbers[label.programme], label)
        if not len(sentences):
            continue
        inside = np.arange(*np.searchsorted(keys.sentences, [sentences[0], sentences[-1] + 1]))
        if label.verdict == Verdict.COMPLETE:
            targets.signs[inside] = NEGATIVE
            continue
        wanted = bare_name(label.name)
        names = {key: bare_name(spell_name(outline, keys, key)) for key in inside.tolist()}
        mentions = [key for key, name in names.items() if same_name(name, wanted)]
        if label.verdict == Verdict.NO:
            targets.signs[[key for key in mentions if names[key] == wanted] or mentions] = NEGATIVE
        elif mentions:
            key = min(mentions, key=lambda key: abs(len(names[key]) - len(wanted)))
            repeats = [other for other in mentions if names[other] == names[key] and targets.signs[other] != POSITIVE]
            targets.signs[repeats] = UNKNOWN
            targets.signs[key] = POSITIVE
            targets.presented[repeats], targets.firsts[repeats], targets.lasts[repeats] = True, *sentences[[0, -1]]
    return targets


def labelled_sentences(programmes: Programmes, programme: int, label: Label) -> Indices:
    """A name card is on screen beside the speech, so a label may cover the speech and only touch the card."""
    sentences, name = sentences_between(programmes, programme, label.start, label.end), bare_name(label.name)
    if not name or any(name in bare_name(programmes.text(sentence)) for sentence in sentences):
        return sentences
    own = np.arange(*programmes.offsets[programme : programme + 2])
    touched = own[(programmes.starts[own] < label.end) & (label.start < programmes.ends[own])]
    naming = [sentence for sentence in touched if name in bare_name(programmes.text(sentence))]
    return np.array(naming[:1]) if naming else sentences
