"""From a recording to finished, timed words."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, tee

from punct_core import HeardWord
from virgule.audio import Samples
from virgule.loading import Models
from virgule.speech.hearing import with_pauses
from virgule.speech.pieces import cut_pieces, hear_pieces
from virgule.verbatim import verbatim


@dataclass(frozen=True, slots=True)
class TimedWord:
    text: str
    """With the space or paragraph break before it and the marks after it."""
    start: float
    end: float
    confidence: float


def transcribe(models: Models, blocks: Iterable[Samples]) -> Generator[TimedWord, None, None]:
    """Words come out while the recording is still being read. Close the iterator to cancel."""
    pieces = cut_pieces(blocks)
    if (first := next(pieces, None)) is None:
        return
    language = models.language or models.recognizer.detect_language(first)
    heard = hear_pieces(models.recognizer, chain([first], pieces), language)
    words, copies = tee(with_pauses(heard))
    texts = models.punctuator.write(copies) if language == "en" else _as_heard(copies)
    for text, word in zip(texts, words, strict=True):
        yield TimedWord(text, word.start, word.end, word.confidence)


def _as_heard(words: Iterable[HeardWord]) -> Iterator[str]:
    return ("".join(verbatim(word, first=not index)) for index, word in enumerate(words))
