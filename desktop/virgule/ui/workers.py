"""Runs the models on threads of their own, and reports to the window by signals."""

import logging
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from virgule.errors import VirguleError
from virgule.settings import Settings

if TYPE_CHECKING:
    from virgule.audio import Samples
    from virgule.audio.source import Source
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

    def _run(self, job: Callable[[], object]) -> None:
        try:
            job()
        except VirguleError as error:
            self.failed.emit(str(error))
        except Exception as error:  # a bug must show in the window, not end a thread unseen
            _log.exception("A background job failed")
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
    return settings.model, settings.language, settings.device, settings.style


class Dictator(Worker):
    updated = Signal(str, str)
    """Final text to add, and the draft that replaces the last one."""

    def __init__(self, loader: ModelLoader) -> None:
        super().__init__()
        self._loader = loader
        self._source: Source | None = None
        self.listening = False
        self.ended.connect(self.stop)

    def peak(self) -> float:
        return self._source.level if self._source else 0.0

    def start(self, mid_sentence: bool) -> None:
        from virgule.audio.microphone import Microphone

        source = self._source = Microphone(self._loader.settings.microphone, self.noticed.emit)
        self.listening = True
        self.spawn(lambda: self._dictate(source, mid_sentence))

    def stop(self) -> None:
        self.listening = False
        if self._source:
            self._source.stop()

    def _dictate(self, source: "Source", mid_sentence: bool) -> None:
        from virgule.take import Take

        with Take(source, self.noticed.emit) as take:
            for update in take.updates(self._loader.models(), mid_sentence):
                self.updated.emit(update.final, update.draft)
        if source.failure:
            raise source.failure


class Transcriber(Worker):
    began = Signal(str)
    wrote = Signal(str)
    progressed = Signal(float)

    def __init__(self, loader: ModelLoader) -> None:
        super().__init__()
        self._loader = loader
        self._cancelled = threading.Event()
        self._turn = threading.Lock()

    def start(self, paths: list[Path]) -> None:
        if self._cancelled.is_set():
            self._cancelled = threading.Event()
        cancelled = self._cancelled
        self.spawn(lambda: self._transcribe_all(paths, cancelled))

    def cancel(self) -> None:
        self._cancelled.set()

    def _transcribe_all(self, paths: list[Path], cancelled: threading.Event) -> None:
        with self._turn:
            for path in paths:
                try:
                    if not cancelled.is_set():
                        self._transcribe(path, cancelled)
                except VirguleError as error:
                    self.failed.emit(str(error))

    def _transcribe(self, path: Path, cancelled: threading.Event) -> None:
        from virgule.audio.recording import Recording
        from virgule.transcription import transcribe

        with Recording(path) as recording:
            self.began.emit(path.name)

            def blocks() -> Iterator["Samples"]:
                for block in takewhile(lambda _: not cancelled.is_set(), recording):
                    self.progressed.emit(recording.seconds_read / (recording.duration or math.inf))
                    yield block

            heard = False
            with closing(transcribe(self._loader.models(), blocks())) as words:
                for word in takewhile(lambda _: not cancelled.is_set(), words):
                    self.wrote.emit(word.text)
                    heard = True
        if recording.damage or not (heard or cancelled.is_set()):
            self.noticed.emit(recording.damage or f"{path.name}: no speech was found.")
