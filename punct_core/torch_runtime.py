"""Runs the network in torch: in half precision on CUDA, or in full precision for reference."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from punct_core.network import Network, load_network
from punct_core.runtime import Encoded, Floats

_REPLAY_TOKENS = 64  # nearly every window of the rolling buffer is shorter
_PADDING = -1


class TorchRuntime:
    def __init__(self, folder: Path, device: str) -> None:
        self._device = torch.device(device)
        cuda = self._device.type == "cuda"
        self.batch_size = 128 if cuda else 8
        precision = torch.half if cuda else torch.float
        self._network = load_network(folder, Network).to(self._device, precision)
        self._lock = threading.Lock()
        self._replay = self._record() if cuda else None

    def run(self, windows: Sequence[Encoded], domain: int) -> list[tuple[Floats, Floats]]:
        length = max(len(window.ids) for window in windows)
        replay = self._replay if len(windows) == 1 and length <= _REPLAY_TOKENS else None
        packed = np.zeros((3, len(windows), _REPLAY_TOKENS if replay else length), np.int64)
        packed[0], packed[2] = _PADDING, domain
        for row, window in enumerate(windows):
            packed[:2, row, : len(window.ids)] = window
        with self._lock:
            if replay:
                graph, inputs, outputs = replay
                inputs.copy_(torch.from_numpy(packed))
                graph.replay()
            else:
                outputs = self._forward(torch.from_numpy(packed).to(self._device))
            logits, domains = (output.cpu().numpy() for output in outputs)
        return list(zip(logits, domains, strict=True))

    @torch.no_grad()
    def _forward(self, packed: Tensor) -> list[Tensor]:
        ids, hints, domain = packed
        outputs = self._network(ids.clamp(0), hints, domain[:, 0], ids != _PADDING)
        return [output.float() for output in outputs]

    def _record(self) -> tuple[torch.cuda.CUDAGraph, Tensor, list[Tensor]]:
        """One small window costs less to compute than to launch, so its kernels are replayed."""
        inputs = torch.zeros((3, 1, _REPLAY_TOKENS), dtype=torch.long, device=self._device)
        self._forward(inputs)  # libraries must set themselves up before a capture
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            outputs = self._forward(inputs)
        return graph, inputs, outputs
