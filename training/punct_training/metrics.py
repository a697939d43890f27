"""Scores for marks and capitals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from punct_core.labels import Mark


def f1(truth: ArrayLike, guess: ArrayLike, classes: Sequence[int] = tuple(Mark)[1:]) -> float:
    """Micro F1 over `classes`, in percent. By default: comma, full stop and question mark."""
    truth, guess = np.asarray(truth), np.asarray(guess)
    wanted, given = np.isin(truth, classes), np.isin(guess, classes)
    return float(200 * (wanted & (truth == guess)).sum() / max(1, wanted.sum() + given.sum()))


def balanced_accuracy(truth: NDArray[np.int64], chances: NDArray[np.float32]) -> float:
    """Accuracy over space, comma and sentence end, were the three equally frequent.

    Each class is weighed by the inverse of how often the network itself expects it.
    """
    three = np.column_stack([chances[:, : Mark.STOP], chances[:, Mark.STOP :].sum(1)])
    guess, truth = (three / three.mean(0)).argmax(1), np.minimum(truth, Mark.STOP)
    return float(100 * np.mean([(guess[truth == mark] == mark).mean() for mark in range(3)]))
