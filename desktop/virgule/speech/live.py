"""Recognises speech as it arrives, by hearing the last few seconds again and again."""

from dataclasses import dataclass, replace

import numpy as np
import os
from punct_core import HeardWord
from virgule.audio import Samples
from virgule.speech.gate import FRAME_TYPE, Gate, frames_in
from virgule.speech.hearing import Heard, with_pauses
from virgule.speech.recognizer import Recognizer
from virgule.speech.voice import FRAME_SECONDS

MAX_FEED_SECONDS = 16  # with what is kept from before, this still fits Whisper's 30 s
_STEP = frames_in(float(os.environ.get("STEP", 0.28)))
_PAUSED = frames_in(0.2)  # since the gate last let a frame through
_LANGUAGE_FRAMES = frames_in(2.5)
_TRIM_AT, _KEEP_MOST, _KEEP_LEAST = [
    frames_in(float(x)) for x in os.environ.get("TRIM", "8,6,3.5").split(",")
]
# Seconds of sound after a word before it is firm: if two passes agree on it, and in any case.
_AGREED_AFTER, _FIRM_AFTER = float(os.environ.get("AGREE", 0.6)), 2.5
_CONTEXT_TOKENS = int(os.environ.get("CTX", 0))
_WORTH_SHOWING = 0.3  # the confidence needed by a word that may be only half spoken


@dataclass(frozen=True)
class Revision:
    """The arguments of `RollingBuffer.revise`."""

    first: int
    words: list[HeardWord]
    firm: int


class LiveRecognizer:
    def __init__(self, recognizer: Recognizer, language: str | None) -> None:
        self.language = language
        self._recognizer = recognizer
        self._gate = Gate()
        self._clip = np.zeros(0, FRAME_TYPE)
        self._unheard = 0  # frames at the clip's end
        self._words: list[Heard] = []
        self._context: list[int] = []  # tokens of the words last trimmed away
        self._firm = 0
        self._first = 0
        self._paused = True

    @property
    def silence(self) -> float:
        """Seconds for which nobody has spoken, once all that was said is firm."""
        return self._gate.frames_idle * FRAME_SECONDS if self._paused else 0.0

    def feed(self, samples: Samples) -> Revision | None:
        """Takes up to MAX_FEED_SECONDS. A slow machine gives more at once, and so hears less often."""
        self._add(self._gate.feed(samples))
        pausing = not self._paused and self._gate.frames_idle >= _PAUSED
        ready = self._unheard >= (_STEP if self.language else _LANGUAGE_FRAMES)
        # When the gate has just closed, the last word is whole and worth showing at once.
        if pausing or ready or (self.language and self._unheard and self._gate.frames_idle):
            return self._revise(pausing)
        return None

    def finish(self) -> Revision | None:
        self._add(self._gate.finish())
        return None if self._paused else self._revise(pausing=True)

    def forget(self) -> None:
        """In a silence: what comes next is heard afresh."""
        self._first += len(self._words)
        self._clip, self._words, self._firm = self._clip[:0], [], 0

    def _add(self, frames: np.ndarray) -> None:
        if len(frames):
            self._clip = np.concatenate([self._clip, frames])
            self._unheard += len(frames)
            self._paused = False

    def _revise(self, pausing: bool) -> Revision:
        if self._unheard:
            self._hear()
        if pausing:
            self._firm, self._paused = len(self._words), True
        shown = [item.word for item in self._words]
        while len(shown) > self._firm and shown[-1].confidence < _WORTH_SHOWING:
            shown.pop()
        words = list(with_pauses(shown))
        if words:
            now = self._gate.frames_seen * FRAME_SECONDS
            whole = len(shown) == len(self._words)
            end = now if whole else self._words[len(shown)].word.start
            words[-1] = replace(words[-1], pause=max(0.0, end - words[-1].end))
        revision = Revision(self._first, words, self._firm)
        self._trim()
        return revision

    def _hear(self) -> None:
        if self.language is None:
            self.language = self._recognizer.detect_language(self._clip)
        before, firm = self._words, self._firm
        tokens = [token for item in before for token in item.tokens]
        # The last firm word's mark is left open, to be heard with the words that follow it.
        forced = sum(len(item.tokens) for item in before[:firm])
        forced -= len(before[firm - 1].tokens) - before[firm - 1].letters if firm else 0
        (heard,) = self._recognizer.hear(
            [self._clip], self.language, tokens[:forced], tokens[forced:], self._context
        )
        self._unheard = 0
        kept = [
            _renewed(old, heard[i]) if i < len(heard) else old
            for i, old in enumerate(before[:firm])
        ]
        self._words = kept + heard[firm:]
        agreed = True
        for index in range(firm, len(self._words) - 1):
            word = self._words[index].word
            agreed &= index < len(before) and before[index].word.token.key == word.token.key
            after = (len(self._clip) - self._frame_at(word.end)) * FRAME_SECONDS
            if after < (_AGREED_AFTER if agreed else _FIRM_AFTER):
                break
            self._firm = index + 1

    def _frame_at(self, seconds: float) -> int:
        return int(np.searchsorted(self._clip["number"], seconds / FRAME_SECONDS))

    def _trim(self) -> None:
        """Drops the oldest firm words and their sound, at the best pause that leaves context."""
        length = len(self._clip)
        if length < _TRIM_AT:
            return
        words = [item.word for item in self._words]
        cuts = {
            count: (self._frame_at(words[count - 1].end) + self._frame_at(words[count].start)) // 2
            for count in range(1, self._firm)
        }

        def merit(count: int) -> float:
            pause = words[count].start - words[count - 1].end
            return min(pause, 0.5) + 0.3 * words[count].opening

        fitting = [count for count in cuts if _KEEP_LEAST <= length - cuts[count] <= _KEEP_MOST]
        if fitting:
            count = max(fitting, key=merit)
            cut = cuts[count]
        else:  # no gap between words falls there, so the sound there is no speech
            draft_start = self._frame_at(words[self._firm].start) if words[self._firm :] else length
            cut = max(length - 2 * _KEEP_MOST, min(length - _KEEP_MOST, draft_start - _PAUSED), 0)
            count = sum(self._frame_at(word.end) <= cut for word in words[: self._firm])
        self._context += [token for item in self._words[:count] for token in item.tokens]
        self._context = self._context[
            len(self._context) - min(len(self._context), _CONTEXT_TOKENS) :
        ]
        self._clip, self._words = self._clip[cut:], self._words[count:]
        self._first += count
        self._firm -= count


def _renewed(old: Heard, new: Heard) -> Heard:
    """A firm word keeps its letters, and takes the times and hints of the later pass."""
    if old.tokens[: old.letters] != new.tokens[: new.letters]:
        return old
    if old.word.token.word != new.word.token.word:  # an abbreviation's dot came or went
        return replace(old, word=replace(old.word, at_edge=new.word.at_edge))
    return replace(new, word=replace(new.word, opening=old.word.opening))
