"""Reads a word that is neither standard nor listed shorthand: a slip, or shorthand of its own."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby, product
from math import exp
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from punct_core.tidy.glossary import Entry
from punct_core.tidy.guards import is_number
from punct_core.tidy.rough_words import RoughWord
from punct_core.tidy.speller import LONGEST, Readings
from punct_core.tidy.usage import Usage

Fit = Callable[[str], tuple[float, float]]
"""`Usage.fit`, between a word's own neighbours."""

_DIGIT_FOR_A_SOUND = re.compile(r"[24][a-z]{4,}|[a-z]{2,}[148][a-z]*")
_DRAWN_OUT = re.compile(r"([a-z])\1\1")
_LONGEST_NOISE = 3  # letters: "grr", "shh"
_MOST_RUNS = 5  # of a doubled letter, in a word that is drawn out
_OFTEN_MISSPELT = re.compile(r"[aeiou][a-z](?:ed|ing)$|aly$")  # "occured", "realy"
# Possessives, laughter, Roman numerals and the like.
_LEFT_ALONE = re.compile(
    r".*'s|[ahe]*(?:h+[aeio]+){2,}h*|h?m+|[aeou]+[hmw]+|(?:l+o+)+l+|(.)\1+|[clx]*v?i*"
)
_ENDINGS = ("s", "es", "'s", "ed", "ing", "ly", "er", "ers", "ness")
# Beside other shorthand, and in otherwise standard text: the least probability that the network
# must give a reading, and its least share among all the readings once the neighbours have a say.
_SURE_IF_ROUGH, _SURE_OTHERWISE = (0.15, 0.55), (0.5, 0.88)
_SHORTEST_LONE_SLIP = 6  # letters; alone, a shorter word is as likely a term or an abbreviation
_CONTEXT_WEIGHT = 0.7
_VOWELS = "aei"  # which sound alike where they have no stress
# Where a common word is one slip away: what it gains, and what remains of the word's own chance.
_NEARNESS, _MEANT_THOUGH_NEAR = 0.5, 0.15


class Slips:
    def __init__(self, glossary: Mapping[str, Entry], usage: Usage, speller: Readings) -> None:
        self._glossary, self._usage = glossary, usage
        self._speller = speller
        self._chances = lru_cache(maxsize=1 << 16)(self._chances_of)

    def plain_reading(self, key: str) -> str | None:
        """Of a word that is only drawn out ("sooo", "plsss") or drops its g ("doin'")."""
        if key in self._usage or _LEFT_ALONE.fullmatch(key):
            return None
        stem = key.removesuffix("'")
        if stem.endswith("in") and stem not in self._usage and self._usage.is_common(stem + "g"):
            return stem + "g"
        if not _DRAWN_OUT.search(key):
            return None
        forms = list(_with_shorter_runs(key))
        if common := list(filter(self._usage.is_common, forms)):
            return max(common, key=len)  # "tooo" is "too"
        for entry in filter(None, map(self._glossary.get, forms)):
            if not entry.is_also_standard:
                return entry.readings[0] or None
        known = [form for form in forms if form in self._usage and len(form) > _LONGEST_NOISE]
        return max(known, key=len, default=None)

    def is_swapped(self, key: str) -> bool:
        """Whether it is a common word with two letters swapped, which few foreign words are."""
        return key not in self._usage and any(map(self._usage.is_common, _swaps(key)))

    def read(self, word: RoughWord, rough: bool, fit: Fit) -> str | None:
        """`rough` says that other shorthand is near."""
        if reading := self.plain_reading(word.key):
            return reading
        return self._guess(word.key, rough, fit) if self._is_suspect(word, rough) else None

    def _is_suspect(self, word: RoughWord, rough: bool) -> bool:
        key = word.key
        if key in self._usage or not 1 < len(key) < LONGEST or _LEFT_ALONE.fullmatch(key):
            return False
        if _DRAWN_OUT.search(key) or key.endswith("'"):
            return False
        if rough:
            return not is_number(key) or _DIGIT_FOR_A_SOUND.fullmatch(key) is not None
        stems = [key.removesuffix(ending) for ending in _ENDINGS] + [key[:-1]] * key.endswith("ed")
        derived = any(len(stem) > 3 and stem in self._usage for stem in stems)
        return (
            word.text.islower()
            and not is_number(key)
            and (not derived or bool(_OFTEN_MISSPELT.search(key)))
        )

    def _chances_of(self, key: str) -> dict[str, float]:
        """The network knows how words are roughened better than it knows which words there are."""
        chances = dict(self._speller(key))
        if len(key) > _LONGEST_NOISE and (near := self._usage.commonest(_one_slip_away(key))):
            chances[near] = chances.get(near, 0) + _NEARNESS
            chances[key] = chances.get(key, 0) * _MEANT_THOUGH_NEAR
        return chances

    def _guess(self, key: str, rough: bool, fit: Fit) -> str | None:
        """The network's reading, if it stands clear of the others and of the word as it is."""
        chances = self._chances(key)
        weights = {
            reading: chance * exp(_CONTEXT_WEIGHT * sum(fit(reading)))
            for reading, chance in chances.items()
            if self._is_allowed(key, reading, rough)
        }
        if not weights:
            return None
        best = max(weights, key=weights.__getitem__)
        rivals = sum(weights.values()) + chances.get(key, 0)
        least, share = _SURE_IF_ROUGH if rough and len(key) > 2 else _SURE_OTHERWISE
        sure = chances[best] >= least and weights[best] >= share * rivals
        return re.sub(r"\bi\b", "I", best) if sure else None

    def _is_allowed(self, key: str, reading: str, rough: bool) -> bool:
        words = reading.split()
        if not words or not all(word in self._usage for word in words):
            return False
        if len(words) > 1:
            return "".join(words) == key and all(map(self._usage.is_common, words))
        long = len(key) >= _SHORTEST_LONE_SLIP
        if not (long or self._usage.is_common(reading)):
            return False
        if rough:
            return True
        if key in (reading + "y", reading + "r") or key.replace("ae", "e") == reading:
            return False  # "inspirer", or a British spelling
        if long and _undoubled(key) == _undoubled(reading):  # "tommorow"
            return True
        return OSA.distance(key, reading) == 1 and (long or sorted(key) == sorted(reading))


def _swaps(key: str) -> list[str]:
    places = range(len(key) - 1) if len(key) < LONGEST else ()
    return [key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in places]


def _one_slip_away(key: str) -> Iterator[str]:
    """With two letters swapped or, in a long word, one added, dropped, or a vowel changed."""
    yield from _swaps(key)
    if len(key) > _SHORTEST_LONE_SLIP:
        for at in range(1, len(key) - 1):
            others = ("", *_VOWELS) if key[at] in _VOWELS else ("",)
            yield from (key[:at] + other + key[at + 1 :] for other in others)
            yield from (key[:at] + letter + key[at:] for letter in ascii_lowercase)


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _with_shorter_runs(key: str) -> Iterator[str]:
    """Each way to write it with every repeated letter once or twice."""
    runs = [{letter, "".join(run)[:2]} for letter, run in groupby(key)]
    if sum(len(ways) > 1 for ways in runs) <= _MOST_RUNS:
        yield from map("".join, product(*map(sorted, runs)))
