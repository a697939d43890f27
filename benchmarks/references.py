"""A folder of recordings, each with NAME.txt and, for timings, NAME.words.tsv."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from virgule.audio import Samples
from virgule.audio.recording import Recording

_SUFFIXES = {".opus", ".wav", ".flac", ".mp3", ".m4a", ".ogg"}


@dataclass(frozen=True)
class Reference:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def text(self) -> str:
        return self.path.with_suffix(".txt").read_text(encoding="utf-8-sig")

    @property
    def has_marks(self) -> bool:
        return not self.name.endswith("-nopunct")

    @property
    def has_capitals(self) -> bool:
        return self.has_marks and not self.name.endswith("-lowercase")

    def timed_words(self) -> list[tuple[str, float, float]]:
        lines = self.path.with_suffix(".words.tsv").read_text(encoding="utf-8-sig").splitlines()
        rows = (line.split("\t") for line in lines if line)
        return [(word, float(start), float(end)) for word, start, end in rows]

    def samples(self) -> Samples:
        with Recording(self.path) as recording:
            return np.concatenate(list(recording))


def find_references(folder: Path, names: list[str] | None = None) -> list[Reference]:
    """`names` are glob patterns, such as "talk-*"."""
    paths = {path for pattern in names or ["*"] for path in folder.glob(f"{pattern}.*")}
    found = [Reference(path) for path in sorted(paths) if path.suffix in _SUFFIXES]
    if not found:
        raise SystemExit(f"{folder}: no recordings here")
    return found
