"""What the punctuator asks of whatever runs its network."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    """One window, token by token."""

    ids: list[int]
    hints: list[int]


class Runtime(Protocol):
    batch_size: int
    """How many wide windows are best run in one call."""

    def run(self, windows: Sequence[Encoded], domain: int) -> list[tuple[Floats, Floats]]:
        """For each window, its tokens' logits and its domain logits."""
        ...
