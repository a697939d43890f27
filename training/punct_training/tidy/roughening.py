"""Writes a standard word as someone texting, or typing in a hurry, might."""

import re
from random import Random

_Rules = tuple[tuple[str, str, float], ...]
"""A pattern, what may be written in its place, and how often."""

_SOUNDS: _Rules = (
    ("ing$", "in|in|in|g|ng|n", 12),
    ("^too?(?=...)", "2", 8),
    ("fore?", "4", 5),
    ("ate|ait|eat$|eight|aight", "8", 2),
    ("one$", "1", 5),
    ("ight", "ite|yt|it", 8),
    ("ough", "o|u|uf", 4),
    ("^th", "d|t", 2),
    ("th$", "f|t", 1),
    ("^wh", "w", 5),
    ("^wr|^kn", "r|n", 1),
    ("ph", "f", 2),
    ("c?k|c(?=[aou])", "k|c", 1),
    ("cks|ks|cs", "x", 3),
    ("^ex", "x", 2),
    ("ou|oo", "u|o", 2),
    ("ee|ea|ie", "e|i|ee", 2),
    ("s$|se$", "z", 1),
    ("er$", "a|r", 3),
    ("[ts]ion", "tn|n|shun", 1),
    ("(?<=.)y$", "i|ie", 3),
    ("ed$", "d", 3),
    ("(?<=..)e$", "", 5),
    (r"(.)\1", r"\1", 6),
    ("'", "", 20),
    ("^be(?=...)", "b", 4),
    ("^some", "sum|sm", 8),
    ("^you", "u", 8),
)
_SPELLING_SLIPS: _Rules = (
    ("ei", "ie", 8),
    ("ie", "ei", 8),
    (r"(.)\1", r"\1", 6),
    (r"(?<=[aeiou])([cdflmnprst])(?=[aeiou]|$)", r"\1\1", 2),
    ("(?<=..)[aei](?=..)", "a|e|i", 3),
    ("(?<=..)[aeiu](?=..)", "", 1),
    ("(?<=[aeiou])s(?=[aeiou])", "c|z", 0.5),
    ("c(?=[ei])", "s", 0.5),
)
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {
    row[n]: row[max(0, n - 1) : n] + row[n + 1 : n + 2] for row in _ROWS for n in range(len(row))
}
_VOWEL = re.compile("(?<=.)[aeiou]")


def roughen(word: str, random: Random) -> str:
    ways = (_by_sound, _without_vowels, _cut_short, _drawn_out, _misspelt, _mistyped)
    for way in random.choices(ways, (9, 4, 1, 1, 3, 4), k=random.choice((1, 1, 1, 1, 2))):
        word = way(word, random) or word
    return word


def _substitute(word: str, random: Random, rules: _Rules) -> str:
    options = [(m, new, weight) for old, new, weight in rules for m in re.finditer(old, word)]
    if not options:
        return word
    ((match, new, _),) = random.choices(options, [weight for _, _, weight in options])
    return word[: match.start()] + match.expand(random.choice(new.split("|"))) + word[match.end() :]


def _by_sound(word: str, random: Random) -> str:
    return _substitute(word, random, _SOUNDS)


def _misspelt(word: str, random: Random) -> str:
    return _substitute(word, random, _SPELLING_SLIPS)


def _without_vowels(word: str, random: Random) -> str:
    share = random.choice((0.5, 1))
    return _VOWEL.sub(lambda vowel: vowel[0] * (random.random() > share), word)


def _cut_short(word: str, random: Random) -> str:
    return word[: random.randint(3, max(3, len(word) - 1))]


def _drawn_out(word: str, random: Random) -> str:
    at = random.choice([len(word) - 1, *(vowel.start() for vowel in _VOWEL.finditer(word))])
    return word[:at] + word[at] * random.randint(1, 4) + word[at:]


def _mistyped(word: str, random: Random) -> str:
    if len(word) < 3:
        return word
    at = random.randrange(1, len(word))
    before, letter, after = word[:at], word[at], word[at + 1 :]
    beside = random.choice(_BESIDE.get(letter, letter))
    swapped = after[:1] + letter + after[1:]
    return before + random.choice(
        (swapped, swapped, after, beside + after, letter + beside + after)
    )
