"""Beam search over the character-level network, which says what a rough word may stand for."""

from collections.abc import Callable, Mapping
from math import exp
from pathlib import Path

import numpy as np

from punct_core.cpu_runtime import open_graph
from punct_core.scorer import log_softmax

Readings = Callable[[str], Mapping[str, float]]
"""Gives a word's likely readings, itself perhaps among them, each with its probability."""

ALPHABET = "$ 'abcdefghijklmnopqrstuvwxyz0123456789"
EDGE = 0  # begins and ends a reading
LONGEST = 20  # characters
_BEAM = 5
_UNLIKELY = -5.0  # a log-probability at which a beam is dropped


def to_ids(text: str) -> list[int]:
    return [*map(ALPHABET.index, text), EDGE]


def to_source(text: str) -> list[int]:
    """Padded to one of a few lengths, so that training needs few batches and no masks."""
    return to_ids(text) + [EDGE] * (-(len(text) + 1) % 4)


class Speller:
    def __init__(self, folder: Path) -> None:
        self._session = open_graph(folder, threads=1)

    def __call__(self, word: str) -> dict[str, float]:
        source = np.array([to_source(word)])
        beams, scores = np.array([[EDGE]]), np.zeros(1, np.float32)
        finished: dict[str, float] = {}
        while len(beams) and beams.shape[1] <= LONGEST:
            inputs = {"source": source.repeat(len(beams), 0), "written": beams}
            (logits,) = self._session.run(None, inputs)
            totals = (scores[:, None] + log_softmax(logits[:, -1])).ravel()
            best = totals.argsort()[-_BEAM:]
            best = best[totals[best] > _UNLIKELY]
            parents, letters = np.divmod(best, len(ALPHABET))
            ended = letters == EDGE
            for parent, total in zip(parents[ended], totals[best[ended]], strict=True):
                finished["".join(ALPHABET[n] for n in beams[parent, 1:])] = exp(total)
            beams = np.column_stack([beams[parents], letters])[~ended]
            scores = totals[best[~ended]]
        return finished
