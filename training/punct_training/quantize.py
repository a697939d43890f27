"""Rounds a trained network's large matrices to six bits."""

import numpy as np
import torch
from torch import Tensor, nn

from punct_core.weights import LEVELS, SCALE, Arrays, pack

_MIN_PACKED_SIZE = 90_000
_CLIPS = (1.0, 0.95, 0.9, 0.85, 0.8, 0.75)


def quantize(network: nn.Module) -> Arrays:
    arrays: Arrays = {}
    for name, tensor in network.state_dict().items():
        recurrent = "_ih_" in name or "_hh_" in name  # the runtime takes these only as a set
        if tensor.ndim == 2 and (tensor.numel() >= _MIN_PACKED_SIZE or recurrent):
            scale = _row_scales(tensor)
            arrays[name] = pack(_round(tensor, scale).cpu().numpy().astype(np.int8))
            arrays[name + SCALE] = scale[:, 0].cpu().numpy()
        else:
            arrays[name] = tensor.cpu().numpy()
    return arrays


def _round(matrix: Tensor, scale: Tensor) -> Tensor:
    return (matrix / scale).round().clamp(-LEVELS, LEVELS)


def _row_scales(matrix: Tensor) -> Tensor:
    """Clipping a row's extremes buys finer steps for the rest; each row takes its best trade."""
    widest = matrix.abs().amax(1, keepdim=True).clamp(1e-8) / LEVELS
    scales = [widest * clip for clip in _CLIPS]
    errors = [(_round(matrix, s) * s - matrix).square().sum(1, keepdim=True) for s in scales]
    return torch.hstack(scales).gather(1, torch.hstack(errors).argmin(1, keepdim=True))
