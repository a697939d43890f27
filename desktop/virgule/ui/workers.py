"""Runs the models on threads of their own, and reports to the window by signals."""

import logging
import threading
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from virgule.errors import VirguleError
from virgule.settings import Settings

if TYPE_CHECKING:
    from virgule.loading import Models

_log = logging.getLogger(__name__)


class Worker(QObject):
    failed = Signal(str)
    noticed = Signal(str)
    ended = Signal()
    _returned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._jobs = 0
        self._returned.connect(self._count_return)

    @property
    def busy(self) -> bool:
        return self._jobs > 0

    def spawn(self, job: Callable[[], object]) -> None:
        self._jobs += 1
        threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Runs a quick action on this thread, reporting its failure in the same way."""
        try:
            action()
        except VirguleError as error:
            self.failed.emit(str(error))
            return False
        return True

    def _run(self, job: Callable[[], object]) -> None:
        try:
            self.attempt(job)
        except Exception as error:  # noqa: BLE001 - a bug must show, not end a thread unseen
            # Only the place is logged: an exception's own message might quote dictated text.
            _log.error("%r at\n%s", type(error), "".join(traceback.format_tb(error.__traceback__)))
            self.failed.emit(f"Something went wrong inside Virgule ({type(error).__name__}).")
        finally:
            self._returned.emit()

    def _count_return(self) -> None:
        self._jobs -= 1
        self.ended.emit()


class ModelLoader(Worker):
    """Holds one set of models, which dictation and transcription share."""

    progressed = Signal(str, object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._lock = threading.Lock()
        self._loaded: tuple[tuple[str, ...], Models] | None = None

    @property
    def ready(self) -> bool:
        return self._loaded is not None and self._loaded[0] == _choice(self.settings)

    def preload(self) -> None:
        if not self.ready:
            self.spawn(self.models)

    def models(self) -> "Models":
        """Waits for them, so it is for background threads only."""
        from virgule.loading import load_models

        with self._lock:
            if self._loaded is None or not self.ready:
                self._loaded, settings = None, self.settings
                models = load_models(settings, self.progressed.emit, self.noticed.emit)
                self._loaded = _choice(settings), models
                self.progressed.emit("", None)
            return self._loaded[1]


def _choice(settings: Settings) -> tuple[str, ...]:
    return settings.model, settings.language, settings.device, settings.punctuator, settings.style
