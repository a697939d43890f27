"""Turns a trained network into the small folder that Virgule ships."""

import shutil
from pathlib import Path

import onnx
import torch
from safetensors.numpy import save
from torch import Tensor, nn

from punct_core import weights
from punct_core.network import Network
from punct_training.quantize import quantize


class _Packed(nn.Module):
    """Stands in for a packed layer while the graph is traced."""

    weight: Tensor
    scale: Tensor

    def __init__(self, values: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", values)
        self.register_buffer("scale", scale)


class _PackedEmbedding(_Packed):
    def forward(self, ids: Tensor) -> Tensor:
        rows = nn.functional.embedding(ids, self.weight).float()
        return rows * self.scale[ids].unsqueeze(-1)


class _PackedLinear(_Packed):
    bias: Tensor

    def forward(self, states: Tensor) -> Tensor:
        # The runtime rounds a whole input on one scale, and a few tokens dwarf the others.
        height = states.abs().amax(-1, keepdim=True)
        product = torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (states / height, self.weight.T, self.scale),
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(self.scale)),
            version=1,
        )
        return product * height + self.bias


def export(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    network = Network.load(source)
    (target / weights.WEIGHTS).write_bytes(save(quantize(network)))
    for name in (weights.CONFIG, weights.TOKENIZER, weights.SPELLINGS):
        shutil.copyfile(source / name, target / name)
    stored = {name: torch.from_numpy(a) for name, a in weights.read_arrays(target).items()}
    for name, layer in list(network.named_modules()):
        if (scale := stored.get(f"{name}.weight{weights.SCALE}")) is not None:
            linear = isinstance(layer, nn.Linear)
            packed = (_PackedLinear if linear else _PackedEmbedding)(
                stored[f"{name}.weight"], scale
            )
            if linear:
                packed.bias = layer.bias
            network.set_submodule(name, packed.eval())
    onnx.save(_without_weights(_trace(network), set(stored)), target / weights.GRAPH)


def _trace(network: Network) -> onnx.ModelProto:
    tokens = {1: torch.export.Dim("tokens", max=network.config.positions)}
    ids, hints, domain = (torch.zeros(shape, dtype=torch.long) for shape in ((1, 9), (1, 9), (1,)))
    program = torch.onnx.export(
        network,
        (ids, hints, domain),
        input_names=["ids", "hints", "domain"],
        output_names=["logits", "domains"],
        dynamic_shapes=(tokens, tokens, None),
        opset_version=20,
        optimize=False,  # it would fold weights into the graph; the runtime optimises on loading
        verbose=False,
    )
    assert program is not None
    return program.model_proto


def _without_weights(model: onnx.ModelProto, stored: set[str]) -> onnx.ModelProto:
    """Leaves a placeholder for each stored array, under its name in the weights file."""
    graph = model.graph
    names = {name.replace(f"weight{weights.SCALE}", "scale"): name for name in stored}
    for tensor in graph.initializer:
        if tensor.name in names:
            tensor.name = names[tensor.name]
            onnx.external_data_helper.set_external_data(tensor, weights.WEIGHTS)
            tensor.ClearField("raw_data")
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
        node.ClearField("metadata_props")  # stack traces, with the exporting machine's paths
    for field in ("value_info", "metadata_props"):
        graph.ClearField(field)
    return model
