"""Finds a transcript's words by time, and by their place in a Qt document."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from virgule.library.transcript import TimedWord, Transcript

_DOUBTFUL = 0.5


class WordIndex:
    def __init__(self, transcript: Transcript) -> None:
        self.words = transcript.words
        # Qt counts in UTF-16, where an emoji is two characters.
        self._wide = [match.start() for match in re.finditer("[^\0-\uffff]", transcript.text)]
        self._doubtful = [word for word in self.words if word.confidence < _DOUBTFUL]

    def span(self, word: TimedWord) -> tuple[int, int]:
        start, end = word.place, word.place + len(word.text.strip())
        return start + bisect_left(self._wide, start), end + bisect_left(self._wide, end)

    def at_position(self, position: int) -> TimedWord | None:
        index = bisect_right(self.words, position, key=self._start) - 1
        return (
            self.words[index]
            if index >= 0 and position <= self.span(self.words[index])[1]
            else None
        )

    def at_time(self, seconds: float) -> TimedWord | None:
        index = bisect_right(self.words, seconds, key=lambda word: word.start) - 1
        return self.words[index] if index >= 0 else None

    def doubtful_from(self, position: int) -> Iterator[TimedWord]:
        first = bisect_left(self._doubtful, position, key=self._start)
        return (self._doubtful[index] for index in range(first, len(self._doubtful)))

    def _start(self, word: TimedWord) -> int:
        return self.span(word)[0]
