"""Finds the recordings in a folder that are complete and have not been transcribed."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from virgule.files import write_atomically
from virgule.library.export import export_into, render
from virgule.library.media import recordings_in
from virgule.library.store import Store
from virgule.library.transcript import Transcript

POLL_SECONDS = 1.0  # polling also works on network shares, where change notices do not
_QUIET_SECONDS = 5.0
_HEADER_BYTES = 4096  # recorders rewrite these as a file grows

_Stamp = tuple[int, int]


class Watcher:
    """What was done is kept in the store, so a restart neither repeats nor misses a file."""

    def __init__(self, folder: Path, output: Path | None, format: str, store: Store) -> None:
        self.folder, self._output, self._format, self._store = (
            folder.resolve(),
            output,
            format,
            store,
        )
        self._changed: dict[Path, tuple[_Stamp, float]] = {}
        self._given: dict[Path, _Stamp] = {}

    def poll(self) -> list[Path]:
        """Each version of a file is given once, when it has stopped changing."""
        ready, now = [], time.monotonic()
        for path in recordings_in(self.folder):
            with suppress(OSError):  # it may be moved away, or locked by what is copying it
                stamp = path.stat().st_size, path.stat().st_mtime_ns
                if self._changed.get(path, (None,))[0] != stamp:
                    self._changed[path] = stamp, now
                if (
                    now - self._changed[path][1] >= _QUIET_SECONDS
                    and self._given.get(path) != stamp
                ):
                    ready += [] if self._is_done(path, stamp) else [path]
                    self._given[path] = stamp
        return ready

    def was_given(self, path: Path) -> bool:
        return path in self._given

    def finish(self, path: Path, transcript: Transcript) -> Path:
        """Writes the output. That of a file which has since grown is replaced, unless edited."""
        size, modified = self._given[path]
        output = self._outdated_output(path)
        if output:
            write_atomically(output, render(transcript, self._format))
        else:
            output = export_into(self._output or path.parent, transcript, self._format)
        with suppress(OSError):  # a file that has gone needs no record
            values = _key(path), size, _digest(path, size), modified, _key(output), _digest(output)
            self._store.run("INSERT OR REPLACE INTO watched VALUES (?, ?, ?, ?, ?, ?)", *values)
        return output

    def _record(self, path: Path) -> tuple[int, str, int, str, str] | None:
        rows = self._store.run("SELECT * FROM watched WHERE path = ?", _key(path))
        return rows[0][1:] if rows else None

    def _is_done(self, path: Path, stamp: _Stamp) -> bool:
        if (record := self._record(path)) is None:
            return False
        size, digest, modified, *_ = record
        return stamp[0] == size and (stamp[1] == modified or _digest(path, size) == digest)

    def _outdated_output(self, path: Path) -> Path | None:
        if record := self._record(path):
            size, digest, _, name, output_digest = record
            output = Path(json.loads(name))
            with suppress(OSError):
                same = _digest(path, size) == digest and _digest(output) == output_digest
                return output if same and output.suffix == f".{self._format}" else None
        return None


def _key(path: Path) -> str:
    """As JSON, since SQLite refuses a name that is not valid Unicode."""
    return json.dumps(str(path.resolve()))


def _digest(path: Path, size: int | None = None) -> str:
    """Of the whole file, or of its first `size` bytes less the header."""
    with path.open("rb") as file:
        if size is None:
            return hashlib.file_digest(file, "sha256").hexdigest()
        digest = hashlib.sha256()
        file.seek(min(_HEADER_BYTES, size // 2))
        while data := file.read(min(1 << 20, size - file.tell())):
            digest.update(data)
        return digest.hexdigest()
