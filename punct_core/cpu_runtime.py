"""Runs the network in int8 on the CPU, without torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession, OrtValue

from punct_core.onnx_session import session_options
from punct_core.runtime import Encoded, Floats
from punct_core.weights import GRAPH, read_arrays


class CpuRuntime:
    batch_size = 1

    def __init__(self, folder: Path, threads: int) -> None:
        options = session_options(threads)
        # The graph holds no weights of its own; it shares the file that torch reads.
        arrays = read_arrays(folder)
        values = [OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
        options.add_external_initializers(list(arrays), values)
        self._session = InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])

    def run(self, windows: Sequence[Encoded], domain: int) -> list[tuple[Floats, Floats]]:
        return [self._run_one(window, domain) for window in windows]

    def _run_one(self, window: Encoded, domain: int) -> tuple[Floats, Floats]:
        inputs = {"ids": window.ids, "hints": window.hints, "domain": domain}
        arrays = {name: np.array([value], np.int64) for name, value in inputs.items()}
        logits, domains = self._session.run(None, arrays)
        return logits[0], domains[0]
