"""The bundled networks. `scripts/build_networks.py` makes them; LICENSE.md gives their credit."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from teikei.networks import Network
from teikei.networks.pieces import Vocabulary

FOLDER = Path(__file__).parent


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(json.loads((FOLDER / "pieces.json").read_bytes()))


@cache
def trained_on() -> list[str]:
    """A mark of each programme that the networks learned from, as in a model."""
    return list(json.loads((FOLDER / "trained_on.json").read_bytes()))


def run(network: Network, pieces: NDArray[np.int32]) -> NDArray[np.float32]:
    """One text at a time: the encoder's integer arithmetic is scaled to its input, so a batch would change scores."""
    return np.asarray(_session(network).run(None, {"pieces": pieces[None]})[0][0])  # type: ignore[attr-defined]


@cache
def _session(network: Network) -> object:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # one process to a core
    options.enable_mem_pattern = False  # it would keep a plan for every length of text
    options.enable_cpu_mem_arena = network != "small"  # it would keep the memory of the longest programme
    return onnxruntime.InferenceSession(FOLDER / f"{network}.onnx", options, ["CPUExecutionProvider"])
