"""A transcript: text that the user may edit freely, and the words as they were heard.

Times belong to the heard words. They are carried over to the text by aligning the two, so no edit
and no undo can lose them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from punct_core.tokens import read_token

SPEAKER_END = ":\t"
"""A paragraph that begins with a name and this is that speaker's turn."""

# Scripts without spaces are timed, and broken into subtitles, by the character.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}][\u0e31\u0e34-\u0e3a\u0e47-\u0e4e、。，！？]*|[^\s{_UNSPACED}]+")
_PARAGRAPH = re.compile(rf"^(?:([^\t\n]{{1,80}}){SPEAKER_END})?(.*)$", re.MULTILINE)
_ADDED_WORD_SECONDS = 0.4


class TimedWord(NamedTuple):
    text: str
    """With the space or paragraph break before it and the marks after it."""
    start: float
    end: float
    confidence: float
    place: int = 0
    """In a transcript's turns: where its letters begin in the text."""


@dataclass(frozen=True)
class Turn:
    speaker: str
    words: Sequence[TimedWord]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


@dataclass(frozen=True)
class Transcript:
    title: str
    text: str
    heard: Sequence[TimedWord] = ()
    audio: str = ""
    peaks: bytes = b""
    """The waveform: see `audio.envelope`."""

    @cached_property
    def turns(self) -> list[Turn]:
        """One for each paragraph. A paragraph without a name goes on with the last speaker."""
        paragraphs = [match for match in _PARAGRAPH.finditer(self.text) if match[0].strip()]
        found = [list(_WORD.finditer(self.text, *match.span(2))) for match in paragraphs]
        times = iter(_carry_times(self._heard_words(), [m[0] for words in found for m in words]))
        turns, speaker = [], ""
        for paragraph, matches in zip(paragraphs, found, strict=True):
            speaker = paragraph[1] or speaker
            words = []
            for index, match in enumerate(matches):
                space = " " * (index > 0 and matches[index - 1].end() < match.start())
                words.append(TimedWord(space + match[0], *next(times), match.start()))
            if words:
                turns.append(Turn(speaker, words))
        return turns

    @cached_property
    def words(self) -> list[TimedWord]:
        return [word for turn in self.turns for word in turn.words]

    def _heard_words(self) -> list[TimedWord]:
        return [
            part
            for word in self.heard
            for part in _share(_WORD.findall(word.text), word.start, word.end, word.confidence)
        ]


def _share(texts: Sequence[str], start: float, end: float, confidence: float) -> list[TimedWord]:
    step = (end - start) / max(1, len(texts))
    return [
        TimedWord(text, start + step * index, start + step * (index + 1), confidence)
        for index, text in enumerate(texts)
    ]


def _carry_times(heard: list[TimedWord], texts: list[str]) -> Iterator[tuple[float, float, float]]:
    """A corrected word takes the time of what it replaced, and an added one fits in the gap."""
    numbers: dict[str, int] = {}
    old, new = (
        [numbers.setdefault(read_token(text).key, len(numbers)) for text in side]
        for side in ([word.text for word in heard], texts)
    )
    source = target = 0
    for block in Levenshtein.opcodes(old, new, score_hint=64).as_matching_blocks():
        if edited := texts[target : block.b]:
            if source < block.a:
                start, end = heard[source].start, heard[block.a - 1].end
            else:
                start = heard[source - 1].end if source else 0.0
                wanted = start + _ADDED_WORD_SECONDS * len(edited)
                end = min(wanted, heard[source].start) if source < len(heard) else wanted
            yield from (word[1:4] for word in _share(edited, start, max(start, end), 1.0))
        source, target = block.a + block.size, block.b + block.size
        yield from (word[1:4] for word in heard[block.a : source])
