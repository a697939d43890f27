"""Changes to a text."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Change:
    """`text[start:end]` becomes `new`."""

    start: int
    end: int
    new: str


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    """The changes must be in order, and not overlap."""
    parts: list[str] = []
    done = 0
    for change in changes:
        parts += text[done : change.start], change.new
        done = change.end
    return "".join(parts) + text[done:]
