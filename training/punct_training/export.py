"""Turns a trained network into the small folder that Virgule ships, and into portable files."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import onnx
import torch
from onnxruntime import InferenceSession
from safetensors.numpy import save
from torch import Tensor, nn

from punct_core import weights
from punct_core.cpu_runtime import open_graph
from punct_core.network import load_network, load_state
from punct_core.onnx_session import open_session
from punct_core.tidy import usage
from punct_core.tidy.speller import ALPHABET, LONGEST
from punct_training.corpus import CorpusError
from punct_training.packed import buffer_name, pack_layers
from punct_training.pretrained import make_network
from punct_training.quantize import quantize
from punct_training.tidy.speller_network import SpellerNetwork

PORTABLE = "portable"
_COMPANIONS = (weights.CONFIG, weights.TOKENIZER, weights.SPELLINGS, usage.WORDS, usage.COUNTS)
# The mean change in a logit that is allowed, as a share of the logits' spread (at least one).
_ROUNDED_TOLERANCE, _EXACT_TOLERANCE = 0.1, 1e-3


@dataclass(frozen=True)
class _Signature:
    ranges: dict[str, int]
    """Each input's name, and how many values it can take."""
    outputs: list[str]
    longest: int
    batched: bool

    def example(self, length: int) -> dict[str, Tensor]:
        generator, rows = torch.Generator().manual_seed(length), 1 + self.batched
        shapes = [(rows, length), (rows, length - self.batched), (rows,)]
        return {
            name: torch.randint(count, shape, generator=generator)
            for (name, count), shape in zip(self.ranges.items(), shapes, strict=False)
        }

    def dynamic_shapes(self) -> tuple[dict[int, object] | None, ...]:
        rows, first, second = (
            torch.export.Dim(n, max=self.longest + 4) for n in ("rows", "tokens", "written")
        )
        if self.batched:
            return {0: rows, 1: first}, {0: rows, 1: second}
        first = torch.export.Dim("tokens", max=self.longest)
        return {1: first}, {1: first}, None


def export(source: Path, target: Path, portable: bool = False) -> dict[str, float]:
    """Gives each graph's mean difference from torch's outputs, as a share of their spread."""
    target.mkdir(parents=True, exist_ok=True)
    network, signature = _load(source)
    (target / weights.WEIGHTS).write_bytes(save(quantize(network)))
    for name in _COMPANIONS:
        if (source / name).exists():
            shutil.copyfile(source / name, target / name)
    stored = {name: torch.from_numpy(a) for name, a in weights.read_arrays(target).items()}
    packed, _ = _load(source)
    pack_layers(packed, stored)
    onnx.save(_without_weights(_trace(packed, signature), set(stored)), target / weights.GRAPH)
    session = open_graph(target, threads=1)
    errors = {weights.GRAPH: _check(session, network, signature, _ROUNDED_TOLERANCE)}
    if portable:
        (folder := target / PORTABLE).mkdir(exist_ok=True)
        plain, _ = _load(source)
        pack_layers(plain, plain.state_dict())
        onnx.save(_trace(plain, signature), folder / "model.onnx")
        session = open_session(folder / "model.onnx", threads=1)
        errors[f"{PORTABLE}/model.onnx"] = _check(session, network, signature, _EXACT_TOLERANCE)
        if find_spec("coremltools"):
            _write_core_ml(network, signature, folder / "model.mlpackage")
    return errors


def _load(folder: Path) -> tuple[nn.Module, _Signature]:
    if (folder / usage.WORDS).exists():
        letters = dict.fromkeys(("source", "written"), len(ALPHABET))
        return load_state(SpellerNetwork(), folder), _Signature(letters, ["logits"], LONGEST, True)
    network = load_network(folder, make_network)
    config = network.config
    ranges = {"ids": config.vocabulary, "hints": config.hints, "domain": len(config.domains) + 1}
    return network, _Signature(ranges, ["logits", "domains"], config.positions, False)


def _trace(network: nn.Module, signature: _Signature) -> onnx.ModelProto:
    program = torch.onnx.export(
        network,
        tuple(signature.example(9).values()),
        input_names=list(signature.ranges),
        output_names=signature.outputs,
        dynamic_shapes=signature.dynamic_shapes(),
        opset_version=20,
        optimize=False,  # it would fold weights into the graph; the runtime optimises on loading
        verbose=False,
    )
    assert program is not None
    graph = (model := program.model_proto).graph
    for node in graph.node:
        node.ClearField("metadata_props")  # stack traces, with the exporting machine's paths
    for field in ("value_info", "metadata_props"):
        graph.ClearField(field)
    return model


def _without_weights(model: onnx.ModelProto, stored: set[str]) -> onnx.ModelProto:
    """Leaves a placeholder for each stored array, under its name in the weights file."""
    graph = model.graph
    names = {buffer_name(name): name for name in stored}
    for tensor in graph.initializer:
        if tensor.name in names:
            tensor.name = names[tensor.name]
            onnx.external_data_helper.set_external_data(tensor, weights.WEIGHTS)
            tensor.ClearField("raw_data")
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
    return model


@torch.no_grad()
def _check(
    session: InferenceSession, network: nn.Module, signature: _Signature, tolerance: float
) -> float:
    errors = []
    for length in (4, 12, signature.longest):
        inputs = signature.example(length)
        wanted = network(*inputs.values())
        wanted = wanted[0] if isinstance(wanted, tuple) else wanted
        (given,) = session.run(["logits"], {name: t.numpy() for name, t in inputs.items()})
        errors.append(
            ((torch.from_numpy(given) - wanted).abs().mean() / wanted.std().clamp(1)).item()
        )
    if not (error := max(errors)) < tolerance:
        raise CorpusError(f"the ONNX graph's outputs differ from torch's by {error:.1%}")
    return error


def _write_core_ml(network: nn.Module, signature: _Signature, path: Path) -> None:
    import coremltools

    example = signature.example(9)
    lengths = coremltools.RangeDim(1, signature.longest)
    inputs = [
        coremltools.TensorType(name, (len(t), lengths) if t.ndim > 1 else t.shape, dtype=int)
        for name, t in example.items()
    ]
    outputs = [coremltools.TensorType(name) for name in signature.outputs]
    traced = torch.jit.trace(network, tuple(example.values()))
    coremltools.convert(traced, inputs=inputs, outputs=outputs, skip_model_load=True).save(path)
