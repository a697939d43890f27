"""From live sound to final and draft text."""

from functools import cached_property

from punct_core import HeardWord, RollingBuffer, Update
from virgule.audio import Samples
from virgule.loading import Models
from virgule.speech.live import LiveRecognizer, Revision
from virgule.verbatim import VerbatimBuffer

_SETTLE_SECONDS = 1.5  # of silence, after which only the very last mark is still a draft
_FINISHED_SECONDS = 3.5  # longer than most people stop to think in the middle of a sentence


class Dictation:
    """One take. It depends on the sound alone, not on the clock, so it can be replayed."""

    def __init__(self, models: Models, mid_sentence: bool = False) -> None:
        self._punctuator, self._mid_sentence = models.punctuator, mid_sentence
        self._live = LiveRecognizer(models.recognizer, models.language)
        self._silence = 0.0
        self._draft = ""

    @cached_property
    def _buffer(self) -> RollingBuffer | VerbatimBuffer:
        """First needed with the first words, and by then the language is known."""
        if self._live.language == "en":
            return self._punctuator.rolling(mid_sentence=self._mid_sentence)
        return VerbatimBuffer()

    @property
    def final_until(self) -> float:
        """The time at which the last final word ends."""
        word = self._buffer.last_final
        return word.end if isinstance(word, HeardWord) else 0.0

    def feed(self, samples: Samples) -> Update | None:
        """Takes up to MAX_FEED_SECONDS of sound. None means that the text has not changed."""
        updates = self._revise(self._live.feed(samples))
        before, self._silence = self._silence, self._live.silence
        if self._live.language and before < _FINISHED_SECONDS <= self._silence:
            updates.append(self._buffer.settle(finished=True))
            self._live.forget()
        elif self._live.language and before < _SETTLE_SECONDS <= self._silence:
            updates.append(self._buffer.settle())
        return self._merge(updates)

    def finish(self) -> Update | None:
        return self._merge([*self._revise(self._live.finish()), self._buffer.flush()])

    def _revise(self, revision: Revision | None) -> list[Update]:
        if revision is None:
            return []
        return [self._buffer.revise(revision.first, revision.words, revision.firm)]

    def _merge(self, updates: list[Update]) -> Update | None:
        final = "".join(update.final for update in updates)
        before, self._draft = self._draft, updates[-1].draft if updates else self._draft
        return Update(final, self._draft) if final or self._draft != before else None
