"""Scores for words, marks and capitals."""

from collections.abc import Iterable, Sequence

import jiwer
import numpy as np
from numpy.typing import ArrayLike, NDArray
from whisper_normalizer.english import EnglishTextNormalizer

from punct_core.labels import Mark

normalise = EnglishTextNormalizer()


def word_error_rate(truths: Iterable[str], guesses: Iterable[str]) -> float:
    """In percent, pooled, after Whisper's English normaliser."""
    return 100 * jiwer.wer(list(map(normalise, truths)), list(map(normalise, guesses)))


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
