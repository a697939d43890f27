"""Runs a network in int8 on the CPU, without torch."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession, OrtValue

from punct_core.onnx_session import session_options
from punct_core.runtime import Encoded, Floats
from punct_core.weights import GRAPH, Config, read_arrays

_NARROW = 384
_WINDOWS_FOR_A_CORE = 2


def open_graph(folder: Path, threads: int) -> InferenceSession:
    options = session_options(threads)
    # The graph holds no weights of its own; it shares the file that torch reads.
    arrays = read_arrays(folder)
    values = [OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
    options.add_external_initializers(list(arrays), values)
    return InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])


class CpuRuntime:
    def __init__(self, folder: Path, threads: int) -> None:
        # A narrow network's operations are too small to share, so each core takes a window.
        narrow = Config.read(folder).width <= _NARROW
        self._session = open_graph(folder, 1 if narrow else threads)
        self._pool = ThreadPoolExecutor(threads) if narrow and threads > 1 else None
        self.batch_size = _WINDOWS_FOR_A_CORE * threads if self._pool else 1

    def run(self, windows: Sequence[Encoded], domain: int) -> list[tuple[Floats, Floats]]:
        spread = self._pool.map if self._pool and len(windows) > 1 else map
        return list(spread(self._run_one, windows, repeat(domain)))

    def _run_one(self, window: Encoded, domain: int) -> tuple[Floats, Floats]:
        inputs = {"ids": window.ids, "hints": window.hints, "domain": domain}
        arrays = {name: np.array([value], np.int64) for name, value in inputs.items()}
        logits, domains = self._session.run(None, arrays)
        return logits[0], domains[0]
