"""Turns the recognizer's revisions into changes to the dictated text."""

import re

from punct_core import HeardWord, Punctuator, RollingBuffer, Update
from punct_core.tokens import read_token
from virgule.rules.commands import Kind
from virgule.rules.interpreter import Interpreter
from virgule.settings import Settings
from virgule.speech.live import Revision
from virgule.take_options import Change, TakeOptions
from virgule.verbatim import VerbatimBuffer


class Composer:
    def __init__(
        self, punctuator: Punctuator, settings: Settings, options: TakeOptions, english: bool
    ) -> None:
        self.text = ""
        """All that is final."""
        self.stop_requested = False
        self._punctuator, self._settings, self._options = punctuator, settings, options
        self._english = english
        self._interpreter = Interpreter(
            settings, english, options.commands and settings.commands, self._punctuator.end_chance
        )
        self._buffer = self._new_buffer(options.mid_sentence)
        self._reported, self._erased, self._draft, self._reported_draft = 0, 0, "", ""
        self._scratched_until = 0.0
        self._space = ""  # owed to the first word after a scratch

    def _new_buffer(self, mid_sentence: bool) -> RollingBuffer | VerbatimBuffer:
        if not self._english:
            return VerbatimBuffer()
        return self._punctuator.rolling(
            paragraphs=self._options.paragraphs,
            mid_sentence=mid_sentence,
            automatic_marks=self._settings.automatic_marks or not self._options.commands,
        )

    @property
    def final_until(self) -> float:
        """The time at which the last final word ends."""
        word = self._buffer.last_final
        return word.end if isinstance(word, HeardWord) else self._scratched_until

    def revise(self, revision: Revision) -> None:
        while not self.stop_requested:
            reading = self._interpreter.read(revision)
            self._add(self._buffer.revise(reading.first, reading.words, reading.firm))
            if reading.action is None:
                return
            self.flush()
            if reading.action == Kind.STOP:
                self.stop_requested = True
            else:
                self._scratched_until = revision.words[revision.firm - 1].end
                self._scratch()

    def settle(self, finished: bool) -> None:
        self._add(self._buffer.settle(finished))

    def flush(self) -> None:
        self._add(self._buffer.flush())

    def take_change(self) -> Change | None:
        """What has happened since the last call, if anything."""
        change = Change(self.text[self._reported :], self._draft, self._erased)
        same = change == Change("", self._reported_draft)
        self._reported, self._erased, self._reported_draft = len(self.text), 0, self._draft
        return None if same else change

    def _add(self, update: Update) -> None:
        space = self._space if (update.final + update.draft)[:1].strip() else ""
        if update.final:
            self.text += space + update.final
            self._space = space = ""
        self._draft = space + update.draft

    def _scratch(self) -> None:
        """Takes back the last sentence, finished or not."""
        kept = _last_sentence_start(self.text)
        self.text = self.text[:kept]
        self._erased += max(0, self._reported - kept)
        self._reported = min(self._reported, kept)
        self._buffer = self._new_buffer(self._options.mid_sentence and not kept)
        self._space = " " if self.text[-1:].strip() else ""


def _last_sentence_start(text: str) -> int:
    """Just after the sentence before it, or after the line break before it."""
    start = 0
    for word in re.finditer(r"(\S+)(\s+)(?=\S)", text):
        if "\n" in word[2]:
            start = word.end()
        elif read_token(word[1]).mark.ends_sentence:
            start = word.end(1)
    return start
