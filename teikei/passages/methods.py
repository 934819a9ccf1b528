"""The settings that make the one engine the paper's method or the default."""

from collections.abc import Collection

from teikei.boosting.loop import Learning
from teikei.boosting.rules import Newton
from teikei.passages import key_facts
from teikei.passages.model import NetworkUse
from teikei.patterns.subtrees import MAX_NODES

PAPER_STAGES = 2
STAGES_WITHOUT_NETWORKS = 2
FAMILIES = [*key_facts.FAMILIES, "rivals", "subtrees", "small", "encoder"]
# The first keeps 97% of the true keys. Each 0.5 off the second gives the encoder half as much again to read.
_CUTS = {"place": (-7.5, -3.0), "person": (-6.5, -2.0)}


def network_uses(kind: str, without: Collection[str] = ()) -> list[NetworkUse]:
    """The weights and cuts were chosen on series that the networks were not trained on."""
    if kind in _CUTS:
        small_cut, encoder_cut = _CUTS[kind]
        uses = [
            NetworkUse(network="small", cut=small_cut, carry=0.45, weight=0.4, span_weight=0.4),
            NetworkUse(network="encoder", cut=encoder_cut, carry=0.5, weight=0.38, span_weight=0.6),
        ]
    else:
        uses = [NetworkUse(network="small", cut=-7), NetworkUse(network="encoder", cut=-4.5)]
    return [use for use in uses if use.network not in without]


def stage_learning(method: str, number: int, without: Collection[str] = (), use: NetworkUse | None = None) -> Learning:
    if method == "paper":
        return Learning("adaboost", 300, subtree_nodes=MAX_NODES)
    if number == 1:  # it sees every key, so it has only the cheap patterns
        return Learning("logit", 500, Newton(0.1, 8, 64, 0.1), min_support=3)
    if use and use.network == "encoder" and not use.weight:  # a user's own kind, which must learn from few labels
        return Learning("logit", 300, Newton(0.15, 3, 8, 0.5), min_support=3)
    lean = "subtrees" in without or (use and use.network == "small")
    return Learning("logit", 150, Newton(0.1, 15, 12, 0.3), 8, 0 if lean else 3)


def span_learning() -> Learning:
    return Learning("logit", 300, Newton(0.1, 8, 32, 0.2), min_support=3)
