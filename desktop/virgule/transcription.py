"""From a recording to finished, timed words."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, takewhile, tee
from pathlib import Path

from punct_core import HeardWord
from virgule.audio import Samples
from virgule.audio.clock import clock
from virgule.audio.envelope import Envelope
from virgule.audio.recording import Recording
from virgule.errors import VirguleError
from virgule.library.speakers import labelled_text
from virgule.library.transcript import TimedWord, Transcript
from virgule.loading import Models
from virgule.rules.vocabulary import Vocabulary, with_terms
from virgule.speech.foreign import ADVICE
from virgule.speech.hearing import with_pauses
from virgule.speech.pieces import cut_pieces, hear_pieces
from virgule.verbatim import verbatim

_PLACES_NAMED = 5


def transcribe(
    models: Models,
    blocks: Iterable[Samples],
    terms: Sequence[str] = (),
    on_foreign: Callable[[float], None] = lambda _: None,
) -> Generator[TimedWord, None, None]:
    """Words come out while the sound is still being read. Close the iterator to cancel."""
    pieces = cut_pieces(blocks)
    if (first := next(pieces, None)) is None:
        return
    language = models.language or models.recognizer.detect_language(first)
    with closing(
        hear_pieces(models.recognizer.steered(terms), chain([first], pieces), language, on_foreign)
    ) as heard:
        words, copies = tee(with_terms(with_pauses(heard), Vocabulary(terms)))
        texts = models.punctuator.write(copies) if language == "en" else _as_heard(copies)
        for text, word in zip(texts, words, strict=True):
            yield TimedWord(text, word.start, word.end, word.confidence)


def _as_heard(words: Iterable[HeardWord]) -> Iterator[str]:
    return ("".join(verbatim(word, first=not index)) for index, word in enumerate(words))


class FileJob:
    """Transcribes one file. Opening it needs no model, so a bad file is refused at once."""

    def __init__(self, path: Path) -> None:
        self._envelope = Envelope()
        self.recording = Recording(path, self._envelope)
        self._words: list[TimedWord] = []
        self._foreign: list[float] = []
        self.cancelled = False

    def cancel(self) -> None:
        """From any thread: `words` soon ends."""
        self.cancelled = True

    def words(
        self, models: Models, terms: Sequence[str], on_block: Callable[[], None] = lambda: None
    ) -> Iterator[TimedWord]:
        """`on_block` is called as each second is read. It may wait."""

        def blocks() -> Iterator[Samples]:
            for block in self.recording:
                on_block()
                if self.cancelled:
                    return
                yield block

        stream = transcribe(models, blocks(), terms, self._foreign.append)
        with self.recording, closing(stream) as words:
            for word in takewhile(lambda _: not self.cancelled, words):
                self._words.append(word)
                yield word
        if self._foreign and not self._words:
            raise VirguleError(f"{self.recording.path}: this {ADVICE}")

    @property
    def notice(self) -> str:
        """What is missing from the transcript and why, if anything is."""
        notes = [self.recording.damage] if self.recording.damage else []
        if self._foreign:
            places = ", ".join(map(clock, sorted(self._foreign)[:_PLACES_NAMED]))
            places += " and later" * (len(self._foreign) > _PLACES_NAMED)
            notes.append(f"{self.recording.path}: left out the speech at {places}, which {ADVICE}")
        return "; ".join(notes)

    def transcript(self) -> Transcript:
        """Of the words so far."""
        path, words = self.recording.path, list(self._words)
        text = labelled_text(words, self._envelope)
        return Transcript(path.stem, text, words, str(path.resolve()), self._envelope.peaks())
