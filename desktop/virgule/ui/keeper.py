"""Keeps the page's text from one launch to the next, and offers back interrupted takes."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal

from virgule.errors import VirguleError
from virgule.files import data_folder, read_text, write_atomically
from virgule.ui.banner import Banner
from virgule.ui.page import Page
from virgule.ui.workers import ModelLoader, Worker

if TYPE_CHECKING:
    from virgule.journal import InterruptedTake

_SAVE_AFTER_MS = 1000
_RECOGNISABLE = 12  # characters by which a take's text is known to be on the page already


class Keeper(Worker):
    _found = Signal(list)
    _recovered = Signal(object, str)

    def __init__(self, page: Page, offer: Banner, loader: ModelLoader) -> None:
        super().__init__()
        self._page, self._offer, self._loader = page, offer, loader
        self._restored = False
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._timer.timeout.connect(self.save)
        self._found.connect(self._make_offer)
        self._recovered.connect(self._add)

    def restore(self) -> None:
        try:
            if _path().exists():
                self._page.append_text(read_text(_path()))
                self._page.document().clearUndoRedoStacks()
            self._restored = True  # a file that could not be read must not be written over
        except VirguleError as error:
            self.failed.emit(str(error))
        self._page.textChanged.connect(self._save_soon)
        self.spawn(self._look_for_takes)

    def save(self) -> bool:
        """Whether the text is now safe on disk."""
        self._timer.stop()
        try:
            if self._restored:  # with history off, nothing that was said stays on disk
                write_atomically(_path(), self._page.toPlainText() * self._loader.settings.history)
        except VirguleError as error:
            self.failed.emit(f"The text could not be kept for next time. {error}")
            return False
        return self._restored

    def _save_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _look_for_takes(self) -> None:
        from virgule.journal import interrupted_takes

        if takes := interrupted_takes():
            self._found.emit(takes)

    def _make_offer(self, takes: list["InterruptedTake"]) -> None:
        seconds = sum(take.seconds for take in takes)

        def discard() -> None:
            for take in takes:
                take.discard()

        self._offer.show_message(
            f"Virgule was interrupted during {seconds:.0f} seconds of dictation.",
            choices={
                "Recover": lambda: self.spawn(lambda: self._recover(takes)),
                "Discard": discard,
            },
        )

    def _recover(self, takes: list["InterruptedTake"]) -> None:
        from virgule.recovery import recover

        for take in takes:
            self._recovered.emit(take, recover(self._loader.models(), take))

    def _add(self, take: "InterruptedTake", text: str) -> None:
        shown = self._page.toPlainText()
        place = shown.rfind(text[:_RECOGNISABLE])
        if place >= 0 and text.startswith(shown[place:]):
            text = text.removeprefix(shown[place:])
        else:
            self._page.begin_paragraph()
        self._page.append_text(text)
        if self.save():
            take.discard()


def _path() -> Path:
    return data_folder() / "page.txt"
