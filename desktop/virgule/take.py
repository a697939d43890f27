"""One stretch of dictation, from the first sample captured to the last word made final."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from virgule.audio import RATE
from virgule.audio.source import Source
from virgule.errors import VirguleError
from virgule.journal import Journal
from virgule.settings import Settings
from virgule.take_options import Change, TakeOptions

if TYPE_CHECKING:
    from virgule.loading import Models

_BEHIND_SECONDS = 3.0
_SLOW_STEPS = 5
_IDLE_SECONDS, _LONGEST_STEP = 0.15, 0.6


class Take:
    """Capture begins at once and needs no model, so speech during loading is kept.

    Use it in a `with` block: leaving that early keeps the journal, for recovery.
    """

    def __init__(self, source: Source, settings: Settings, notify: Callable[[str], None]) -> None:
        self.source, self._settings, self._notify = source, settings, notify
        self.text = ""
        self.kept_audio: Path | None = None
        self._finished = False
        self._journal = Journal(notify)
        source.listeners.append(self._journal.add_sound)

    def __enter__(self) -> "Take":
        try:
            self.source.start()
        except VirguleError:
            self._journal.close(finished=True)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.source.stop()
        self._journal.close(self._finished and self._store())

    def changes(self, models: "Models", options: TakeOptions) -> Iterator[Change]:
        """Runs until the source has stopped and all its sound is final text."""
        from virgule.dictation import Dictation  # slow to import, and capture must not wait
        from virgule.speech.foreign import ADVICE
        from virgule.speech.live import MAX_FEED_SECONDS

        options = replace(options, commands=options.commands and not self.source.is_playback)
        dictation = Dictation(models, self._settings, options)
        notify_once = cache(self._notify)
        slow_steps = 0
        while not self._finished:
            samples = self.source.take(MAX_FEED_SECONDS)
            began, last = time.monotonic(), self.source.is_drained
            change = (
                dictation.finish(samples) if last or samples is None else dictation.feed(samples)
            )
            if composer := dictation.composer:
                self.text = composer.text
                if composer.stop_requested:
                    self.source.stop()
                if change and (change.final or change.erased):
                    self._journal.add_text(change, composer.final_until)
            if change:
                yield change
            self._finished = last
            # Resting as long as a pass took leaves half the processor to the user's other work.
            busy = time.monotonic() - began
            self.source.rest(
                _IDLE_SECONDS if dictation.is_idle else min(busy, _LONGEST_STEP - busy)
            )
            # A backlog from loading shrinks from step to step; a slow machine's stays.
            behind = samples is not None and len(samples) > _BEHIND_SECONDS * RATE
            slow_steps += behind and self.source.seconds_held > _BEHIND_SECONDS
            if dictation.sounds_foreign:
                notify_once(f"This {ADVICE}.")
            if slow_steps >= _SLOW_STEPS:
                notify_once("This model is slow on this computer. Words come late; none is lost.")

    def _store(self) -> bool:
        """Whether all that the user wants kept is now somewhere other than the journal."""
        from virgule.library.store import Store

        try:
            if self._settings.history and self.text.strip():
                Store().add_dictation(self.text)
            if self._settings.keep_audio and self.text.strip():
                self.kept_audio = self._journal.save_sound()
        except VirguleError as error:
            fate = "can still be recovered" if self._journal.is_whole else "was not kept"
            self._notify(f"{error}. The dictation {fate}.")
            return False
        return True
