"""What each network is trained on, and for how long."""

from collections.abc import Callable

import numpy as np
import torch

from networks.fitting import fit, target_scores, window_inputs
from networks.models import Encoder, Small, principal_directions
from networks.sources import Sources
from networks.targets import Corpus
from networks.windows import around, doubtful, in_batches, presented, tiles
from teikei.arrays import Indices
from teikei.networks.outputs import VIEW, Output

_KINDS = (Output.PLACE, Output.PERSON)


def train_small(encoder: Encoder, corpus: Corpus, sources: Sources, epochs: int = 4) -> Small:
    random = np.random.default_rng(0)
    weight, bias = principal_directions(encoder.words.weight.float(), 320)
    small = Small(encoder.words.weight.float() @ weight.T + bias)
    batches: list[Indices] = []
    for _ in range(epochs):
        starts = [tiles(corpus, chosen, random) for chosen in (*sources, sources.travel)]
        starts += [around(corpus, presented(corpus, sources.real, kind), random) for kind in _KINDS]
        batches += in_batches(np.concatenate(starts), 64, random)
    fit(small, {"": 3e-3}, corpus, batches)
    return small


def train_encoder(
    encoder: Encoder,
    small: Small,
    corpus: Corpus,
    sources: Sources,
    epochs: int = 3,
    share: float = 1.0,
    after_step: Callable[[int], None] | None = None,
) -> None:
    """An epoch is the true keys, and a new draw of the false ones that the small network finds hardest."""
    random, scores = np.random.default_rng(0), target_scores(small, corpus)

    def some(starts: Indices, part: float) -> Indices:
        return random.permutation(starts)[: int(part * share * len(starts))]

    batches: list[Indices] = []
    for epoch in range(epochs):
        places, people = (presented(corpus, sources.real, kind) for kind in _KINDS)
        keys = [places, random.permutation(people)[: 3 * len(people) // 4]]
        keys += [doubtful(corpus, sources.real, kind, scores, len(places), random) for kind in _KINDS]
        # Open and written text comes early, so that the encoder ends on real captions.
        starts = [
            some(around(corpus, np.concatenate(keys), random), 1),
            some(tiles(corpus, sources.travel, random), 1),
            some(tiles(corpus, sources.written, random), 0.6 / (1 + epoch)),
            some(tiles(corpus, sources.entities, random), 0.6 if epoch == 0 else 0.05),
        ]
        print(f"epoch {epoch + 1}:", [len(one) for one in starts], "windows", flush=True)
        batches += in_batches(np.concatenate(starts), 12, random)
    fit(encoder.bfloat16(), {"layers": 6e-5, "hints": 1e-3, "head": 1e-3}, corpus, batches, after_step)
    _fit_view(encoder, corpus, np.concatenate(batches[-60:]))


@torch.no_grad()
def _fit_view(encoder: Encoder, corpus: Corpus, starts: Indices) -> None:
    """The directions in which nouns differ most."""
    inputs = window_inputs(corpus, starts)
    states = torch.cat([encoder.states(part)[0][part[..., 2] > 0].float() for part in inputs.split(16)])
    encoder.float()
    encoder.view.weight[:], encoder.view.bias[:] = principal_directions(states, VIEW)
