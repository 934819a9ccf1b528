"""Finds the sentences that start chapters."""

import numpy as np

from teikei.arrays import Floats, Hashes, Indices, Mask, count_in
from teikei.boosting.rules import probability
from teikei.chapters.cohesion import cohesion, turnover
from teikei.chapters.model import ChapterModel, Features, margins
from teikei.chapters.timeline import LONGEST_WINDOW, Timeline
from teikei.hashing import word_hash
from teikei.outline import ENDINGS
from teikei.parsing import IS_PLACE_NAME
from teikei.patterns.lookup import Lookup
from teikei.sentence_sorts import Sort

NEARBY_SECONDS = 20
SHORTEST_SECONDS = 50  # of a chapter that the model finds
# Short items are rare, so a start must be surer the nearer it is to a likelier one.
_RIVAL_SECONDS, _RIVALRY = 600, 0.3

_MOVES_ON = (
    "^(?:さあ|さて|では|それでは|そして)?[ 、]?"
    "(?:続いて|続きまして|次[はのに]|お次|最初[にはの]|初めに|まず最初|最後[にのと])"
    "|^(?:一方|ところ変わ|所変わ|変わって|かわって)"
)
_NEW_TIME = (
    "^(?:そして)? ?(?:その|この)?(?:翌[日朝年週]|次の日|この日|その[夜頃]|そのころ|数[日年]後|ある日|[0-9]{4}年)"
)
_ARRIVES = "やっ?て[来き]たの|訪[れね]たの|訪れるの|向かったの|向かうの"
_ANNOUNCES = "(?:今回|今日|本日|今夜|こよい|今宵|今週)[はの]|紹介(?:し|いた)"
_SIGNS_OFF = "っていいな|お時間です|^以上[、 ]|お伝えしました"
_ANSWERS = "正解"
_ASKS = "質問|問題です|なあに|でしょうか"


def start_features(timeline: Timeline) -> Features:
    """Of each sentence and of what is around it, but for the pauses."""
    features = {
        "bias": np.ones(len(timeline.rows)),
        "in the first minute": timeline.elapsed < 60,
        "in the first four minutes": timeline.elapsed < 240,
        "in the last minute": timeline.remaining < 60,
        "length of the programme": np.log(np.clip(timeline.elapsed + timeline.remaining, 600, 7200)),
    }
    return features | _of_words(timeline) | _of_voices(timeline) | _of_phrases(timeline)


def _of_words(timeline: Timeline) -> dict[str, Floats]:
    features = {}
    for seconds in (60, 180, 420):
        shared = np.sqrt(cohesion(timeline, seconds))
        features[f"cohesion, {seconds} s"] = shared
        for span in (60, 300):
            features[f"dip in cohesion, {seconds} s, against {span} s"] = timeline.mean(shared, span, span) - shared
    begun, ended = turnover(timeline, 300)
    usual = timeline.mean(begun, 900, 900) + 0.1
    for seconds in (20, 60):
        for name, values in (("begun", begun), ("ended", ended)):
            features[f"words {name} in the next {seconds} s"] = np.log1p(timeline.total(values, 0, seconds) / usual)
            features[f"words {name} in the last {seconds} s"] = np.log1p(timeline.total(values, seconds, 0) / usual)
    going_on = np.log1p(np.maximum(timeline.total(begun - ended, LONGEST_WINDOW, 0), 0) / usual)
    features["words that go on"] = going_on
    features["dip in words that go on"] = timeline.mean(going_on, 180, 180) - going_on
    return features | {"words begun here": np.log1p(begun / usual)}


def pause_features(timeline: Timeline) -> Features:
    pauses = np.log1p(np.minimum(timeline.pauses, 30))
    return {
        "pause": pauses,
        "pause of a second": np.minimum(timeline.pauses, 1),
        "pause before the last sentence": timeline.shifted(pauses, -1),
        "pause after": timeline.shifted(pauses, 1),
        "share of the pauses nearby": pauses**2 / (timeline.total(pauses**2, 45, 45) + 1),
        "pause before narration": pauses * timeline.programmes.narration,
        "usual pause": timeline.mean(pauses, 300, 300),
    }


def _of_voices(timeline: Timeline) -> dict[str, Floats]:
    outline, programmes = timeline.outline, timeline.programmes
    marks = {
        "narration": programmes.narration,
        "card": programmes.sorts == Sort.ON_SCREEN.value,
        "talk": outline.chatty,
        "nouns alone": outline.endings == ENDINGS.index("体言止め"),
        "place name": outline.per_sentence(IS_PLACE_NAME[outline.parses.pos]) > 0,
    }
    features = {"place card": 1.0 * (marks["nouns alone"] & marks["place name"])}
    for name, marked in marks.items():
        features[name] = 1.0 * marked
        features[f"{name} before"] = timeline.shifted(marked, -1)
        features[f"{name} in the last 30 s"] = timeline.mean(marked, 30, 0)
        features[f"{name} in the next 30 s"] = timeline.mean(marked, 0, 30)
    features["narration resumes"] = programmes.narration * (1 - features["narration in the last 30 s"])
    # A studio's talk is dense, and the next item often follows it.
    before, after = (np.log1p(timeline.total(outline.lengths, *span)) for span in ((45, 0), (0, 45)))
    features["speech thins out"] = np.clip(before - after, 0, 1)
    features["narration after dense talk"] = features["narration resumes"] * np.clip(before - 5, 0, 1)
    return features


def _of_phrases(timeline: Timeline) -> dict[str, Floats]:
    features: dict[str, Floats] = {}
    for name, pattern in (
        ("moves on", _MOVES_ON),
        ("new time", _NEW_TIME),
        ("arrives", _ARRIVES),
        ("announces", _ANNOUNCES),
        ("signs off", _SIGNS_OFF),
        ("asks", _ASKS),
        ("answers", _ANSWERS),
    ):
        said = timeline.match(pattern)
        features[name] = said.astype(np.float64)
        features[f"{name} before"] = timeline.shifted(said, -1)
        features[f"{name} in the last 30 s"] = np.minimum(timeline.total(said, 30, 0), 1)
        features[f"{name} in the last 90 s"] = np.minimum(timeline.total(said, 90, 0), 1)
        features[f"{name} in the next 30 s"] = np.minimum(timeline.total(said, 0, 30), 1)
    return features


def word_places(timeline: Timeline) -> dict[str, tuple[Indices, Indices]]:
    """For each place where a word may stand, pairs of a sentence and a morpheme that stands there."""
    outline = timeline.outline
    words = np.flatnonzero(outline.is_word)
    sentences = outline.sentence_of[words]
    places: dict[str, tuple[Indices, Indices]] = {
        "first": (timeline.rows, outline.first_word(timeline.rows)),
        "in the sentence": (sentences, words),
        "in the one before": (timeline.programmes.neighbour(sentences, 1), words),
    }
    return {name: (rows[kept := (rows >= 0) & (own >= 0)], own[kept]) for name, (rows, own) in places.items()}


def start_chances(timeline: Timeline, model: ChapterModel) -> Floats:
    features = start_features(timeline)
    total = margins(model.starts, {**features, **pause_features(timeline)})
    for place, (sentences, morphemes) in word_places(timeline).items():
        weights = model.start_words[place]
        hashes: Hashes = np.array([word_hash(word) for word in weights], np.uint64)
        found = Lookup(hashes)(timeline.outline.parses.surfaces[morphemes])
        total += np.bincount(sentences, np.array([*weights.values(), 0.0])[found], len(total))
    # Plain text has no pauses, nor has a file in which each cue lasts until the next.
    has_pauses = count_in(timeline.pauses >= 1, timeline.firsts, timeline.lasts + 1) > 0
    return probability(np.where(has_pauses, total, margins(model.starts_without_pauses, features)))


def choose_starts(timeline: Timeline, chances: Floats, threshold: float, fixed: Mask, barred: Mask) -> Mask:
    """The `fixed` sentences, and the likeliest one wherever the chances nearby add up to enough."""
    chances = np.where(barred, 0, chances)
    nearby = timeline.total(chances, NEARBY_SECONDS, NEARBY_SECONDS)
    starts, needed = fixed.copy(), np.where(barred | (timeline.remaining < NEARBY_SECONDS), np.inf, threshold)
    firsts, ends = timeline.reach(-_RIVAL_SECONDS), timeline.reach(_RIVAL_SECONDS)

    def start_at(row: int, rivalry: float) -> None:
        starts[row], near = True, timeline.rows[firsts[row] : ends[row]]
        apart = np.abs(timeline.seconds(row, near))
        raised = threshold + rivalry * (1 - apart / _RIVAL_SECONDS)
        needed[near] = np.maximum(needed[near], np.where(apart < SHORTEST_SECONDS, np.inf, raised))

    for row in np.flatnonzero(fixed).tolist():
        start_at(row, 0)
    likely = np.flatnonzero(nearby >= threshold)
    for row in likely[np.argsort(-chances[likely], kind="stable")].tolist():
        if nearby[row] >= needed[row]:
            start_at(row, _RIVALRY)
    return starts
