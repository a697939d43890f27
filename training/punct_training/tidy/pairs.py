"""Pairs of rough and clean text, and the deletions that lead from one to the other."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from punct_core.tidy.cues import is_cue
from punct_core.tidy.mendings import LONGEST_MENDING
from punct_core.tidy.tagger import Spoken
from punct_core.tokens import read_token
from punct_training.corpus import read_records

_MOST_ERRORS = 2  # a pair that deleting cannot bring this close is a rewrite, and teaches nothing


class Tagged(NamedTuple):
    words: list[Spoken]
    deleted: list[bool]

    @classmethod
    def of(cls, words: list[Spoken], deleted: bool = False) -> "Tagged":
        return cls(words, [deleted] * len(words))

    def then(self, *others: "Tagged") -> "Tagged":
        parts = (self, *others)
        return Tagged([w for p in parts for w in p.words], [d for p in parts for d in p.deleted])


def read_pairs(path: Path) -> list[tuple[str, str]]:
    return [(noisy, clean) for noisy, clean in read_records(path, ("noisy", "clean"))]


def spoken(text: str) -> list[Spoken]:
    return [Spoken.read(token) for token in map(read_token, text.split()) if token.key]


def tag(noisy: str, clean: str) -> Tagged | None:
    """The closest reading as a correction: never one that keeps the slip and drops its mending."""
    words = spoken(noisy)
    keys, wanted = [word.key for word in words], [word.key for word in spoken(clean)]
    best: tuple[float, set[int]] = (Levenshtein.distance(keys, wanted), set())
    for cost, result, spans in _readings(keys):
        if cost > best[0]:
            break
        if (errors := cost + Levenshtein.distance(result, wanted)) < best[0]:
            best = errors, {index for span in spans for index in span}
    if best[0] >= _MOST_ERRORS + 1 or (best[0] and not best[1]):
        return None
    return Tagged(words, [index in best[1] for index in range(len(words))])


def _readings(keys: list[str]) -> Iterator[tuple[float, list[str], list[range]]]:
    """Simplest first: a small cost, the words that remain, and the spans deleted."""
    count = len(keys)
    for start, stop in combinations(range(count), 2):
        yield 0, keys[:start] + keys[stop:], [range(start, stop)]
    phrases = [
        range(start, stop)
        for start, stop in combinations(range(1, count + 1), 2)
        if is_cue(keys[start:stop])
    ]
    for cue in phrases:
        for start, stop in combinations(range(cue.start), 2):
            before, between, after = keys[:start], keys[stop : cue.start], keys[cue.stop :]
            spans = [range(start, stop), cue]
            yield 0.5, before + between + after, spans
            if 0 < len(after) <= LONGEST_MENDING:  # "Warsaw was built, sorry, Krakow"
                yield 0.5, before + after + between, spans
