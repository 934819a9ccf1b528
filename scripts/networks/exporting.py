"""Writes the networks as ONNX files."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import nn

from networks.models import Encoder, Small

_HINTS = ["/hints/tags/Gather", "/hints/mentions/Gather"]


def export_small(small: Small, path: Path) -> None:
    small.fold_projection()
    _export(small, path, op_types_to_quantize=["Gather"], nodes_to_exclude=_HINTS)


def export_encoder(encoder: Encoder, path: Path) -> None:
    _export(
        encoder.float(),
        path,
        op_types_to_quantize=["MatMul", "Gather"],
        per_channel=True,
        reduce_range=True,  # processors without VNNI would overflow on eight bits, and give other scores
        nodes_to_exclude=["/head/MatMul", "/view/MatMul", *_HINTS],
        extra_options={"MatMulConstBOnly": True},
    )


def _export(network: nn.Module, path: Path, **quantizing: Any) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic  # after teikei has turned its telemetry off

    with tempfile.TemporaryDirectory() as folder:
        torch.onnx.export(
            network.eval(),
            (torch.zeros((1, 16, 3), dtype=torch.int32),),
            Path(folder, path.name),
            input_names=["pieces"],
            output_names=["outputs"],
            dynamic_axes={"pieces": {1: "length"}, "outputs": {1: "length"}},
            opset_version=20,
            dynamo=False,
        )
        quantize_dynamic(Path(folder, path.name), path, weight_type=QuantType.QInt8, **quantizing)
