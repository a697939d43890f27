"""Reads folders of text into flat arrays of labelled words."""

import json
import lzma
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from punct_core.labels import Mark
from punct_training.labelling import IGNORE, Labelled, label_text

_SUFFIXES = (".txt", ".jsonl", ".jsonl.xz")
_WORDS_TO_JUDGE_COMMAS = 100
_MIN_WORDS = 1000
_SAMPLED_RUN = 250


class CorpusError(ValueError):
    """Text that cannot be trained on; the message names the file and the cause."""


@dataclass(frozen=True)
class Corpus:
    keys: list[str]
    """Each distinct word once."""
    words: NDArray[np.int32]
    """Indexes into `keys`, in reading order."""
    labels: NDArray[np.int8]
    """Words × (mark, case, paragraph break, index into `domains`)."""
    domains: tuple[str, ...]
    spellings: Counter[str]
    """How often each written form occurs in the middle of a sentence."""

    def is_name(self, key: str) -> bool:
        """Whether it mostly has a capital in mid-sentence, and is not "I"."""
        return self.spellings[key.capitalize()] > self.spellings[key] and key.split("'")[0] != "i"

    def hold_out(self) -> tuple["Corpus", "Corpus"]:
        """Splits off the last twentieth of each domain for validation."""
        held = np.zeros(len(self.words), bool)
        for domain in range(len(self.domains)):
            places = np.flatnonzero(self.labels[:, 3] == domain)
            held[places[len(places) * 19 // 20 :]] = True
        return self._part(~held), self._part(held)

    def only(self, domain: str) -> "Corpus":
        if domain not in self.domains:
            raise CorpusError(f"no domain {domain!r}; the text has {', '.join(self.domains)}")
        return self._part(self.labels[:, 3] == self.domains.index(domain))

    def sample(self, words: int) -> "Corpus":
        """About that many words, in runs spread evenly over the text."""
        runs = np.arange(len(self.words)) // _SAMPLED_RUN
        return self._part(runs % max(1, len(self.words) // words) == 0)

    def _part(self, chosen: NDArray[np.bool_]) -> "Corpus":
        return replace(self, words=self.words[chosen], labels=self.labels[chosen])


def find_files(folder: Path) -> dict[Path, str]:
    """Each text file with its domain: the subfolder it is in, or else its own name."""
    files = {
        path: path.relative_to(folder).parts[0].split(".")[0]
        for path in sorted(folder.rglob("*"))
        if path.name.lower().endswith(_SUFFIXES)
    }
    if not files:
        raise CorpusError(f"{folder}: no {', '.join(_SUFFIXES)} files here")
    return files


def read_documents(path: Path) -> Iterator[str]:
    if path.suffix.lower() == ".txt":
        with _opened(path) as file:
            yield _unwrap(file.read())
    else:
        yield from (text for (text,) in read_records(path, ("text",)))


def read_word_lists(paths: Iterable[Path]) -> set[str]:
    words: set[str] = set()
    for path in paths:
        with _opened(path) as file:
            words.update(file.read().split())
    return words


def read_records(path: Path, fields: tuple[str, ...]) -> Iterator[list[str]]:
    """The named fields of each line of JSON."""
    try:
        with _opened(path) as file:
            for record in (json.loads(line) for line in file if line.strip()):
                yield [record[field] for field in fields]
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        wanted = " and ".join(f'a "{field}"' for field in fields)
        raise CorpusError(f"{path}: each line must be a JSON object with {wanted}") from error


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    opener = lzma.open if path.suffix.lower() == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise CorpusError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except (lzma.LZMAError, EOFError) as error:
        raise CorpusError(f"{path}: damaged archive ({error})") from error


def _unwrap(text: str) -> str:
    """Where empty lines divide the paragraphs, other line breaks are only wrapping."""
    paragraphs = text.strip().split("\n\n")
    if len(paragraphs) == 1:
        return text
    return "\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs)


def read_corpus(folder: Path, min_comma_rate: float = 0.0) -> Corpus:
    """Leaves out documents with fewer than `min_comma_rate` commas per hundred words."""
    files = find_files(folder)
    domains = tuple(sorted(set(files.values())))
    read = partial(_read_file, domains=domains, min_comma_rate=min_comma_rate)
    with ProcessPoolExecutor() as pool:
        parts = list(pool.map(read, files, files.values()))
    index: dict[str, int] = {}
    words = []
    spellings: Counter[str] = Counter()
    for part in parts:
        shared = np.array([index.setdefault(key, len(index)) for key in part.keys], np.int32)
        words.append(shared[part.words])
        spellings.update(part.spellings)
    labels = np.concatenate([part.labels for part in parts])
    return Corpus(list(index), np.concatenate(words), labels, domains, spellings)


def read_split(text: Path, dev: Path | None, min_comma_rate: float = 0.0) -> tuple[Corpus, Corpus]:
    """Text to train on, and text to validate on."""
    corpus = read_corpus(text, min_comma_rate)
    if len(corpus.words) < _MIN_WORDS:
        raise CorpusError(f"{text}: training needs at least {_MIN_WORDS} words")
    return (corpus, read_corpus(dev)) if dev else corpus.hold_out()


def _read_file(path: Path, domain: str, domains: tuple[str, ...], min_comma_rate: float) -> Corpus:
    index: dict[str, int] = {}
    words: list[int] = []
    labels = [np.zeros((0, 4), np.int8)]
    spellings: Counter[str] = Counter()
    for text in map(label_text, read_documents(path)):
        if _is_short_of_commas(text, min_comma_rate):
            continue
        words += [index.setdefault(key, len(index)) for key in text.keys]
        domain_column = [domains.index(domain)] * len(text.marks)
        labels.append(np.array([text.marks, text.cases, text.breaks, domain_column], np.int8).T)
        cased = zip(text.tokens, text.cases, strict=True)
        spellings.update(token.word for token, case in cased if case != IGNORE)
    return Corpus(
        list(index), np.array(words, np.int32), np.concatenate(labels), domains, spellings
    )


def _is_short_of_commas(text: Labelled, min_comma_rate: float) -> bool:
    count = len(text.marks)
    judged = count >= _WORDS_TO_JUDGE_COMMAS
    return judged and 100 * text.marks.count(Mark.COMMA) < min_comma_rate * count


def mixed_case_spellings(corpus: Corpus) -> dict[str, str]:
    """Words such as "iPhone" and "McDonald", which no case class describes."""
    totals: Counter[str] = Counter()
    for word, count in corpus.spellings.items():
        totals[word.lower()] += count
    return {
        word.lower(): word
        for word, count in sorted(corpus.spellings.items())
        if count >= 4
        and count > 0.6 * totals[word.lower()]
        and word.isascii()
        and word.replace("'", "").replace("-", "").isalnum()
        and word not in (word.lower(), word.capitalize(), word.upper())
    }
