"""Draws fluent passages from the corpus, and makes a speaker stumble in some."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from punct_core.labels import Case, Mark
from punct_core.tidy.cues import FILLERS, FLUENT_DOUBLES
from punct_core.tidy.guards import is_number
from punct_core.tidy.tagger import Spoken
from punct_training.corpus import Corpus
from punct_training.tidy.pairs import Tagged, spoken

_CORRECTIONS = (
    "no|no|no, I mean|I mean|I mean|sorry|sorry|sorry, I mean|no, sorry|no, wait"
    "|wait, no|wait|or rather|rather|actually|no, actually|actually, no|I meant"
    "|sorry, I meant|no, make that|make that|scratch that|excuse me|oh no|oh, sorry|oops"
    "|uh|um|er|or, uh|uh, no|no, no|um, I mean|correction|well, actually|hang on"
    "|wait, I mean|or actually|actually, make that"
).split("|")
_HESITATIONS = ["um", "um", "uh", "uh", "er", "erm"]
# Words that look like a stumble in fluent text too, and so are drawn more often.
_DECOYS = frozenset({"no", "sorry", "mean", "rather", "actually", "wait", "oh", "instead"})
_FUNCTION_WORDS = 150  # the commonest


class Speaker:
    """`alike` gives, for many words, others that could be said in their place."""

    def __init__(self, corpus: Corpus, alike: Mapping[str, Sequence[str]]) -> None:
        self._corpus, self._alike = corpus, alike
        self._starts = np.flatnonzero(corpus.labels[:-1, 0] >= Mark.STOP) + 1
        counts = np.bincount(corpus.words, minlength=len(corpus.keys))
        self._common = {corpus.keys[index] for index in counts.argsort()[-_FUNCTION_WORDS:]}
        keys = np.array(corpus.keys, object)
        is_digits = np.array([key.isdigit() for key in corpus.keys])[corpus.words]
        self._numbers = keys[corpus.words[is_digits]]
        self._names = keys[corpus.words[corpus.labels[:, 1] == Case.CAPITAL]]
        is_decoy = np.array([key in _DECOYS for key in corpus.keys])[corpus.words]
        is_decoy[1:] |= is_digits[1:] & is_digits[:-1]
        self._decoys = np.flatnonzero(is_decoy)

    def passage(self, random: Random, longest: int) -> list[Spoken]:
        """Fluent words: from a sentence's start unless cut from the middle, like a window."""
        while True:
            if random.random() < 0.35 and len(self._decoys):
                decoy = self._decoys[random.randrange(len(self._decoys))]
                start = self._starts[max(0, self._starts.searchsorted(decoy - 1) - 1)]
                start = max(start, decoy - random.randint(2, longest))
            else:
                start = self._starts[random.randrange(len(self._starts))]
                start += random.randrange(9) * (random.random() < 0.2)
            words = self._read(start, longest)
            ends = [n + 1 for n, word in enumerate(words) if word.mark >= Mark.STOP and n > 1]
            if ends and random.random() < 0.7:
                words = words[: ends[-1]]
            if len(words) > 1 and _is_fluent(words):
                return words

    def _read(self, start: int, count: int) -> list[Spoken]:
        corpus, part = self._corpus, slice(start, start + count)
        rows = zip(corpus.words[part].tolist(), corpus.labels[part, :2].tolist(), strict=True)
        return [Spoken(corpus.keys[word], mark, case != Case.LOWER) for word, (mark, case) in rows]

    def stumble(self, random: Random, words: list[Spoken]) -> Tagged:
        if len(words) > 7 and random.random() < 0.35:
            half = len(words) // 2
            return self.stumble(random, words[:half]).then(self.stumble(random, words[half:]))
        kinds = (self._hesitate, self._repeat, self._restart, self._correct, self._correct_late)
        return random.choices(kinds, (1, 3, 2, 7, 0.7))[0](random, words)

    def _hesitate(self, random: Random, words: list[Spoken]) -> Tagged:
        at = random.randrange(len(words))
        return _insert(random, words, at, [], random.choice(_HESITATIONS))

    def _repeat(self, random: Random, words: list[Spoken]) -> Tagged:
        weights = [4 if word.key in self._common else 1 for word in words]
        (at,) = random.choices(range(len(words)), weights)
        said = words[at : at + random.choice((1, 1, 1, 2, 2, 3, 4))]
        if len(said) == 1 and (said[0].key in FLUENT_DOUBLES or is_number(said[0].key)):
            return Tagged.of(words)
        if len(said[-1].key) > 5 and random.random() < 0.2:  # broken off
            said[-1] = said[-1]._replace(key=said[-1].key[: random.randint(2, 4)])
        elif random.random() < 0.15:
            said = said * 2
        return _insert(random, words, at, said, _sometimes(random, 0.2, _HESITATIONS))

    def _restart(self, random: Random, words: list[Spoken]) -> Tagged:
        """A sentence is begun in one way, and then in another."""
        openings = [0] + [n + 1 for n, word in enumerate(words[:-2]) if word.mark >= Mark.STOP]
        at = random.choice(openings)
        for _ in range(200):
            said = self._read(self._starts[random.randrange(len(self._starts))], 5)
            if said[0].key == words[at].key:
                break
        said = said[: random.randint(2, 5)]
        if any(word.mark for word in said):
            return self._repeat(random, words)
        broken_off = said[0].key == words[at].key and said[-1].key in self._common
        cue = _sometimes(random, 0.4 if broken_off else 1, _CORRECTIONS)
        return _insert(random, words, at, said, cue)

    def _correct(self, random: Random, words: list[Spoken]) -> Tagged:
        if not (slip := self._slip(random, words)):
            return self._repeat(random, words)
        at, wrong = slip
        start = max(0, at - random.choice((0, 0, 0, 1, 1, 1, 2, 3)))
        after = words[at + 1 : at + 1 + random.choice((0, 0, 0, 0, 1, 1, 2))]
        said = [*words[start:at], wrong, *after]
        if any(word.mark >= Mark.STOP for word in (words[start : at + 1] + after)[:-1]):
            start, said = at, [wrong]
        return _insert(random, words, start, said, random.choice(_CORRECTIONS))

    def _correct_late(self, random: Random, words: list[Spoken]) -> Tagged:
        """The right word comes after the sentence's end."""
        end = next((n for n, word in enumerate(words) if word.mark >= Mark.STOP), None)
        slip = self._slip(random, words[:end]) if end else None
        if not (end and slip and (words[slip[0]].capital or is_number(slip[1].key))):
            return self._correct(random, words)
        at, wrong = slip
        rest = [*words[at + 1 : end], words[end]._replace(mark=Mark.COMMA)]
        return Tagged.of(words[:at]).then(
            Tagged.of([wrong], True),
            Tagged.of(rest),
            Tagged.of(spoken(random.choice(_CORRECTIONS[:14]) + ","), True),
            Tagged.of([words[at]._replace(mark=words[end].mark), *words[end + 1 :]]),
        )

    def _slip(self, random: Random, words: list[Spoken]) -> tuple[int, Spoken] | None:
        """A word's place, and a wrong word for it. Names and numbers are the likeliest."""
        weights = [
            8 * is_number(word.key)
            or (0.1 if word.key in self._common else 5 if word.capital and n else 1)
            for n, word in enumerate(words)
        ]
        (at,) = random.choices(range(len(words)), weights)
        word = words[at]
        others: Sequence[str] | np.ndarray = self._alike.get(word.key, ())
        if word.key.isdigit() and random.random() < 0.5:
            others = self._numbers
        elif word.capital and at and (not len(others) or random.random() < 0.3):
            others = self._names
        if not len(others) or (key := others[random.randrange(len(others))]) == word.key:
            return None
        return at, word._replace(key=key)


def _insert(random: Random, words: list[Spoken], at: int, said: list[Spoken], cue: str) -> Tagged:
    """Puts a stumble before a word, marked as a person or a punctuator might mark it."""
    before, after = words[:at], words[at:]
    mark = random.choices(tuple(Mark), (3, 6, 1.5 * bool(cue), 0.1 * bool(cue)))[0]
    stumble = [word._replace(mark=Mark.NONE) for word in said]
    if stumble:
        stumble[-1] = stumble[-1]._replace(mark=mark)
    elif before and not before[-1].mark and mark:
        before[-1] = before[-1]._replace(mark=Mark.COMMA)
    cued = spoken(cue + "," * (random.random() < 0.6) if mark else cue.replace(",", ""))
    opening = not before or before[-1].mark >= Mark.STOP
    if cued and (mark >= Mark.STOP if stumble else opening):
        cued[0] = cued[0]._replace(capital=True)
    if opening and after[0].key[:2] not in ("i", "i'") and random.random() < 0.8:
        after[0] = after[0]._replace(capital=False)
    return Tagged.of(before).then(Tagged.of(stumble + cued, True), Tagged.of(after))


def _sometimes(random: Random, chance: float, phrases: list[str]) -> str:
    return random.choice(phrases) if random.random() < chance else ""


def _is_fluent(words: list[Spoken]) -> bool:
    """Transcripts in the corpus have stumbles of their own, which must not be taught as right."""
    keys = [word.key for word in words]
    return FILLERS.isdisjoint(keys) and not any(
        keys[n : n + size] == keys[n + size : n + 2 * size]
        and not (size == 1 and (keys[n] in FLUENT_DOUBLES or is_number(keys[n])))
        and words[n + size - 1].mark < Mark.STOP
        for n in range(len(keys))
        for size in (1, 2, 3)
    )
