"""The keep-or-delete network: how likely each word is to be a slip of speech."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from punct_core.cpu_runtime import CpuRuntime
from punct_core.labels import UNKNOWN, Case, Mark
from punct_core.runtime import Encoded
from punct_core.scorer import log_softmax
from punct_core.tokens import Token
from punct_core.vocabulary import Vocabulary
from punct_core.weights import TOKENIZER
from punct_core.windows import overlapping

KEEP, DELETE = 0, 1
_ECHOES = 6  # kinds
HINTS = 1 + 2 * len(Mark) * _ECHOES
_NEAR_ECHO, _FAR_ECHO = 3, 12  # words
WINDOW = 42  # words, which fit the network however long they are
_MARGIN = 12


class Spoken(NamedTuple):
    """All that the network is told of a word."""

    key: str
    mark: int = Mark.NONE
    capital: bool = False

    @classmethod
    def read(cls, token: Token) -> "Spoken":
        return cls(token.key, token.mark, token.case != Case.LOWER)


def encode(words: Sequence[Spoken], vocabulary: Vocabulary) -> tuple[Encoded, list[int]]:
    """The window, and the place of each word's last token."""
    window, ends = Encoded([vocabulary.start_id], [UNKNOWN]), []
    keys = [word.key for word in words]
    for index, word in enumerate(words):
        pieces = vocabulary.encode(word.key)
        window.ids.extend(pieces)
        hint = 1 + word.mark + len(Mark) * (word.capital + 2 * _echo(keys, index))
        window.hints.extend([hint] * len(pieces))
        ends.append(len(window.ids) - 1)
    return window, ends


def _echo(keys: list[str], index: int) -> int:
    """How a word comes again: never, at once, or near or far, alone or with a neighbour.

    A stumble is mostly a rough copy of what follows, which a small network is slow to notice.
    """
    later = range(index + 1, min(len(keys), index + 1 + _FAR_ECHO))
    again = next((place for place in later if keys[place] == keys[index]), index)
    if again - index < 2:
        return again - index
    paired = keys[again + 1 : again + 2] == [keys[index + 1]]
    paired |= index > 0 and keys[again - 1] == keys[index - 1]
    return 2 + 2 * (again - index > _NEAR_ECHO) + paired


class Tagger:
    def __init__(self, folder: Path, threads: int) -> None:
        self._runtime = CpuRuntime(folder, threads)
        self._vocabulary = Vocabulary(Tokenizer.from_file(str(folder / TOKENIZER)))

    def chances(self, lines: Sequence[Sequence[Spoken]]) -> list[list[float]]:
        """For each word of each line, the probability that it should go."""
        jobs = [
            (number, kept, *encode(window, self._vocabulary))
            for number, words in enumerate(lines)
            for window, kept in overlapping(words, lambda _: 1, WINDOW + 1, _MARGIN)
        ]
        results = self._runtime.run([window for _, _, window, _ in jobs], UNKNOWN)
        chances: list[list[float]] = [[] for _ in lines]
        for (number, kept, _, ends), (logits, _) in zip(jobs, results, strict=True):
            chances[number] += np.exp(log_softmax(logits[ends[kept]]))[:, DELETE].tolist()
        return chances
