"""The list of well-known shorthand."""

from pathlib import Path
from typing import NamedTuple

GLOSSARY = "shorthand.txt"


class Entry(NamedTuple):
    readings: tuple[str, ...]
    is_also_standard: bool


def read_glossary(path: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            forms, _, meanings = line.partition("=")
            readings = tuple(reading.strip() for reading in meanings.split("|"))
            entries |= {f.rstrip("?"): Entry(readings, f.endswith("?")) for f in forms.split()}
    return entries
