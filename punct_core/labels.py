"""What the network decides about each word, and where each decision lies in its output."""

from enum import IntEnum


class Mark(IntEnum):
    """The mark that follows a word."""

    NONE = 0
    COMMA = 1
    STOP = 2
    QUESTION = 3

    @property
    def text(self) -> str:
        return ("", ",", ".", "?")[self]

    @property
    def ends_sentence(self) -> bool:
        return self >= Mark.STOP


class Case(IntEnum):
    """How a word is written in the middle of a sentence."""

    LOWER = 0
    CAPITAL = 1
    UPPER = 2


# Columns of the network's output for one word. Each group is a distribution of its own.
MARKS = slice(0, 4)
CASES = slice(4, 7)
PARAGRAPH = slice(7, 9)  # given that the sentence ends: the paragraph goes on, or ends too
HEADS = (MARKS, CASES, PARAGRAPH)
OUTPUTS = PARAGRAPH.stop

# Zero means "unknown" in both of the network's side inputs; known values count from one.
UNKNOWN = 0


def hint_id(mark: Mark | None) -> int:
    return UNKNOWN if mark is None else mark + 1
