"""Asks the network about windows of words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from punct_core.devices import Fallback
from punct_core.labels import HEADS, UNKNOWN, Mark, hint_id
from punct_core.runtime import Encoded, Floats, Runtime
from punct_core.vocabulary import Vocabulary
from punct_core.weights import TOKENIZER, Config
from punct_core.windows import overlapping
from punct_core.words import Word

Scores = list[float]
"""A word's log-probabilities, laid out as in `labels`. On so few numbers, numpy is the slower."""

AUTO_STYLE = "auto"
_MARGIN = 10  # words at each end of a wide window that are only context


class Window(NamedTuple):
    words: Sequence[Word]
    mark_before: Mark | None = None


class Scorer:
    def __init__(self, folder: Path, runtime: Fallback[Runtime], style: str = AUTO_STYLE) -> None:
        self.runtime = runtime
        self.config = Config.read(folder)
        self._vocabulary = Vocabulary(Tokenizer.from_file(str(folder / TOKENIZER)))
        styles = (AUTO_STYLE, *self.config.domains)
        if style not in styles:
            raise ValueError(f"unknown style {style!r}; choose one of {', '.join(styles)}")
        self._domain = styles.index(style)

    def score(self, windows: Sequence[Window]) -> list[list[Scores]]:
        """For each window, the scores of its words."""
        encoded, ends = zip(*map(self._encode, windows), strict=True)
        results = self.runtime.call(lambda runtime: runtime.run(encoded, self._domain))
        return [
            _log_chances(logits[end]).tolist()
            for (logits, _), end in zip(results, ends, strict=True)
        ]

    def guess_style(self, window: Window) -> str:
        encoded, _ = self._encode(window)
        ((_, logits),) = self.runtime.call(lambda runtime: runtime.run([encoded], UNKNOWN))
        return self.config.domains[logits.argmax()]

    def score_stream(self, words: Iterable[Word]) -> Iterator[tuple[Sequence[Word], list[Scores]]]:
        """Runs of words with their scores, from the widest windows that the network takes."""
        windows = (
            (Window(held, None if kept.start else Mark.STOP), kept)
            for held, kept in overlapping(words, self._size, self.config.positions, _MARGIN)
        )
        while batch := list(islice(windows, self.runtime.current.batch_size)):
            scores = self.score([window for window, _ in batch])
            for (window, kept), rows in zip(batch, scores, strict=True):
                yield window.words[kept], rows[kept]

    def _size(self, word: Word) -> int:
        return len(self._vocabulary.encode(word.token.key)) or 1

    def _encode(self, window: Window) -> tuple[Encoded, list[int]]:
        pieces = [self._vocabulary.encode(word.token.key) for word in window.words]
        ids = [self._vocabulary.start_id, *(piece for word in pieces for piece in word)]
        ends = list(accumulate(map(len, pieces)))
        hints = [hint_id(window.mark_before)] + [UNKNOWN] * (len(ids) - 1)
        for word, end in zip(window.words, ends, strict=True):
            if (hint := word.hint) is not None:
                hints[end] = hint_id(hint)  # a lone mark has no token, and hints at the word before
        return Encoded(ids, hints), ends


def _log_chances(logits: Floats) -> Floats:
    return np.hstack([log_softmax(logits[:, head]) for head in HEADS])


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
