"""Keeps each take's sound and text on disk as they come, so that a crash loses neither.

A take is a folder in `data/journal`. `sound.pcm` is 16 kHz mono, 16-bit little-endian.
`text.jsonl` has a line `{"erased": COUNT, "final": TEXT, "until": SECONDS}` for each `Change`,
where `until` is how far into the sound the text then reached.
`lock` is held while the take is alive.
"""

import json
import os
import shutil
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from virgule.audio import RATE, Samples
from virgule.errors import VirguleError
from virgule.files import data_folder, failure
from virgule.take_options import Change

_SOUND, _TEXT, _LOCK = "sound.pcm", "text.jsonl", "lock"
_SAMPLE = np.dtype("<i2")
_FULL_SCALE = 32767


class Journal:
    """If the disk refuses, the user is told once and the take goes on without it."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._folder: Path | None = None
        self._failed = False
        try:
            root = data_folder() / "journal"
            root.mkdir(exist_ok=True)
            self._folder = Path(tempfile.mkdtemp(dir=root, prefix=time.strftime("%Y%m%d-%H%M%S-")))
            self._lock = FileLock(self._folder / _LOCK, thread_local=False)
            self._lock.acquire()
        except (OSError, VirguleError) as error:
            self._folder = None
            self._give_up(error)

    @property
    def is_whole(self) -> bool:
        return not self._failed

    def add_sound(self, samples: Samples) -> None:
        self._append(_SOUND, (samples.clip(-1, 1) * _FULL_SCALE).astype(_SAMPLE).tobytes())

    def add_text(self, change: Change, until: float) -> None:
        entry = {"erased": change.erased, "final": change.final, "until": until}
        self._append(_TEXT, json.dumps(entry).encode() + b"\n")

    def save_sound(self) -> Path:
        """Copies the take's sound to a WAV file in `data/recordings`."""
        if self._failed or self._folder is None:
            raise VirguleError("The sound could not be kept")
        path = data_folder() / "recordings" / f"{self._folder.name}.wav"
        try:
            path.parent.mkdir(exist_ok=True)
            with wave.open(str(path), "wb") as target, (self._folder / _SOUND).open("rb") as source:
                target.setparams((1, _SAMPLE.itemsize, RATE, 0, "NONE", ""))
                while data := source.read(1 << 20):
                    target.writeframesraw(data)
        except OSError as error:
            raise failure(path, error) from error
        return path

    def close(self, finished: bool) -> None:
        """An unfinished take is left to be recovered."""
        folder, self._folder = self._folder, None
        if folder:
            self._lock.release()
            if finished or not (folder / _SOUND).exists():
                shutil.rmtree(folder, ignore_errors=True)

    def _append(self, name: str, data: bytes) -> None:
        if (folder := self._folder) and not self._failed:
            try:
                with open(folder / name, "ab", opener=_private) as file:
                    file.write(data)
            except OSError as error:
                self._give_up(failure(folder, error))

    def _give_up(self, error: Exception) -> None:
        self._failed = True
        self._notify(f"{error}. Dictation goes on, but could not be recovered after a crash.")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class InterruptedTake:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.text, self.until = "", 0.0
        with suppress(FileNotFoundError, ValueError):  # a kill can cut the last line short
            for line in (folder / _TEXT).read_bytes().splitlines():
                entry = json.loads(line)
                self.text = Change(entry["final"], erased=entry["erased"]).applied_to(self.text)
                self.until = entry["until"]

    @property
    def seconds(self) -> float:
        return (self._folder / _SOUND).stat().st_size / _SAMPLE.itemsize / RATE

    def sound(self, start_seconds: float = 0) -> Iterator[Samples]:
        with (self._folder / _SOUND).open("rb") as file:
            file.seek(round(start_seconds * RATE) * _SAMPLE.itemsize)
            while data := file.read(RATE * _SAMPLE.itemsize):
                whole = np.frombuffer(data, _SAMPLE, len(data) // _SAMPLE.itemsize)
                yield whole.astype(np.float32) / np.float32(_FULL_SCALE)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def interrupted_takes() -> list[InterruptedTake]:
    """Oldest first. Takes that some process is still recording are left out."""
    takes = []
    with suppress(VirguleError):  # with no data folder, nothing was journalled
        for sound in sorted(data_folder().glob(f"journal/*/{_SOUND}")):
            with suppress(Timeout, OSError), FileLock(sound.with_name(_LOCK), timeout=0):
                takes.append(InterruptedTake(sound.parent))
    return takes
