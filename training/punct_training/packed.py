"""Stand-ins for a network's layers, which put integer operations into its traced graph."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from punct_core.weights import SCALE

_GATES = [0, 3, 1, 2]  # torch's order is input, forget, cell, output; ONNX puts output second


def pack_layers(network: nn.Module, stored: Mapping[str, Tensor]) -> None:
    """Replaces each layer that is stored as integers, and each LSTM.

    torch's own export of an LSTM would fix the length of its input.
    """
    kinds = {nn.Linear: _Linear, nn.Embedding: _Embedding, nn.LSTM: _Lstm}
    for name, layer in list(network.named_modules()):
        own = {n.removeprefix(f"{name}."): t for n, t in stored.items() if n.startswith(f"{name}.")}
        packed = any(key.endswith(SCALE) for key in own)
        if type(layer) in kinds and (packed or isinstance(layer, nn.LSTM)):
            network.set_submodule(name, kinds[type(layer)](own).eval())


def buffer_name(stored_name: str) -> str:
    """A buffer's own name can hold no dot."""
    return stored_name.replace(SCALE, "_scale")


class _Packed(nn.Module):
    weight: Tensor
    weight_scale: Tensor
    bias: Tensor

    def __init__(self, arrays: Mapping[str, Tensor]) -> None:
        super().__init__()
        for name, array in arrays.items():
            self.register_buffer(buffer_name(name), array)


class _Embedding(_Packed):
    def forward(self, ids: Tensor) -> Tensor:
        rows = nn.functional.embedding(ids, self.weight).float()
        return rows * self.weight_scale[ids].unsqueeze(-1)


class _Linear(_Packed):
    def forward(self, states: Tensor) -> Tensor:
        # The runtime rounds a whole input on one scale, and a few tokens dwarf the others.
        height = states.abs().amax(-1, keepdim=True)
        product = torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (states / height, self.weight.T, self.weight_scale),
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(self.weight_scale)),
            version=1,
        )
        return product * height + self.bias


class _Lstm(_Packed):
    """One layer, batch first. The runtime rearranges the weights once, as it loads them."""

    def _stack(self, kind: str, suffix: str = "") -> Tensor:
        names = [f"{kind}_l0{way}{suffix}" for way in ("", "_reverse")]
        arrays = [self.get_buffer(name) for name in names if hasattr(self, name)]
        gates = torch.stack(arrays).unflatten(1, (4, -1))
        return torch.stack([gates[:, gate] for gate in _GATES], 1).flatten(1, 2)

    def forward(self, states: Tensor) -> tuple[Tensor, None]:
        inward, recurrent = self._stack("weight_ih"), self._stack("weight_hh")
        biases = torch.cat([self._stack("bias_ih"), self._stack("bias_hh")], 1)
        ways, _, width = recurrent.shape
        inputs: list[Tensor | None] = [inward, recurrent, biases]
        if packed := inward.dtype == torch.int8:
            inputs = [inward.mT, recurrent.mT, biases, None, None, None, None]
            for scale in (self._stack(kind, "_scale") for kind in ("weight_ih", "weight_hh")):
                inputs += scale, torch.zeros_like(scale, dtype=torch.int8)
        output = torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeLSTM" if packed else "LSTM",
            (states.transpose(0, 1), *inputs),
            {"hidden_size": width, "direction": "bidirectional" if ways == 2 else "forward"},
            dtype=states.dtype,
            shape=(states.shape[1], ways, states.shape[0], width),
            version=1 if packed else None,
        )
        return output.permute(2, 0, 1, 3).flatten(2), None
