"""Spells out the shorthand in a line, and mends its slips. Standard words are left alone."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from math import exp
from typing import NamedTuple

from rapidfuzz.distance import OSA

from punct_core.tidy.changes import Change, apply_changes
from punct_core.tidy.glossary import Entry
from punct_core.tidy.guards import is_number
from punct_core.tidy.speller import LONGEST, Readings
from punct_core.tidy.usage import EDGE, Usage
from punct_core.tokens import read_token

# Letters and digits, unless they are part of a compound, a sum, a price, a time or initials.
_WORD = re.compile(
    r"(?<![\w'’/+*^%$£€°~|<>-])(?<!\w[.:])(?<!\d,)"
    r"(?:w/o?|[a-z0-9]+(?:['’][a-z]+)?)"
    r"(?![\w/+*^%°(|-]|['’]|[.:]\w|,\d)",
    re.IGNORECASE | re.ASCII,
)
_OPERATOR = re.compile(r" [=+*<>]\s")
_DIGIT_FOR_A_SOUND = re.compile(r"[24][a-z]{4,}|[a-z]{2,}[148][a-z]*")
_DRAWN_OUT = re.compile(r"(.)\1\1")
_OFTEN_MISSPELT = re.compile(r"[aeiou][a-z](?:ed|ing)$|aly$")  # "occured", "realy"
# Possessives, laughter and the like.
_LEFT_ALONE = re.compile(r".*'s|[ahe]*(?:h+[aeio]+){2,}h*|h?m+|[aou]+h+|(?:lo)+l|z+")
_ENDINGS = ("s", "es", "'s", "ed", "d", "ing", "ly", "er", "ers", "ness")
_ROUGH_REACH = 12  # words on each side, over which sure shorthand makes a doubtful word suspect
# Beside other shorthand, and in otherwise standard text: the least probability that the network
# must give a reading, and its least share among all the readings once the neighbours have a say.
_SURE_IF_ROUGH, _SURE_OTHERWISE = (0.15, 0.55), (0.5, 0.88)
_SHORTEST_LONE_SLIP = 6  # letters; alone, a shorter word is as likely a term or an abbreviation
_CONTEXT_WEIGHT = 0.7
_FIT_FOR_LONE_LETTER = 0.8
# By how much, as a logarithm, the neighbours must prefer the reading to a word's standard sense.
_MARGIN_FOR_LETTERS, _MARGIN_FOR_WORD, _MARGIN_FOR_DIGIT = -1.5, 0.5, 2.5

_Fit = Callable[[str], tuple[float, float]]


class _Word(NamedTuple):
    start: int
    text: str
    key: str
    opening: bool
    """It may have a capital without being a name."""
    joined: bool
    """Only a space stands between it and the word before."""


class Shorthand:
    def __init__(self, glossary: Mapping[str, Entry], usage: Usage, speller: Readings) -> None:
        self._glossary, self._usage = glossary, usage
        self._speller = lru_cache(maxsize=1 << 16)(speller)

    def spell_out(self, line: str) -> str:
        words = list(_find_words(line))
        plain = [self._plain_reading(word) for word in words]
        sure = [self._is_sure(word) for word in words]
        changes = []
        for index, word in enumerate(words):
            if _may_be_name(word):
                continue
            around = slice(max(0, index - _ROUGH_REACH), index + _ROUGH_REACH + 1)
            rough = sum(sure[around]) > sure[index]
            before = plain[index - 1][-1] if word.joined else EDGE
            joined = index + 1 < len(words) and words[index + 1].joined
            after = plain[index + 1][0] if joined else EDGE
            reading = self._read(word, rough, partial(self._usage.fit, before, after))
            if reading is not None and reading != word.text.replace("’", "'"):
                plain[index] = reading.lower().split() or [EDGE]
                changes.append(_change(line, word, reading))
        return apply_changes(line, changes)

    def _is_sure(self, word: _Word) -> bool:
        entry = self._glossary.get(word.key)
        return entry is not None and not entry.is_also_standard and not _may_be_name(word)

    def _plain_reading(self, word: _Word) -> list[str]:
        """A first guess, as context for its neighbours."""
        entry = self._glossary.get(word.key)
        if entry and (not entry.is_also_standard or (len(word.key) == 1 and word.key.isalpha())):
            return entry.readings[0].lower().split() or [EDGE]
        return [word.key]

    def _read(self, word: _Word, rough: bool, fit: _Fit) -> str | None:
        if entry := self._glossary.get(word.key):
            reading = max(entry.readings, key=lambda r: sum(fit(r)) - entry.readings.index(r) / 2)
            return reading if self._is_meant(word, entry, reading, rough, fit) else None
        return self._guess(word.key, rough, fit) if self._is_suspect(word, rough) else None

    def _is_meant(self, word: _Word, entry: Entry, reading: str, rough: bool, fit: _Fit) -> bool:
        left, right = fit(reading)
        if reading.lower() == word.key:  # "i" lacks only its capital
            return rough or "'" in reading or min(left, right) > 0
        if not entry.is_also_standard:
            # Alone, a letter may be a symbol, and a short word with a capital a name.
            named = word.text != word.text.lower() and len(word.key) < 5 and "'" not in reading
            weak = named or len(word.key) == 1
            return rough or (bool(reading) and (not weak or left + right > _FIT_FOR_LONE_LETTER))
        own_left, own_right = fit(word.key)
        gain = left + right - own_left - own_right
        if word.key.isdigit():  # a number goes only if the word after it, too, speaks against it
            return rough and gain > _MARGIN_FOR_DIGIT and right > max(0.3, own_right + 1.5)
        margin = _MARGIN_FOR_LETTERS if len(word.key) <= 3 else _MARGIN_FOR_WORD
        return rough and (gain > margin or not self._usage.is_common(word.key))

    def _is_suspect(self, word: _Word, rough: bool) -> bool:
        key = word.key
        if key in self._usage or not 1 < len(key) < LONGEST or _LEFT_ALONE.fullmatch(key):
            return False
        if rough:
            return not is_number(key) or _DIGIT_FOR_A_SOUND.fullmatch(key) is not None
        stems = (key.removesuffix(ending) for ending in _ENDINGS)
        derived = any(len(stem) > 3 and stem in self._usage for stem in stems)
        return (
            word.text.islower()
            and not is_number(key)
            and (not derived or bool(_OFTEN_MISSPELT.search(key)))
        )

    def _guess(self, key: str, rough: bool, fit: _Fit) -> str | None:
        """The network's reading, if it stands clear of the others and of the word as it is."""
        chances = self._speller(key)
        weights = {
            reading: chance * exp(_CONTEXT_WEIGHT * sum(fit(reading)))
            for reading, chance in chances.items()
            if self._is_allowed(key, reading, rough)
        }
        if not weights:
            return None
        best = max(weights, key=weights.__getitem__)
        rivals = sum(weights.values()) + chances.get(key, 0)
        least, share = _SURE_IF_ROUGH if rough else _SURE_OTHERWISE
        sure = chances[best] >= least and weights[best] >= share * rivals
        return re.sub(r"\bi\b", "I", best) if sure else None

    def _is_allowed(self, key: str, reading: str, rough: bool) -> bool:
        words = reading.split()
        if not words or not all(word in self._usage for word in words):
            return False
        if len(words) > 1:
            return "".join(words) == key
        if rough or (_DRAWN_OUT.search(key) and _undrawn(key) == _undrawn(reading)):
            return True
        swapped = sorted(key) == sorted(reading)
        return OSA.distance(key, reading) == 1 and (swapped or len(key) >= _SHORTEST_LONE_SLIP)


def _undrawn(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _may_be_name(word: _Word) -> bool:
    if word.text == word.text.lower() or word.text in ("Im", "U"):
        return False
    return not (word.opening and word.text == word.text.capitalize())


def _find_words(line: str) -> Iterator[_Word]:
    end = None
    for piece in re.finditer(r"\S+", line):
        if (
            read_token(piece[0]).is_literal
            or not piece[0].replace("’", "'").strip("“”‘…—–").isascii()
        ):
            continue
        if _OPERATOR.match(line, piece.end()):
            continue
        for match in _WORD.finditer(line, piece.start(), piece.end()):
            gap = line[end or 0 : match.start()]
            opening = end is None or any(mark in gap for mark in ".?!…")
            key = match[0].lower().replace("’", "'")
            yield _Word(match.start(), match[0], key, opening, end is not None and gap.isspace())
            end = match.end()


def _change(line: str, word: _Word, reading: str) -> Change:
    end = word.start + len(word.text)
    if not reading:
        return Change(word.start - (line[word.start - 1 : word.start] == " "), end, "")
    if word.text[0].isupper() and word.opening:
        reading = reading[0].upper() + reading[1:]
    return Change(word.start, end, reading.replace("'", "’") if "’" in line else reading)
