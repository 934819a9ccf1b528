"""Where a passage starts and ends: sentence by sentence, a model says whether the next one out still belongs."""

from typing import Literal

import numpy as np

from teikei.arrays import Indices, spread
from teikei.boosting.rules import probability
from teikei.networks.outputs import KINDS
from teikei.outline import Outline
from teikei.passages.candidates import Run
from teikei.passages.keys import Keys
from teikei.passages.model import PassageModel
from teikei.passages.span_facts import span_facts
from teikei.patterns.windows import MAX_BACK, MAX_ON

Side = Literal["before", "after"]
REACH: dict[Side, int] = {"before": MAX_BACK, "after": MAX_ON}
_BELONGS = 0.48  # a little under a half: an editor trims a clip more easily than extends it


def steps_out(outline: Outline, keys: Keys, chosen: Indices, side: Side, most: Indices) -> tuple[Indices, Indices]:
    """Up to `most` sentences on one side of each chosen key, nearest first, as (position in chosen, sentence)."""
    programmes, own = outline.programmes, keys.sentences[chosen]
    programme = programmes.programme_of[own]
    room = own - programmes.offsets[programme] if side == "before" else programmes.offsets[programme + 1] - 1 - own
    which, steps = spread(np.ones_like(room), np.minimum(np.minimum(room, most), REACH[side]) + 1)
    return which, own[which] + (-steps if side == "before" else steps)


def find_edges(outline: Outline, keys: Keys, run: Run, chosen: Indices, side: Side, model: PassageModel) -> Indices:
    """The first or last sentence of each chosen key's passage: the farthest that is likely to belong."""
    which, sentences = steps_out(outline, keys, chosen, side, np.full(len(chosen), REACH[side]))
    margins = own = model.spans[side].margins(span_facts(outline, keys, run.fast_margins, chosen[which], sentences))
    for use, stage in zip(model.networks, run.stages[1:], strict=False):
        if use.span_weight and stage.reading:  # the encoder has the last word, as far as its window reaches
            reading = stage.reading.take(stage.chosen.searchsorted(chosen[which]))
            said = reading.of_sentences(sentences, getattr(KINDS[model.kind], side))
            margins = np.where(np.isnan(said), margins, own + use.span_weight * (said - own))
    chances = np.zeros((len(chosen), REACH[side]))
    chances[which, np.abs(sentences - keys.sentences[chosen][which]) - 1] = probability(margins)
    reach = (np.cumprod(chances, axis=1) > _BELONGS).sum(axis=1)
    return np.asarray(keys.sentences[chosen] + (-reach if side == "before" else reach))
