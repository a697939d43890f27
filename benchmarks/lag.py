"""How long after a word is spoken it is shown, it is final, and its mark is final."""

from collections.abc import Sequence

from benchmarks.accuracy import align
from benchmarks.processes import Event
from benchmarks.references import Reference
from punct_core.tokens import read_token


def lags(reference: Reference, events: Sequence[Event]) -> dict[str, list[float]]:
    """Only words that were recognised rightly are timed, and only marks that were written."""
    final = ""
    screen: list[str] = []
    shown: dict[int, float] = {}  # the last time that the word in each place was respelt
    settled: dict[int, float] = {}
    marked: dict[int, float] = {}
    for event in events:
        final += event.final
        keys = [read_token(word).key for word in (final + event.draft).split()]
        for place, key in enumerate(keys):
            if screen[place : place + 1] != [key]:
                shown[place] = event.seconds
        screen = keys
        for place, word in enumerate(final.split()):
            settled.setdefault(place, event.seconds)
            if read_token(word).mark:
                marked.setdefault(place, event.seconds)
    spoken = reference.timed_words()
    truth = [read_token(word).key for word, _, _ in spoken]
    ends = {
        place: spoken[index][2]
        for index, place in align(truth, screen)
        if index is not None and place is not None and truth[index] == screen[place]
    }
    return {
        name: [times[place] - end for place, end in ends.items() if place in times]
        for name, times in (("shown", shown), ("final", settled), ("mark", marked))
    }
