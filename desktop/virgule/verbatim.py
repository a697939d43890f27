"""Text in languages other than English, which keeps Whisper's own marks and capitals."""

from collections.abc import Sequence

from punct_core import Update, Word


def verbatim(word: Word, first: bool) -> tuple[str, str]:
    """The word with the space before it, and its marks."""
    token = word.token
    space = "" if first else " " if word.space is None else word.space
    return space + token.lead + token.word, token.trail


class VerbatimBuffer:
    """Takes the place of `RollingBuffer`. A mark is final once the word after it is firm."""

    def __init__(self) -> None:
        self.last_final: Word | None = None
        self._written = 0  # words whose letters are final
        self._mark = ""  # the last such word's, until it is final too
        self._mark_final = True
        self._draft = ""

    def revise(self, first: int, words: Sequence[Word], firm: int) -> Update:
        final = draft = ""
        for number, word in enumerate(words, first):
            letters, marks = verbatim(word, first=not number)
            if number == self._written - 1 and not self._mark_final:
                self._mark = marks
            elif self._written <= number < first + firm:
                final += self._mark + letters
                self._written, self._mark, self._mark_final = number + 1, marks, False
                self.last_final = word
            elif number >= self._written:
                draft += letters + marks
        self._draft = draft
        return Update(final, self._mark + draft)

    def settle(self, finished: bool = False) -> Update:
        if not finished:
            return Update("", self._mark + self._draft)
        mark, self._mark, self._mark_final = self._mark, "", True
        return Update(mark, self._draft)

    def flush(self) -> Update:
        update = self.settle(finished=True)
        return Update(update.final + update.draft)
