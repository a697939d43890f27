"""Weighs the network's opinion of each mark against the recognizer's, the pause and the layout."""

from collections.abc import Sequence
from math import exp, inf
from operator import add
from typing import NamedTuple

import numpy as np

from punct_core.labels import Mark
from punct_core.runtime import Floats
from punct_core.words import Ending, HeardWord, Word

_MARKS = np.eye(len(Mark), dtype=np.float32)
_COMMA, _ENDS = _MARKS[Mark.COMMA], _MARKS[Mark.STOP] + _MARKS[Mark.QUESTION]
_FLOOR = 1e-3  # keeps a recognizer that is sure from being infinitely sure
_LONG_PAUSE = 0.6  # seconds; a longer one is as likely a speaker thinking as a sentence ending
_SHORT_PAUSE = 0.15
# Missing a mark and adding a wrong one cost the same in F1, which favours a slight lean to marks.
_TEXT_LEAN = (0, 0.3, 0.2, 0.2)
_SPEECH_LEAN = (0, 0.35, 0.2, 0.2)
_LINE_LEAN = (0, 0.3, 2.2, 2.2)  # where a line ends that was not wrapped
_IN_ORDER = tuple(Mark)

# One weight for each row of `features`, fitted by `python -m benchmarks.fit_evidence`.
WEIGHTS = np.array([1, 0.3, 0.1, 0, 0, 0, 0, 0.5, 0, 1.0], np.float32)


class Choice(NamedTuple):
    mark: Mark
    chance: float = 1.0


def features(word: HeardWord, network: Sequence[float]) -> Floats:
    """Features × marks. `network` holds the network's log-probabilities."""
    heard = np.log(np.add(word.marks, _FLOOR)) if word.marks else np.zeros(len(Mark))
    paused = min(word.pause, _SHORT_PAUSE) / _SHORT_PAUSE
    long = min(word.pause, _LONG_PAUSE) / _LONG_PAUSE
    inside = not word.at_edge
    rows = [network, heard * inside, heard * word.at_edge, _ENDS * word.at_edge]
    rows += [_COMMA, _ENDS, _COMMA * paused, _ENDS * paused, _COMMA * long, _ENDS * long]
    return np.array(rows, np.float32)


def choose_mark(word: Word, network: Sequence[float], last: bool) -> Choice:
    """After the `last` word a sentence must end."""
    if isinstance(word, HeardWord):
        logits = (WEIGHTS @ features(word, network) + _SPEECH_LEAN).tolist()
    else:
        logits = list(map(add, network, _LINE_LEAN if word.ending == Ending.LINE else _TEXT_LEAN))
    if last or word.ending == Ending.PARAGRAPH:
        logits[: Mark.STOP] = -inf, -inf
    best = max(logits)
    return Choice(_IN_ORDER[logits.index(best)], 1 / sum([exp(logit - best) for logit in logits]))
