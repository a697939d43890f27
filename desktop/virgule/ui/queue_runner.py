"""Works through the queue of recordings, and feeds it from a watched folder."""

import threading
import time
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from virgule.errors import VirguleError
from virgule.library.jobs import Job, Jobs, State
from virgule.library.media import expand
from virgule.library.store import Store
from virgule.library.watcher import POLL_SECONDS, Watcher
from virgule.ui.workers import ModelLoader, Worker


class QueueRunner(Worker):
    changed = Signal()
    wrote = Signal(int, str)
    progressed = Signal(float, float)
    """The share of the current file that is done, and the seconds that it still needs."""
    finished = Signal(Path, int)

    def __init__(self, loader: ModelLoader) -> None:
        super().__init__()
        self.current: Job | None = None
        self.clerk = Worker()
        """Looks through folders, which can take a while."""
        self._loader = loader
        self._free = threading.Event()
        self._free.set()
        self._cancelled: set[int] = set()
        self._more = False
        self._watcher: Watcher | None = None
        self._watching = "", ""
        self._watch_timer = QTimer(self, interval=round(1000 * POLL_SECONDS))
        self._watch_timer.timeout.connect(self._poll)
        self.changed.connect(self.resume)
        self.ended.connect(self._after_run)

    @cached_property
    def jobs(self) -> Jobs:
        return Jobs(Store())

    def hold(self, held: bool) -> None:
        """Dictation needs the processor more."""
        (self._free.clear if held else self._free.set)()

    def add(self, paths: list[Path]) -> None:
        def add_all() -> None:
            if not (files := expand(paths)):
                raise VirguleError(f"{paths[0]}: there are no recordings in this folder")
            self._enqueue(files)

        if paths:
            self.clerk.spawn(add_all)

    def cancel(self, job: Job) -> None:
        self._cancelled.add(job.id)
        self.attempt(lambda: self.jobs.mark(job.id, State.CANCELLED))
        self.changed.emit()

    def retry(self, job: Job) -> None:
        self.attempt(lambda: self.jobs.mark(job.id, State.WAITING))
        self.changed.emit()

    def clear_finished(self) -> None:
        self.attempt(lambda: self.jobs.clear_finished())
        self.changed.emit()

    def watch(self, folder: str, format: str) -> None:
        def begin() -> None:
            self._watcher = Watcher(Path(folder), None, format, self.jobs.store)
            self._watch_timer.start()

        if (folder, format) != self._watching:
            self._watching, self._watcher = (folder, format), None
            self._watch_timer.stop()
            if folder:
                self.attempt(begin)

    def resume(self) -> None:
        self._more = self.busy
        if not self.busy:
            self.spawn(self._work)

    def _after_run(self) -> None:
        if self._more:
            self.resume()

    def _poll(self) -> None:
        if (watcher := self._watcher) and not self.clerk.busy:
            self.clerk.spawn(lambda: self._enqueue(watcher.poll()))

    def _enqueue(self, files: list[Path]) -> None:
        if files:
            self.jobs.add(files)
            self.changed.emit()

    def _work(self) -> None:
        while job := next(iter(self.jobs.waiting()), None):
            self._cancelled.discard(job.id)
            self.current = job
            self.changed.emit()
            try:
                self._transcribe(job)
            except VirguleError as error:
                self.jobs.mark(job.id, State.FAILED, str(error).removeprefix(f"{job.path}: "))
            except Exception:  # a bug: it is reported, and must not be met again at each start
                self.jobs.mark(job.id, State.FAILED, "something went wrong inside Virgule")
                raise
            finally:
                self.current = None
                self.changed.emit()

    def _transcribe(self, job: Job) -> None:
        from virgule.transcription import FileJob

        file = FileJob(job.path)
        recording, models = file.recording, self._loader.models()
        began = time.monotonic()

        def check() -> None:
            nonlocal began
            while job.id not in self._cancelled and not self._free.is_set():
                paused = time.monotonic()
                self._free.wait(0.2)
                began += time.monotonic() - paused
            if job.id in self._cancelled:
                file.cancel()

        for word in file.words(models, self._loader.settings.vocabulary, check):
            check()
            self.wrote.emit(job.id, word.text)
            if done := recording.duration and min(1, word.end / recording.duration):
                self.progressed.emit(done, (time.monotonic() - began) * (1 - done) / done)
        if job.id in self._cancelled:
            return
        transcript = file.transcript()
        document = self.jobs.store.add_transcript(transcript) if transcript.text else None
        if (watcher := self._watcher) and watcher.was_given(job.path):
            self.attempt(lambda: watcher.finish(job.path, transcript))
        note = file.notice.removeprefix(f"{job.path}: ") or ("" if document else "no speech found")
        self.jobs.mark(job.id, State.DONE, note, document)
        if document:
            self.finished.emit(job.path, document)
