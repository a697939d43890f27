"""Rough words to standard written English."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from os import PathLike
from pathlib import Path

from rapidfuzz.distance import Indel

from punct_core.devices import default_threads
from punct_core.shipped import shipped
from punct_core.tidy.changes import Change
from punct_core.tidy.glossary import GLOSSARY, read_glossary
from punct_core.tidy.line import Line
from punct_core.tidy.shorthand import Shorthand
from punct_core.tidy.speller import Readings, Speller
from punct_core.tidy.stumbles import without_stumbles
from punct_core.tidy.tagger import Tagger
from punct_core.tidy.usage import Usage
from punct_core.words import is_in_capitals

MAX_CHARACTERS = 10_000_000
_LINES_AT_ONCE = 256
_MOSTLY_FOREIGN = 0.25  # the share of a text that passes for English, at most
_PIECE = re.compile(r"[\w'’]+|\s+|.")


class Tidier:
    """Takes out the stumbles of speech, and spells out shorthand. Lines are kept one for one.

    `model` is a folder with exported networks in `tagger` and `speller`. `threads` limits the
    CPU's; zero means one for each core. `speller` takes the place of the character-level network.
    """

    def __init__(
        self,
        *,
        model: str | PathLike[str] | None = None,
        threads: int = 0,
        speller: Readings | None = None,
    ) -> None:
        folder = shipped("tidy") if model is None else Path(model)
        self._tagger = Tagger(folder / "tagger", threads or default_threads())
        self._usage = Usage(folder / "speller")
        glossary = read_glossary(shipped("tidy") / GLOSSARY)
        self._shorthand = Shorthand(glossary, self._usage, speller or Speller(folder / "speller"))

    def tidy(self, text: str) -> str:
        return "".join(after for _, after in self._lines(text))

    def changes(self, text: str) -> list[Change]:
        """What `tidy` would do, word by word and in order."""
        changes, start = [], 0
        for before, after in self._lines(text):
            changes += _differences(before, after, start)
            start += len(before)
        return changes

    def _lines(self, text: str) -> Iterator[tuple[str, str]]:
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"the text is over the limit of {MAX_CHARACTERS:,} characters")
        waiting = iter(text.splitlines(keepends=True))
        while batch := list(islice(waiting, _LINES_AT_ONCE)):
            english = [text for text in dict.fromkeys(batch) if self._shorthand.is_english(text)]
            if sum(map(len, english)) < _MOSTLY_FOREIGN * sum(map(len, set(batch))):
                english = [text for text in english if self._shorthand.is_english(text, True)]
            plain = (text.lower() if _is_shouted(text) else text for text in english)
            lines = [Line(self._shorthand.spell_out(text), self._usage) for text in plain]
            chances = self._tagger.chances([line.words for line in lines])
            done = dict(zip(english, map(without_stumbles, lines, chances), strict=True))
            for text in batch:
                tidied = done.get(text, text)
                yield text, tidied.upper() if _is_shouted(text) else tidied


def _is_shouted(line: str) -> bool:
    """Of such a line, the capitals are put aside and then restored."""
    return is_in_capitals(line) and line.lower().upper() == line


def _differences(before: str, after: str, start: int) -> list[Change]:
    if before == after:
        return []
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    places = list(accumulate(map(len, old), initial=start))
    changes, done_old, done_new = [], 0, 0
    for same in Indel.opcodes(old, new).as_matching_blocks():
        only_space = same.size == 1 and old[same.a].isspace() and same.a + 1 < len(old)
        if only_space and (same.a, same.b) != (done_old, done_new):
            continue  # one change reads better than two around a space
        if (same.a, same.b) != (done_old, done_new):
            changes.append(
                Change(places[done_old], places[same.a], "".join(new[done_new : same.b]))
            )
        done_old, done_new = same.a + same.size, same.b + same.size
    return changes
