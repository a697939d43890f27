"""A punctuator's folder: its files, and the six-bit packing that keeps the weights small."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from punct_core.labels import OUTPUTS, Mark

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "weights.safetensors"
SPELLINGS = "spellings.json"
GRAPH = "graph.onnx"

SCALE = ".scale"  # a packed matrix NAME has one scale per row in NAME.scale
LEVELS = 31  # packed values lie in -31..31

TRANSFORMER = "transformer"

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Config:
    vocabulary: int
    width: int
    layers: int
    heads: int
    inner_width: int
    norm_epsilon: float
    domains: tuple[str, ...]
    positions: int = 256
    hints: int = len(Mark) + 1
    outputs: int = OUTPUTS
    architecture: str = TRANSFORMER
    """Or "lstm" or "rnn", whose `inner_width` is that of each direction's state."""

    @classmethod
    def read(cls, folder: Path) -> "Config":
        fields = json.loads((folder / CONFIG).read_text(encoding="utf-8"))
        return cls(**fields | {"domains": tuple(fields["domains"])})

    def write(self, folder: Path) -> None:
        (folder / CONFIG).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")


def pack(values: NDArray[np.int8]) -> NDArray[np.uint8]:
    """Stores each row's first three quarters in the bytes' high bits, and the last in the low."""
    *high, low = np.split(values.view(np.uint8) & 63, 4, axis=1)
    return np.hstack([part << 2 | low >> 2 * index & 3 for index, part in enumerate(high)])


def unpack(packed: NDArray[np.uint8]) -> NDArray[np.int8]:
    first, second, third = np.split(packed & 3, 3, axis=1)
    low = first * 4 + second * 16 + third * 64
    return np.hstack([packed, low]).view(np.int8) >> 2


def read_arrays(folder: Path) -> Arrays:
    """The weights as stored, with packed matrices as int8 beside their scales."""
    arrays = load_file(folder / WEIGHTS)
    return {name: unpack(a) if name + SCALE in arrays else a for name, a in arrays.items()}


def read_floats(folder: Path) -> Arrays:
    arrays = read_arrays(folder)
    return {
        name: array * arrays[name + SCALE][:, None] if name + SCALE in arrays else array
        for name, array in arrays.items()
        if not name.endswith(SCALE)
    }
