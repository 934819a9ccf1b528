"""What composing needs to know of a batch of programmes: their words, subjects and usable sentences."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa

from teikei.arrays import Floats, Indices, Mask, count_in, owners
from teikei.chapters.finding import chapter_table
from teikei.chapters.records import CREDITS, PREVIEW
from teikei.genres import genres
from teikei.hashing import mix_each
from teikei.outline import Outline, Script
from teikei.patterns.lookup import Lookup
from teikei.sentence_sorts import IS_CONTENT
from teikei.trailers.abstraction import animals
from teikei.trailers.examples import outline_of
from teikei.trailers.fitness import SHORTEST, Fitness, in_programme, judge
from teikei.trailers.frequencies import Frequencies
from teikei.trailers.subjects import salience
from teikei.trailers.terms import Terms

UNRANKED = 1000
_LONGEST_BLURB, _LONGEST_CUT = 2000, 300  # characters
_FAR = 100  # sentences
_OFTEN = 10
MOSTLY_TOLD = 0.45  # of the sentences of a programme
PARTLY_TOLD = 0.25
_FEWEST_FIT, _FEWEST_AMONG_TALK = 3, 20  # sentences of a narrated programme
_COMPOUND_USES, _COMPOUND_SHARE = 3, 0.7


class Survey:
    def __init__(self, outline: Outline, frequencies: Frequencies, blurbs: Mapping[str, str]) -> None:
        self.outline, self.programmes = outline, outline.programmes
        self.terms = Terms(outline)
        self.idf = frequencies.idf(self.terms.words)
        self._blurbs = {name: blurbs[name][:_LONGEST_BLURB] for name in self.programmes.ids if blurbs.get(name)}

    @cached_property
    def fitness(self) -> Fitness:
        return judge(self.outline)

    @cached_property
    def usable(self) -> Mask:
        """For each sentence, whether a line may be cut from it. None is in a programme with too little narration."""
        programmes, fitness, own = self.programmes, self.fitness, self.programmes.programme_of
        fiction = (np.array(genres(programmes)) == "fiction") & (self.told_shares <= MOSTLY_TOLD)
        # A drama marks its characters' thoughts as it does its narration.
        told = fitness.told & (~fiction[own] | (programmes.narration & ~self.outline.chatty))
        # Some talk always looks like narration.
        fewest = np.where(self.told_shares > PARTLY_TOLD, _FEWEST_FIT, _FEWEST_AMONG_TALK)
        told &= in_programme(self.outline, told & fitness.fit) >= fewest[own]
        if told.any():
            asides = np.isin(self._chapters["sort"].to_numpy(), [PREVIEW, CREDITS])[self.chapter_of]
            told &= IS_CONTENT[programmes.sorts] & ~asides
        readable = (self.outline.lengths >= SHORTEST // 2) & (self.outline.lengths <= _LONGEST_CUT)
        return np.asarray(told & readable & ~fitness.answers & ~fitness.half)

    @cached_property
    def chapter_of(self) -> Indices:
        """For each sentence, counted through the batch."""
        firsts, lasts = (self._chapters[column].to_numpy() for column in ("first_sentence", "last_sentence"))
        return owners(np.concatenate([[0], np.cumsum(lasts - firsts + 1)]))

    @cached_property
    def chapter_titles(self) -> list[list[str]]:
        """For each chapter, the phrases that it is about."""
        return [title.split("、") if title else [] for title in self._chapters["title"].to_pylist()]

    @cached_property
    def _chapters(self) -> pa.Table:
        return chapter_table(self.outline)

    @cached_property
    def tf_idf(self) -> Floats:
        """Formula 3, for each term."""
        return self.terms.summed() * self.idf

    @cached_property
    def positions(self) -> Floats:
        """How far through its programme each sentence is, from 0 to 1."""
        offsets, own = self.programmes.offsets, self.programmes.programme_of
        return np.asarray((np.arange(len(own)) - offsets[own]) / np.diff(offsets)[own])

    @cached_property
    def in_blurb(self) -> Mask:
        """For each term."""
        if not self._blurbs:
            return np.zeros(len(self.idf), np.bool_)
        said = Terms(outline_of({name: [blurb] for name, blurb in self._blurbs.items()}))
        numbers = np.flatnonzero([name in self._blurbs for name in self.programmes.ids]).astype(np.int32)
        terms, position = self.terms, Lookup(mix_each(said.words, numbers[said.programmes]))
        found = position(terms.keys) >= 0
        for names, endings in terms.name_endings(range(2, 9)):  # a blurb says ミツバチ of ニホンミツバチ
            found[names] |= position(mix_each(endings, terms.programmes[names])) >= 0
        return found

    @cached_property
    def blurb_likeness(self) -> Floats:
        """For each sentence, the cosine of its words and the blurb's words in the captions, weighted by IDF."""
        terms, squares = self.terms, self.idf**2
        once = self.in_blurb & terms.is_first
        blurbs = np.bincount(terms.programmes, squares * once, len(self.programmes.ids))[self.programmes.programme_of]
        return np.asarray(
            self.per_sentence(squares * self.in_blurb) / (np.sqrt(self.per_sentence(squares) * blurbs) + 1e-9)
        )

    @cached_property
    def salience(self) -> Floats:
        """For each term."""
        return salience(self.terms, self.idf, self.fitness, self.positions, self.in_blurb, self.is_animal)

    @cached_property
    def ranks(self) -> Indices:
        """For each term, its word's rank in its programme by salience, from 0."""
        terms = self.terms
        words = np.flatnonzero(terms.is_first & (self.salience > 0))
        words = words[np.argsort(2 * terms.programmes[words] - self.salience[words], kind="stable")]
        ranks, own = np.full(len(terms.leaders), UNRANKED), terms.programmes[words]
        ranks[words] = np.minimum(np.arange(len(words)) - np.searchsorted(own, own), UNRANKED)
        return ranks[terms.leaders]

    @cached_property
    def is_subject(self) -> Mask:
        """For each term. A programme has one to three subjects."""
        return (self.ranks < 3) & (self.salience >= 0.5)

    @cached_property
    def is_animal(self) -> Mask:
        """For each term."""
        return animals(self.terms)

    @cached_property
    def best_ranks(self) -> Indices:
        """For each sentence, of its words."""
        best = np.full(len(self.positions), UNRANKED)
        np.minimum.at(best, self.terms.sentences, self.ranks)
        return best

    @cached_property
    def names_subject(self) -> Mask:
        return self.per_sentence(self.is_subject) > 0

    @cached_property
    def told_shares(self) -> Floats:
        """For each programme, the share of its sentences that are narration."""
        offsets = self.programmes.offsets
        return np.asarray(count_in(self.fitness.told, offsets[:-1], offsets[1:]) / np.diff(offsets))

    @cached_property
    def straying(self) -> Floats:
        """For each sentence, the told sentences since the subject was named, and until it is named again.

        It is 0 throughout a programme that names its subject too seldom to show where it leaves it.
        """
        told, own, offsets = self.fitness.told, self.programmes.programme_of, self.programmes.offsets
        named = self.names_subject & told
        clock = np.cumsum(told) + own * _FAR  # so that the next programme is far away
        marks = np.concatenate([[-_FAR], clock[named], [clock[-1] + _FAR]])
        since = clock - marks[np.searchsorted(marks, clock, "right") - 1]
        until = marks[np.searchsorted(marks, clock)] - clock
        often = count_in(named, offsets[:-1], offsets[1:]) >= _OFTEN
        return np.asarray(np.minimum([since, until], _FAR) * often[own], np.float64)

    def per_sentence(self, values: Floats | Mask) -> Floats:
        """The sum over each sentence's terms."""
        return np.bincount(self.terms.sentences, values, len(self.positions)).astype(np.float64)

    def terms_of(self, programme: int) -> Indices:
        return np.arange(*self.terms.offsets[self.programmes.offsets[programme : programme + 2]])

    def subjects(self, programme: int) -> list[str]:
        own = self.terms_of(programme)
        firsts = own[self.is_subject[own] & (self.terms.leaders[own] == own)]
        return list(dict.fromkeys(map(self.spell_subject, firsts[np.argsort(self.ranks[firsts])].tolist())))

    def spell_subject(self, term: int) -> str:
        """With the nouns that nearly always stand beside it: the dictionary splits 月下美人, and many names."""
        terms, own = self.terms, self.terms_of(self.terms.programmes[term])
        uses = own[terms.words[own] == terms.words[term]]
        before = after = ""
        if len(uses) >= _COMPOUND_USES:
            before, after = (
                self._companion(beside, terms.firsts[uses]) for beside in (terms.firsts[uses] - 1, terms.ends[uses])
            )
        return before + terms.spell(term) + after

    def _companion(self, beside: Indices, words: Indices) -> str:
        outline, parses = self.outline, self.outline.parses
        beside = np.clip(beside, 0, len(parses.pos) - 1)
        joined = beside[(outline.bunsetsu_of[beside] == outline.bunsetsu_of[words]) & (beside != words)]
        joined = joined[outline.scripts[joined] == Script.KANJI.value]
        _, firsts, counts = np.unique(parses.surfaces[joined], return_index=True, return_counts=True)
        if counts.max(initial=0) < _COMPOUND_SHARE * len(words):
            return ""
        morpheme = joined[firsts[np.argmax(counts)]]
        return self.programmes.morphemes(morpheme, morpheme + 1)
