"""Trains the parser from the GSD and WAC treebanks."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from teikei.arrays import offsets_of
from teikei.errors import TeikeiError
from teikei.kernel import kernel
from teikei.parsing import attachment, chunker
from teikei.parsing.attachment import ATOM_COUNT, MAX_CANDIDATES, describe_arc, link
from teikei.parsing.chunker import JUNCTION_COUNT, Verdicts
from teikei.parsing.fitting import Choices, Schedule, fit
from teikei.parsing.lexicon import Lexicon, build_lexicon
from teikei.parsing.morphemes import tokenize
from teikei.parsing.network import Network, feature_slot, feature_slots
from teikei.parsing.parser import Parser
from teikei.parsing.parses import Parses
from teikei.parsing.tags import IS_NOUN, Pos
from teikei.parsing.treebank import Tree, as_caption, read_treebank, score_parses, without_punctuation

CHUNKER_SCHEDULE = Schedule(epochs=10, rate=0.015, dropout=0.25, min_count=6)
ATTACHMENT_SCHEDULE = Schedule(epochs=4, rate=0.001, dropout=0.2, min_count=10)
# A junction has a verdict if it was seen this often, and went the other way no more than this share of the time.
VERDICT_MIN_COUNT, VERDICT_MAX_ERROR = 30, 0.001


def train_parser(
    treebank_folder: Path, output: Path, progress: Callable[[int, int], None] = lambda done, total: None
) -> dict[str, float]:
    """Write the weights into the folder `output` and return their scores on gsd.dev.

    The same files give the same bytes. `progress` is told how many steps are done, and of how many.
    """
    gsd, wac, dev = (
        read_treebank(treebank_folder / f"{name}.jsonl.gz") for name in ("gsd.train", "wac.train", "gsd.dev")
    )
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TeikeiError(f"{output}: cannot make this folder ({error.strerror}). Choose another.") from error
    steps, total = count(), CHUNKER_SCHEDULE.epochs + ATTACHMENT_SCHEDULE.epochs

    def advance() -> None:
        progress(next(steps), total)

    advance()
    lexicon = build_lexicon()
    verdicts, boundaries = train_chunker(gsd, wac, lexicon, advance)
    arcs = train_attachment(gsd, wac, lexicon, partial(chunker.chunk, verdicts=verdicts, network=boundaries), advance)
    parser = Parser(lexicon, verdicts, boundaries, arcs)
    parser.save(output)
    unpunctuated = evaluate(parser, [without_punctuation(tree) for tree in dev])
    return evaluate(parser, dev) | {f"unpunctuated_{name}": value for name, value in unpunctuated.items()}


def evaluate(parser: Parser, trees: Sequence[Tree]) -> dict[str, float]:
    return score_parses(trees, parser.parse([tree.text for tree in trees]))


def train_chunker(
    gsd: Sequence[Tree], wac: Sequence[Tree], lexicon: Lexicon, on_epoch: Callable[[], None]
) -> tuple[Verdicts, Network]:
    """The treebanks split compound particles differently, so features tell them apart, and verdicts are GSD's."""
    slots, junctions, starts = _boundaries(_with_caption_copies(gsd, lexicon), lexicon, corpus=0)
    wac_slots, _, wac_starts = _boundaries(wac, lexicon, corpus=1)
    no, yes = (np.bincount(junctions[starts == answer], minlength=JUNCTION_COUNT) for answer in (False, True))
    is_plain = (no + yes >= VERDICT_MIN_COUNT) & (np.minimum(no, yes) <= VERDICT_MAX_ERROR * (no + yes))
    answers = np.where(np.concatenate([starts, wac_starts]), 0, -1)
    choices = Choices(np.concatenate([slots, wac_slots]), np.arange(len(answers) + 1), answers)
    verdicts = Verdicts((np.sign(yes - no) * is_plain).astype(np.int8))
    return verdicts, fit(chunker.TEMPLATES, choices, CHUNKER_SCHEDULE, on_epoch)


def _boundaries(
    trees: Sequence[Tree], lexicon: Lexicon, corpus: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]]:
    """Each boundary's feature slots, its junction, and whether a bunsetsu starts there."""
    parses = tokenize([tree.text for tree in trees], lexicon)
    windows = chunker.word_windows(parses, corpus)
    slots = feature_slots(chunker.TEMPLATES, windows.traits, windows.bases)
    return slots, windows.junctions, _gold_starts(trees, parses)[windows.morphemes]


def train_attachment(
    gsd: Sequence[Tree],
    wac: Sequence[Tree],
    lexicon: Lexicon,
    chunk: Callable[[Parses], Parses],
    on_epoch: Callable[[], None],
) -> Network:
    gsd, wac = _with_caption_copies(gsd, lexicon), _with_caption_copies(wac, lexicon)
    trees = [*gsd, *wac]
    parses = tokenize([tree.text for tree in trees], lexicon)
    # WAC's arcs are carried over to the chunker's bunsetsu, which follow GSD's convention.
    starts = np.zeros(len(parses.pos), np.bool_)
    starts[chunk(parses).bunsetsu_morphemes[:-1]] = True
    gsd_end = parses.sentence_morphemes[len(gsd)]
    starts[:gsd_end] = _gold_starts(trees, parses)[:gsd_end]
    parses = chunker.with_bunsetsu(parses, starts)
    choices = _attachment_choices(
        attachment.TEMPLATES,
        parses.sentence_bunsetsu,
        attachment.bunsetsu_traits(parses),
        _gold_heads(trees, parses),
        len(gsd),
    )
    return fit(attachment.TEMPLATES, Choices(*choices), ATTACHMENT_SCHEDULE, on_epoch)


def _with_caption_copies(trees: Sequence[Tree], lexicon: Lexicon) -> list[Tree]:
    rng = random.Random(0)
    captions = _spaced_inside_names([as_caption(tree, rng) for tree in trees], lexicon, rng)
    return [*trees, *map(without_punctuation, trees), *captions]


def _spaced_inside_names(trees: Sequence[Tree], lexicon: Lexicon, rng: random.Random) -> list[Tree]:
    """Captions write 勝 海舟, and now and then break a line inside a compound noun."""
    parses = tokenize([tree.text for tree in trees], lexicon)
    left, right = parses.pos[:-1], parses.pos[1:]
    chances = np.select(
        [IS_NOUN[left] & (right == Pos.GIVEN_NAME), IS_NOUN[left] & IS_NOUN[right] & (left != Pos.NUMERAL)], [0.8, 0.02]
    )
    cuts = {
        int(char) for char, chance in zip(parses.morpheme_chars[1:-1], chances, strict=True) if rng.random() < chance
    }
    places = count()
    return [
        Tree(
            [
                "".join(f" {char}" if next(places) in cuts and i > 0 else char for i, char in enumerate(text))
                for text in tree.bunsetsu
            ],
            tree.heads,
        )
        for tree in trees
    ]


def _gold_edges(trees: Sequence[Tree]) -> NDArray[np.int64]:
    return offsets_of(np.array([len(text) for tree in trees for text in tree.bunsetsu]))


def _gold_starts(trees: Sequence[Tree], parses: Parses) -> NDArray[np.bool_]:
    pauses = np.isin(parses.pos, [Pos.SPACE, Pos.COMMA])
    return np.isin(parses.morpheme_chars[:-1], _gold_edges(trees)) & ~pauses


def _gold_heads(trees: Sequence[Tree], parses: Parses) -> NDArray[np.int64]:
    """The trees' arcs, between the bunsetsu of `parses`, which may be cut differently."""
    gold_edges, edges = _gold_edges(trees), parses.morpheme_chars[parses.bunsetsu_morphemes]
    firsts = offsets_of(np.array([len(tree.heads) for tree in trees]))
    gold_heads = np.array([first + head for tree, first in zip(trees, firsts, strict=False) for head in tree.heads])
    # A bunsetsu goes where the gold one holding its last character goes, unless that one continues.
    own = np.searchsorted(gold_edges, edges[1:]) - 1
    heads = np.searchsorted(edges, gold_edges[gold_heads[own] + 1]) - 1
    following = np.arange(1, len(heads) + 1)
    return np.where(gold_edges[own + 1] > edges[1:], following, np.maximum(heads, following))


@kernel
def _attachment_choices(
    templates: NDArray[np.uint16],
    sentence_bunsetsu: NDArray[np.int32],
    traits: NDArray[np.int32],
    heads: NDArray[np.int64],
    first_wac_sentence: int,
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
    """The choices that the parser would face if it made no mistake. A crossing arc teaches nothing."""
    slots = np.empty((len(heads) * MAX_CANDIDATES, len(templates)), np.int32)
    offsets, answers = np.zeros(len(heads) + 1, np.int64), np.zeros(len(heads), np.int64)
    atoms = np.zeros(ATOM_COUNT, np.int32)
    choices = 0
    for sentence in range(len(sentence_bunsetsu) - 1):
        first, root = sentence_bunsetsu[sentence], sentence_bunsetsu[sentence + 1] - 1
        atoms[-1] = sentence >= first_wac_sentence
        for modifier in range(root - 1, first - 1, -1):
            passed, candidate, answer = -1, modifier + 1, -1
            for rank in range(MAX_CANDIDATES):
                describe_arc(traits, first, modifier, candidate, passed, rank, atoms)
                for template in range(len(templates)):
                    slots[offsets[choices] + rank, template] = feature_slot(templates, template, atoms, np.int32(0))
                if candidate == heads[modifier]:
                    answer = rank
                if candidate == root:
                    break
                passed, candidate = candidate, heads[candidate]
            if rank > 0 and answer >= 0:
                answers[choices], offsets[choices + 1] = answer, offsets[choices] + rank + 1
                choices += 1
            link(traits, modifier, heads[modifier])
    return slots[: offsets[choices]], offsets[: choices + 1], answers[:choices]
