"""Scores a punctuator on text, through the same calls that users make."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from punct_core import Mark, Punctuator, Word
from punct_core.evidence import Habit, choose_mark
from punct_core.labels import MARKS, Case
from punct_core.rolling import CENTRE, WINDOW
from punct_core.scorer import Window
from punct_core.tokens import read_token
from punct_training.corpus import find_files, read_documents
from punct_training.labelling import label_text
from punct_training.metrics import balanced_accuracy, f1

_IWSLT_MARKS = {"O": Mark.NONE, "COMMA": Mark.COMMA, "PERIOD": Mark.STOP, "QUESTION": Mark.QUESTION}
_CLITICS = ("'s", "n't", "'re", "'m", "'ll", "'ve", "'d")


@dataclass(frozen=True)
class Example:
    words: list[str]
    marks: list[int]
    cases: list[int] | None = None


def read_iwslt(path: Path) -> Example:
    """Lines of word, tab, label."""
    example = Example([], [])
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        word, _, label = line.partition("\t")
        mark, key = _IWSLT_MARKS[label.strip() or "O"], "".join(read_token(word).key.split())
        if example.words and (word in _CLITICS or not key):
            example.words[-1] += word if key else ""
            example.marks[-1] = max(example.marks[-1], mark)
        elif key:
            example.words.append(key)
            example.marks.append(mark)
    return example


def read_domains(folder: Path) -> dict[str, list[Example]]:
    """Documents without their marks, capitals and line breaks."""
    domains: dict[str, list[Example]] = {}
    for path, domain in find_files(folder).items():
        for text in map(label_text, read_documents(path)):
            cases: list[int] = [token.case for token in text.tokens]
            domains.setdefault(domain, []).append(Example(text.keys, text.marks, cases))
    return domains


def restore(punctuator: Punctuator, words: list[str], rolling: bool = False) -> Example:
    written = punctuator.punctuate(" ".join(words), rolling=rolling).split()
    cases: list[int] = [read_token(word).case for word in written]
    added = [word[len(bare) :] for word, bare in zip(written, words, strict=True)]
    return Example(words, [read_token("word" + marks).mark for marks in added], cases)


def score(pairs: Iterable[tuple[Example, Example]]) -> dict[str, float]:
    """Each pair is the truth and a punctuator's version."""
    truths, guesses = zip(*pairs, strict=True)
    truth, guess = (np.concatenate([e.marks for e in side]) for side in (truths, guesses))
    scores = {"marks F1": f1(truth, guess)}
    scores |= {mark.name.lower(): f1(truth, guess, [mark]) for mark in Mark if mark}
    if truths[0].cases is not None:
        cases = [np.concatenate([e.cases for e in side]) for side in (truths, guesses)]
        scores["capitals F1"] = f1(cases[0], cases[1], [Case.CAPITAL, Case.UPPER])
    return scores


def look_ahead(punctuator: Punctuator, example: Example) -> tuple[dict[int, float], float]:
    """F1 for each number of words in view after the mark, and the centre's balanced accuracy."""
    words = [Word(text) for text in example.words]
    windows = [Window(words[start : start + WINDOW]) for start in range(len(words) - WINDOW + 1)]
    scores = np.stack(
        [
            np.array(rows, np.float32)[:, MARKS]
            for start in range(0, len(windows), 256)
            for rows in punctuator.scorer.score(windows[start : start + 256])
        ]
    )
    truth = np.lib.stride_tricks.sliding_window_view(example.marks, WINDOW)
    guess = np.array(
        [[choose_mark(words[0], row, Habit(), False).mark for row in w] for w in scores.tolist()]
    )
    curve = {ahead: f1(truth[:, -1 - ahead], guess[:, -1 - ahead]) for ahead in range(CENTRE + 1)}
    return curve, balanced_accuracy(truth[:, CENTRE], np.exp(scores[:, CENTRE]))
