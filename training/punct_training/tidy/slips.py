"""Finds a wrong word that a speaker might say in a right one's place."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from punct_core.tidy.guards import Kind, kind_of
from punct_core.tidy.tagger import Spoken
from punct_training.corpus import Corpus

_EDGE = -1  # in a frame, stands for a mark
_TRIES = 12


class Slips:
    """`alike` gives, for many words, others of a near meaning."""

    def __init__(self, corpus: Corpus, alike: Mapping[str, Sequence[str]]) -> None:
        self._keys, self._alike = corpus.keys, alike
        self._ids = {key: index for index, key in enumerate(corpus.keys)}
        self._is_name = corpus.is_name
        words, marked = corpus.words.astype(np.int64), corpus.labels[:, 0] > 0
        before = np.where(marked[:-2], _EDGE, words[:-2])
        frames = self._frame(before, np.where(marked[1:-1], _EDGE, words[2:]))
        order = frames.argsort()
        self._frames, self._framed = frames[order], corpus.words[1:-1][order]
        self.kinds = np.array([self.kind(key) for key in corpus.keys], np.int8)[corpus.words]
        self._of_kind = {kind: corpus.words[self.kinds == kind] for kind in Kind if kind}

    def kind(self, key: str) -> Kind:
        return kind_of(key, self._is_name(key))

    def near(self, random: Random, word: Spoken) -> Spoken | None:
        """A word of a near meaning: "blue" for "red"."""
        others = [k for k in self._alike.get(word.key, ()) if self.kind(k) == self.kind(word.key)]
        return word._replace(key=random.choice(others)) if others else None

    def draw(self, random: Random, words: Sequence[Spoken], at: int) -> Spoken | None:
        """One of a near meaning, one that stands between the same words elsewhere, or any."""
        word, kind = words[at], self.kind(words[at].key)
        if random.random() < 0.45 and (near := self.near(random, word)):
            return near
        before = self._ids[words[at - 1].key] if at and not words[at - 1].mark else _EDGE
        after = self._ids[words[at + 1].key] if at + 1 < len(words) and not word.mark else _EDGE
        frame = self._frame(np.array(before), np.array(after))
        first, last = self._frames.searchsorted([frame, frame + 1])
        for pool in (self._framed[first:last], self._of_kind.get(kind, self._framed[:0])):
            for _ in range(min(_TRIES, len(pool))):
                key = self._keys[pool[random.randrange(len(pool))]]
                if key != word.key and self.kind(key) == kind:
                    return word._replace(key=key)
        return self.near(random, word)

    def _frame(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return before * (len(self._keys) + 1) + after
