"""Fits a network to windows of a corpus."""

import time
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from networks.targets import Corpus
from teikei.arrays import Floats, Indices, spread
from teikei.networks.outputs import WINDOW, Output
from teikei.networks.pieces import END, START

_MARGIN = 10  # pieces at each end of a window, which see too little to be taught


def window_inputs(corpus: Corpus, starts: Indices) -> Tensor:
    inputs = np.zeros((len(starts), WINDOW + 2, 3), np.int64)
    inputs[:, 1:-1] = corpus.inputs[starts[:, None] + np.arange(WINDOW)]
    inputs[:, 0, 0], inputs[:, -1, 0] = START, END
    return torch.from_numpy(inputs)


def fitted_starts(corpus: Corpus, pieces: Indices, leads: Indices) -> Indices:
    """Of the windows that start so far before these pieces, moved to lie within their programmes."""
    programme = corpus.programme_pieces.searchsorted(pieces, "right") - 1
    first, end = corpus.programme_pieces[programme], corpus.programme_pieces[programme + 1]
    return np.clip(np.maximum(pieces - leads, first), 0, end - WINDOW)


def window_loss(corpus: Corpus, starts: Indices, outputs: Tensor) -> Tensor:
    at_edge = np.isin(starts, corpus.programme_pieces), np.isin(starts + WINDOW, corpus.programme_pieces)
    lefts, rights = starts + _MARGIN * ~at_edge[0], starts + WINDOW - _MARGIN * ~at_edge[1]
    window, target = spread(*corpus.firsts.searchsorted([lefts, rights]))
    firsts, ends = corpus.firsts[target] - starts[window], np.minimum(corpus.ends[target] - starts[window], WINDOW)
    totals = outputs[..., : len(Output)].float().cumsum(1)  # the opening piece makes room for the subtraction
    which = corpus.outputs[target]
    means = (totals[window, ends, which] - totals[window, firsts, which]) / torch.from_numpy(ends - firsts)
    truths, weights = (torch.from_numpy(one).float() for one in (corpus.truths[target], corpus.weights_of(target)))
    return nn.functional.binary_cross_entropy_with_logits(means, truths, weights, reduction="sum") / len(starts)


def fit(
    network: nn.Module,
    rates: dict[str, float],
    corpus: Corpus,
    batches: Sequence[Indices],
    after_step: Callable[[int], None] | None = None,
) -> None:
    """`rates` are by the start of a parameter's name. The network may be in bfloat16; its updates are not."""
    named = [(name, one) for name, one in network.train().named_parameters() if one.requires_grad]
    masters = [one.detach().float().clone() for _, one in named]
    groups = [
        {"params": [one for (name, _), one in zip(named, masters, strict=True) if name.startswith(start)], "lr": rate}
        for start, rate in rates.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.02, fused=True)
    count, warm_up = len(batches), len(batches) // 25 + 1
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1, (count - step) / (0.8 * count))
    )
    for master in masters:
        master.grad = torch.zeros_like(master)
    losses, began = [], time.monotonic()
    for step, starts in enumerate(batches, 1):
        loss = window_loss(corpus, starts, network(window_inputs(corpus, starts)))
        gradients = torch.autograd.grad(loss, [one for _, one in named])
        for master, gradient in zip(masters, gradients, strict=True):
            master.grad.copy_(gradient)
        nn.utils.clip_grad_norm_(masters, 1.0)
        optimizer.step()
        schedule.step()
        with torch.no_grad():
            for (_, one), master in zip(named, masters, strict=True):
                one.copy_(master)
        losses.append(loss.item())
        if step % (count // 40 + 1) == 0:
            print(f"step {step} of {count}: loss {np.mean(losses):.3f}, {time.monotonic() - began:.0f} s", flush=True)
            losses = []
        if after_step:
            after_step(step)
    network.eval()


@torch.no_grad()
def target_scores(small: nn.Module, corpus: Corpus) -> Floats:
    """What the small network says of each target."""
    outputs = torch.cat([small(part[None])[0] for part in torch.from_numpy(corpus.inputs).long().split(50_000)])
    totals = np.concatenate([np.zeros((1, len(Output))), outputs.double().cumsum(0).numpy()])
    return (totals[corpus.ends, corpus.outputs] - totals[corpus.firsts, corpus.outputs]) / (corpus.ends - corpus.firsts)
