"""One stretch of dictation, from the first sample captured to the last word made final."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from virgule.audio import RATE
from virgule.audio.source import Source
from virgule.journal import Journal

if TYPE_CHECKING:
    from punct_core import Update
    from virgule.loading import Models

_BEHIND_SECONDS = 3.0
_SLOW_STEPS = 5


class Take:
    """Capture begins at once and needs no model, so speech during loading is kept.

    Use it in a `with` block: leaving that early keeps the journal, for recovery.
    """

    def __init__(self, source: Source, notify: Callable[[str], None]) -> None:
        self.source, self._notify = source, notify
        self._finished = False
        self._journal = Journal(notify)
        source.listeners.append(self._journal.add_sound)

    def __enter__(self) -> "Take":
        started = False
        try:
            self.source.start()
            started = True
        finally:
            if not started:
                self._journal.close(finished=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.source.stop()
        self._journal.close(self._finished)

    def updates(self, models: "Models", mid_sentence: bool = False) -> Iterator["Update"]:
        """Runs until the source has stopped and all its sound is final text."""
        from virgule.dictation import Dictation  # slow to import, and capture must not wait
        from virgule.speech.live import MAX_FEED_SECONDS

        dictation = Dictation(models, mid_sentence)
        slow_steps = 0
        while not self._finished:
            samples = self.source.take(MAX_FEED_SECONDS)
            update = dictation.finish() if samples is None else dictation.feed(samples)
            if update:
                if update.final:
                    self._journal.add_text(update.final, dictation.final_until)
                yield update
            self._finished = samples is None
            # A backlog from loading shrinks from step to step; a slow machine's stays.
            behind = samples is not None and len(samples) > _BEHIND_SECONDS * RATE
            slow_steps += behind and self.source.seconds_held > _BEHIND_SECONDS
            if slow_steps == _SLOW_STEPS:
                slow_steps += 1
                self._notify("This model is slow on this computer. Words come late; none is lost.")
