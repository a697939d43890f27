"""Divides a long run of words into windows that overlap."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def overlapping(
    items: Iterable[Item], size: Callable[[Item], int], limit: int, margin: int
) -> Iterator[tuple[list[Item], slice]]:
    """Windows of sizes under `limit`, each with the part that it decides.

    The other `margin` items at each end are only context.
    """
    held: list[Item] = []
    total, context = 0, 0
    for item in items:
        added = size(item)
        if total + added >= limit:
            yield held, slice(context, -margin)
            held, context = held[-2 * margin :], margin
            total = sum(map(size, held))
        held.append(item)
        total += added
    if held:
        yield held, slice(context, None)
