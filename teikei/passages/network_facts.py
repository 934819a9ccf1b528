"""Facts for later stages: what a network makes of a key."""

from teikei.arrays import Floats
from teikei.networks import Network
from teikei.networks.outputs import Output
from teikei.patterns.facts import FactSheet

NETWORK_NAMES: dict[Network, str] = {"small": "小型モデル", "encoder": "言語モデル"}
VIEW_NAME = "言語モデルの特徴"
_OUTPUT_NAMES = {
    Output.PLACE: "場所の紹介",
    Output.PERSON: "人の紹介",
    Output.PLACE_NAME: "場所の名",
    Output.PERSON_NAME: "人の名",
    Output.GROUP_NAME: "団体の名",
    Output.THING_NAME: "物の名",
}
_OUTPUT_STEPS = (-7, -5.5, -4, -3, -2, -1, 0, 1, 2, 3)
_VIEW_STEPS = (-1.5, -0.5, 0.5, 1.5)  # standard deviations


def add_network_facts(sheet: FactSheet, network: Network, outputs: Floats) -> None:
    """`outputs` has a row for each example."""
    sheet.family, name = network, NETWORK_NAMES[network]
    for output, meaning in _OUTPUT_NAMES.items():
        sheet.at_least(f"{name}の得点({meaning})", outputs[:, output], _OUTPUT_STEPS)
    for direction, values in enumerate(outputs[:, len(Output) :].T, 1):
        sheet.at_least(f"{VIEW_NAME}{direction}", values, _VIEW_STEPS)
