"""Transcribes files for the command line: several at once, but reported in order."""

import queue
import sys
import threading
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import typer

from punct_core.devices import cores
from virgule.cli.console import ProgressLine, tell
from virgule.errors import VirguleError
from virgule.library.export import render
from virgule.library.transcript import TimedWord, Transcript
from virgule.loading import Models, load_models
from virgule.settings import Settings
from virgule.transcription import FileJob

_MOST_FILES_AT_ONCE = 6


class _Running:
    """A file's words, which are made on a thread of their own and wait here to be read."""

    def __init__(self, job: FileJob, words: Iterator[TimedWord]) -> None:
        self.job = job
        self._made: queue.SimpleQueue[TimedWord | Exception | None] = queue.SimpleQueue()
        threading.Thread(target=self._make, args=(words,)).start()

    def __iter__(self) -> Iterator[TimedWord]:
        while (item := self._made.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item

    def _make(self, words: Iterator[TimedWord]) -> None:
        try:
            for word in words:
                self._made.put(word)
        except Exception as error:  # noqa: BLE001 - raised again on the reading thread
            self._made.put(error)
        self._made.put(None)


class FileWorker:
    def __init__(self, settings: Settings) -> None:
        self.failed = False
        self._settings = settings
        self._progress = ProgressLine()

    @cached_property
    def _models(self) -> Models:
        try:
            return load_models(self._settings, self._progress, tell, live=False)
        except VirguleError as error:  # it would be the same for every file
            tell(str(error))
            raise typer.Exit(1) from error
        finally:
            self._progress.clear()

    def transcribe(
        self, paths: list[Path], printed: str | None
    ) -> Iterator[tuple[Path, Transcript]]:
        """Prints each result in the `printed` format, if any. Failures are told, and left out."""
        # The next files keep the cores busy while the last pieces of this one finish.
        at_once = min(_MOST_FILES_AT_ONCE, max(2, cores() // 2))
        waiting, running = deque(paths), deque[_Running]()
        try:
            while waiting or running:
                try:
                    if waiting and len(running) < at_once:
                        job = FileJob(waiting.popleft())
                        running.append(
                            _Running(job, job.words(self._models, self._settings.vocabulary))
                        )
                    else:
                        first = running.popleft()
                        yield first.job.recording.path, self._report(first, printed)
                except VirguleError as error:
                    tell(str(error))
                    self.failed = True
        finally:
            for unfinished in running:
                unfinished.job.cancel()

    def _report(self, running: _Running, printed: str | None) -> Transcript:
        job, recording = running.job, running.job.recording
        # With several channels, the speakers are known only at the end.
        streamed = printed == "txt" and recording.channels == 1
        metered = sys.stderr.isatty() and not (streamed and sys.stdout.isatty())
        try:
            for word in running:
                if streamed:
                    print(word.text, end="", flush=True)
                if metered and recording.duration:
                    self._progress(recording.path.name, word.end / recording.duration)
        except KeyboardInterrupt:
            printed = printed or "txt"  # what was heard is shown, but no partial file is left
            raise
        finally:
            job.cancel()
            self._progress.clear()
            transcript = job.transcript()
            if streamed:
                print(end="\n" if transcript.text else "", flush=True)
            elif printed and (transcript.text or sys.exception() is None):
                sys.stdout.buffer.write(render(transcript, printed))
                sys.stdout.buffer.flush()
        if job.notice:
            tell(job.notice)
        return transcript
