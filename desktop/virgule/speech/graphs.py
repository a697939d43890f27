"""Writes a Whisper checkpoint as two int8 ONNX graphs, for `cpu_engine`.

encoder.onnx: mel (1 × bands × frames) → audio_keys_N, audio_values_N for each decoder layer.
decoder.onnx: embedded tokens, those keys and values, and the keys_N and values_N of earlier
tokens → logits, the alignment heads' attention, and the longer keys and values.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from virgule.speech.checkpoint import Checkpoint

HEAD_WIDTH = 64  # the same in every Whisper
_ORT = "com.microsoft"


class _Graph:
    def __init__(self, checkpoint: Checkpoint, side: str) -> None:
        self.checkpoint, self.side = checkpoint, side
        self.width = checkpoint.shape(f"{side}/layer_norm/gamma")[0]
        self.heads = self.width // HEAD_WIDTH
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[str] = []
        self._outputs: list[str] = []

    def layers(self, side: str) -> list[str]:
        names = (f"{side}/layer_{index}" for index in range(64))
        return [name for name in names if f"{name}/ffn/linear_0/weight" in self.checkpoint]

    def input(self, name: str) -> str:
        self._inputs.append(name)
        return name

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(name)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Inputs are names of earlier values, or constants."""
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        outputs = [f"{kind}_{len(self._nodes)}_{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def norm(self, states: str, name: str) -> str:
        gamma, beta = (self.checkpoint.floats(f"{name}/layer_norm/{p}") for p in ("gamma", "beta"))
        return self.op("LayerNormalization", states, gamma, beta)

    def linear(self, states: str, name: str, parts: int = 1, uneven: bool = False) -> list[str]:
        """An int8 layer, cut into equal `parts`.

        The runtime rounds all rows of an input on one scale. Where they are `uneven`, a few huge
        rows would leave the others no precision, so each is first brought to the same height.
        """
        weight = self.checkpoint.floats(f"{name}/weight")
        has_bias = f"{name}/bias" in self.checkpoint
        bias = self.checkpoint.floats(f"{name}/bias") if has_bias else np.zeros_like(weight[:, 0])
        pieces = zip(np.split(weight, parts), np.split(bias, parts), strict=True)
        if not uneven:
            return [self._product(states, *self._round(w), b) for w, b in pieces]
        height = self.op("ReduceMax", self.op("Abs", states), [-1])
        level = self.op("Div", states, height)
        return [
            self.op("Add", self.op("Mul", self._product(level, *self._round(w)), height), b)
            for w, b in pieces
        ]

    def _product(self, *inputs: Any) -> str:
        return self.op("DynamicQuantizeMatMul", *inputs, domain=_ORT)

    def _round(self, weight: NDArray[np.float32]) -> tuple[NDArray[Any], ...]:
        """Values, scales and zero points.

        Signed weights are quicker, but AVX2 overflows on them past seven bits. The decoder waits
        for memory rather than arithmetic, so it takes all eight, unsigned.
        """
        levels, zero, kind = (63, 0, np.int8) if self.side == "encoder" else (127, 128, np.uint8)
        scale = np.maximum(np.abs(weight).max(1), 1e-8) / levels
        values = (np.rint(weight.T / scale) + zero).astype(kind)
        return values, scale, np.full(len(scale), zero, kind)

    def add_linear(self, states: str, inner: str, name: str, uneven: bool = False) -> str:
        return self.op("Add", states, *self.linear(inner, name, uneven=uneven))

    def feed_forward(self, states: str, layer: str) -> str:
        wide = self.linear(self.norm(states, f"{layer}/ffn"), f"{layer}/ffn/linear_0")
        return self.add_linear(states, self.op("Gelu", *wide), f"{layer}/ffn/linear_1", True)

    def self_projections(self, states: str, layer: str) -> list[str]:
        name = f"{layer}/self_attention"
        return self.linear(self.norm(states, name), f"{name}/linear_0", parts=3)

    def by_head(self, states: str, keys: bool = False) -> str:
        """Heads × rows × HEAD_WIDTH; keys come transposed, ready to multiply."""
        split = self.op("Reshape", states, [-1, self.heads, HEAD_WIDTH])
        return self.op("Transpose", split, perm=[1, 2, 0] if keys else [1, 0, 2])

    def attend(self, query: str, keys: str, values: str, mask: str = "") -> tuple[str, str]:
        # Scaled any later, it would be fused into the product, which then loses its fast path.
        scaled = self.op("Mul", query, np.float32(HEAD_WIDTH**-0.5))
        scores = self.op("MatMul", self.by_head(scaled), keys)
        attention = self.op("Softmax", self.op("Add", scores, mask) if mask else scores)
        mixed = self.op("Transpose", self.op("MatMul", attention, values), perm=[1, 0, 2])
        return self.op("Reshape", mixed, [-1, self.width]), attention

    def save(self, folder: Path) -> None:
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
            for names in (self._inputs, self._outputs)
        )
        graph = helper.make_graph(self._nodes, self.side, inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_ORT, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        path = folder / f"{self.side}.onnx"
        onnx.save(model, path, save_as_external_data=True, location=f"{self.side}.data")


def write_graphs(model: Path, target: Path) -> None:
    checkpoint = Checkpoint(model)
    alignment_heads = json.loads((model / "config.json").read_bytes())["alignment_heads"]
    _encoder(_Graph(checkpoint, "encoder")).save(target)
    _decoder(_Graph(checkpoint, "decoder"), alignment_heads).save(target)


def _encoder(g: _Graph) -> _Graph:
    states = g.input("mel")
    for stride in (1, 2):
        kernel, bias = (
            g.checkpoint.floats(f"encoder/conv{stride}/{p}") for p in ("weight", "bias")
        )
        states = g.op("Gelu", g.op("Conv", states, kernel, bias, pads=[1, 1], strides=[stride]))
    positions = g.checkpoint.floats("encoder/position_encodings/encodings")
    positions_used = g.op("Slice", positions, [0], g.op("Shape", states, start=2))
    states = g.op("Add", g.op("Transpose", states, perm=[0, 2, 1]), positions_used)
    for layer in g.layers("encoder"):
        projections = g.self_projections(states, layer)
        mixed = g.op("MultiHeadAttention", *projections, num_heads=g.heads, domain=_ORT)
        states = g.add_linear(states, mixed, f"{layer}/self_attention/linear_1")
        states = g.feed_forward(states, layer)
    states = g.norm(states, "encoder")
    for index, layer in enumerate(g.layers("decoder")):
        keys, values = g.linear(states, f"{layer}/attention/linear_1", parts=2)
        g.output(f"audio_keys_{index}", g.by_head(keys, keys=True))
        g.output(f"audio_values_{index}", g.by_head(values))
    return g


def _decoder(g: _Graph, alignment_heads: list[list[int]]) -> _Graph:
    states, mask = g.input("embedded"), g.input("mask")
    alignment = []
    for index, layer in enumerate(g.layers("decoder")):
        query, keys, values = g.self_projections(states, layer)
        keys = g.op("Concat", g.input(f"keys_{index}"), g.by_head(keys, keys=True), axis=2)
        values = g.op("Concat", g.input(f"values_{index}"), g.by_head(values), axis=1)
        g.output(f"next_keys_{index}", keys)
        g.output(f"next_values_{index}", values)
        mixed, _ = g.attend(query, keys, values, mask)
        states = g.add_linear(states, mixed, f"{layer}/self_attention/linear_1")
        name = f"{layer}/attention"
        (query,) = g.linear(g.norm(states, name), f"{name}/linear_0")
        audio = g.input(f"audio_keys_{index}"), g.input(f"audio_values_{index}")
        mixed, attention = g.attend(query, *audio)
        states = g.feed_forward(g.add_linear(states, mixed, f"{name}/linear_2"), layer)
        if heads := [head for place, head in alignment_heads if place == index]:
            alignment.append(g.op("Gather", attention, heads))
    g.output("logits", *g.linear(g.norm(states, "decoder"), "decoder/projection"))
    g.output("attention", g.op("Concat", *alignment, axis=0))
    return g
