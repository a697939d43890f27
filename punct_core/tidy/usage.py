"""Which words are standard English, and which go together."""

from collections.abc import Iterable
from functools import lru_cache
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from punct_core.tidy.guards import is_number

WORDS, COUNTS = "words.txt", "counts.safetensors"
EDGE, NUMBER = "<edge>", "<number>"  # stand for a mark or a line's end, and for any number
PAIRED_WORDS = 1 << 13  # only the commonest have their pairs counted
RAREST_PAIR = 10
STEPS = 12  # a count is stored as this many times its logarithm, in one byte
_SMOOTHING = 2.0
_PLAIN_WORDS = 200


def pair_codes(
    first: NDArray[np.int64] | int, second: NDArray[np.int64] | int
) -> NDArray[np.int64]:
    return np.add(np.multiply(first, PAIRED_WORDS), second)


class Usage:
    def __init__(self, folder: Path) -> None:
        # Commonest first. A name has a capital, and a place's is all in capitals.
        words = (folder / WORDS).read_text(encoding="utf-8").split()
        self._ranks = {word.lower(): rank for rank, word in enumerate(words)}
        self._names = {word.lower() for word in words if word[0].isupper()}
        self._places = {word.lower() for word in words if word.isupper() and len(word) > 1}
        arrays = load_file(folder / COUNTS)
        self._counts, self._pair_counts = (np.exp(arrays[n] / STEPS) for n in ("words", "pairs"))
        self._total = self._counts.sum()
        self._codes = pair_codes(np.repeat(np.arange(PAIRED_WORDS), arrays["runs"]), arrays["next"])
        self._affinity = lru_cache(maxsize=1 << 16)(self._affinity_of)

    def __contains__(self, word: str) -> bool:
        return word in self._ranks

    def is_common(self, word: str) -> bool:
        return self._ranks.get(word, PAIRED_WORDS) < PAIRED_WORDS

    def commonest(self, words: Iterable[str]) -> str | None:
        """Of those that are common, and no names."""
        plain = (word for word in words if self.is_common(word) and not self.is_name(word))
        return min(plain, key=self._ranks.__getitem__, default=None)

    def fit(self, before: str, after: str, reading: str) -> tuple[float, float]:
        """How much likelier than chance a reading is after one word and before another, as logs."""
        words = reading.lower().split() or [EDGE]
        return self._affinity(before, words[0]), self._affinity(words[-1], after)

    def often_precedes_mark(self, word: str) -> bool:
        return self._affinity(word, EDGE) >= 0

    def is_name(self, word: str) -> bool:
        return word in self._names

    def is_place(self, word: str) -> bool:
        return word in self._places

    def is_small(self, word: str) -> bool:
        """True only of the commonest words, apart from "I"."""
        return self._ranks.get(word, _PLAIN_WORDS) < _PLAIN_WORDS and word.split("'")[0] != "i"

    def _affinity_of(self, *pair: str) -> float:
        first, second = (self._ranks.get(NUMBER if is_number(w) else w, PAIRED_WORDS) for w in pair)
        if max(first, second) >= PAIRED_WORDS:
            return 0.0
        expected = self._counts[first] * self._counts[second] / self._total
        code = pair_codes(first, second)
        place = self._codes.searchsorted(code)
        listed = place < len(self._codes) and self._codes[place] == code
        seen = self._pair_counts[place] if listed else min(expected, RAREST_PAIR / 3)
        return log((seen + _SMOOTHING) / (expected + _SMOOTHING))
