"""Weighs the network's opinion of each mark against the recognizer's, the pause and the layout."""

import numpy as np

from punct_core.labels import Mark
from punct_core.runtime import Floats
from punct_core.scorer import log_softmax
from punct_core.words import Ending, HeardWord, Word

_MARKS = np.eye(len(Mark), dtype=np.float32)
_COMMA, _ENDS = _MARKS[Mark.COMMA], _MARKS[Mark.STOP] + _MARKS[Mark.QUESTION]
_FLOOR = 1e-3  # keeps a recognizer that is sure from being infinitely sure
_LONG_PAUSE = 0.6  # seconds; a longer one is as likely a speaker thinking as a sentence ending
_SHORT_PAUSE = 0.15
_LINE_BONUS = 2.0
# Missing a mark and adding a wrong one cost the same in F1, which favours a slight lean to marks.
_TEXT_LEAN = 0.3 * _COMMA + 0.2 * _ENDS

# One weight for each row of `features`, fitted by `python -m benchmarks.fit_evidence`.
WEIGHTS = np.array([1, 0.3, 0.1, 0, 0, 0, 0, 0.5, 0, 1.0], np.float32)


def features(word: HeardWord, network: Floats) -> Floats:
    """Features × marks. `network` holds the network's log-probabilities."""
    heard = np.log(np.add(word.marks, _FLOOR)) if word.marks else np.zeros(len(Mark))
    paused = min(word.pause, _SHORT_PAUSE) / _SHORT_PAUSE
    long = min(word.pause, _LONG_PAUSE) / _LONG_PAUSE
    inside = not word.at_edge
    rows = [network, heard * inside, heard * word.at_edge, _ENDS * word.at_edge]
    rows += [_COMMA, _ENDS, _COMMA * paused, _ENDS * paused, _COMMA * long, _ENDS * long]
    return np.array(rows, np.float32)


def mark_chances(word: Word, network: Floats, last: bool) -> Floats:
    """The probability of each mark after `word`. After the `last` word a sentence must end."""
    if isinstance(word, HeardWord):
        logits = WEIGHTS @ features(word, network)
    else:
        logits = network + _TEXT_LEAN + _LINE_BONUS * (word.ending == Ending.LINE) * _ENDS
    if last or word.ending == Ending.PARAGRAPH:
        logits = np.where(_ENDS, logits, -np.inf)
    return np.exp(log_softmax(logits))
