"""Runs takes, into the page or into another application."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from virgule.take_options import Change, TakeOptions
from virgule.ui.clipboard import BorrowedClipboard, leave_on_clipboard
from virgule.ui.workers import ModelLoader, Worker

if TYPE_CHECKING:
    from virgule.audio.source import Source


class Dictator(Worker):
    began = Signal()
    state_changed = Signal()
    changed = Signal(Change)
    kept_audio = Signal(Path)
    take_ended = Signal()
    _untyped = Signal(str)

    def __init__(self, loader: ModelLoader, is_mid_sentence: Callable[[], bool]) -> None:
        super().__init__()
        self.listening = False
        self.typing = False
        """Whether the latest take goes to another application."""
        self._loader, self._is_mid_sentence = loader, is_mid_sentence
        self._clipboard = BorrowedClipboard()
        self._source: Source | None = None
        self._turns: list[tuple[threading.Event, bool, Source]] = []
        self._mid_sentence = False
        self._untyped.connect(self._leave_on_clipboard)
        self.ended.connect(self._after_take)

    def peak(self) -> float:
        return self._source.level if self._source else 0.0

    def toggle(self, typing: bool) -> None:
        if self.listening:
            self.stop()
        else:
            self.start(typing)

    def start(self, typing: bool) -> None:
        """The microphone opens at once, even while the last take's words are still settling."""
        from virgule.audio.microphone import Microphone

        source = self._source = Microphone(self._loader.settings.microphone, self.noticed.emit)
        turn = threading.Event()
        self._turns.append((turn, typing, source))
        self.listening = True
        self.spawn(lambda: self._dictate(source, typing, turn))
        if len(self._turns) == 1:
            self._begin_turn()
        self.state_changed.emit()

    def stop(self) -> None:
        self.listening = False
        if self._source:
            self._source.stop()
        self.state_changed.emit()

    def _begin_turn(self) -> None:
        turn, self.typing, _ = self._turns[0]
        self._mid_sentence = not self.typing and self._is_mid_sentence()
        self.began.emit()
        turn.set()

    def _after_take(self) -> None:
        _, _, source = self._turns.pop(0)
        self.take_ended.emit()
        if source is self._source:
            self.listening = False
        if self._turns:
            self._begin_turn()
        self.state_changed.emit()

    def _dictate(self, source: "Source", typing: bool, turn: threading.Event) -> None:
        from virgule.keys.typist import Typist
        from virgule.take import Take

        try:
            with Take(source, self._loader.settings, self.noticed.emit) as take:
                turn.wait()
                typist = Typist(self.noticed.emit, self._clipboard) if typing else None
                options = TakeOptions(self._mid_sentence, paragraphs=not typing)
                try:
                    for change in take.changes(self._loader.models(), options):
                        self.changed.emit(change)
                        if typist:
                            typist.add(change)
                finally:
                    if typist and (rest := typist.finish()).strip():
                        self._untyped.emit(rest)
        finally:
            turn.wait()  # takes end in the order in which they began
        if take.kept_audio:
            self.kept_audio.emit(take.kept_audio)
        if source.failure:
            raise source.failure

    def _leave_on_clipboard(self, text: str) -> None:
        leave_on_clipboard(text)
        self.noticed.emit("Some words could not be typed. They are on the clipboard, to paste.")
