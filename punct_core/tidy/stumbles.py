"""Takes out of a line the words that the tagger marks, where that is plainly safe."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from punct_core.labels import Case, Mark
from punct_core.tidy.cues import (
    CUE_COMPANY,
    CUES,
    CUES_IN_PHRASES,
    FILLERS,
    FLUENT_DOUBLES,
    ORDINARY,
)
from punct_core.tidy.guards import is_number, is_vital
from punct_core.tidy.tagger import Spoken
from punct_core.tidy.usage import Usage
from punct_core.tokens import Token, read_token

# The `_doubt` that is allowed where a span ends in a cue, is said again, or has neither sign.
# A stumble that is left can still be read; a wrong cut cannot.
_DOUBT_IF_CUED, _DOUBT_IF_REPEATED, _DOUBT_OTHERWISE = 2.5, 1.2, 0.25
_NEARLY_MARKED, _SURE_CUE = 0.35, 0.95
_DOUBT_REACH = 2  # words
LONGEST_LATE_CORRECTION = 6  # words
_BRACKETS = re.compile(r"[][(){}\"“”]")


class Line:
    """A line's words. What is no word, such as a dash or an emoji, stays with the word before."""

    def __init__(self, text: str, usage: Usage) -> None:
        self._usage = usage
        self._tokens: list[Token] = []
        starts = []
        for piece in re.finditer(r"\S+", text):
            token = read_token(piece[0])
            if token.key:
                starts.append(piece.start())
                self._tokens.append(token)
            elif self._tokens and token.mark > self._tokens[-1].mark:
                self._tokens[-1] = self._tokens[-1]._replace(mark=token.mark)
        starts.append(len(text.rstrip()))
        self._pieces = [text[start:end] for start, end in pairwise(starts)]
        self._margins = text[: starts[0]], text[starts[-1] :]
        self._keys = [token.key for token in self._tokens]
        self.words = [Spoken.read(token) for token in self._tokens]

    def without_stumbles(self, chances: Sequence[float]) -> str:
        """`chances` are the tagger's, for each word."""
        spans = list(self._marked(chances))
        while spans:
            span = spans.pop(0)
            if spans and (mending := self._late_correction(span, spans[0], chances)):
                self._move(span, spans.pop(0), mending)
            elif self._may_go(span, chances):
                self._cut(span)
        return "".join(self._pieces).rstrip().join(self._margins)

    def _marked(self, chances: Sequence[float]) -> Iterator[range]:
        """Each span runs from one marked word to another, across any that are nearly marked."""
        for _, run in groupby(range(len(chances)), lambda index: chances[index] > _NEARLY_MARKED):
            if marked := [index for index in run if chances[index] > 0.5]:
                span = range(marked[0], marked[-1] + 1)
                if len(span) < len(chances) and self._is_plain(span):
                    yield span

    def _is_plain(self, span: range) -> bool:
        """Whether it holds only words and marks, and no brackets or quotes."""
        text = "".join(self._pieces[span.start : span.stop])
        only_words = all(token.key or not token.word for token in map(read_token, text.split()))
        return only_words and not _BRACKETS.search(text)

    def _opens(self, index: int) -> bool:
        return not index or self._tokens[index - 1].mark.ends_sentence

    def _is_hesitation(self, span: range) -> bool:
        tokens = self._tokens[span.start : span.stop]
        return all(token.key in FILLERS and token.case != Case.UPPER for token in tokens)  # the ER

    def _may_go(self, span: range, chances: Sequence[float]) -> bool:
        doubt = _doubt(span, chances)
        keys = self._keys[span.start : span.stop]
        after = self._keys[span.stop : span.stop + len(keys) + 2]
        if self._is_hesitation(span):
            return True
        if not after or all(map(is_number, keys)):  # "five five five", "20 20 vision"
            return False
        lost = [index for index in span if self._keys[index] not in after]
        restarts = after[0].startswith(keys[0])
        if not restarts and any(self._tokens[index].mark == Mark.QUESTION for index in span):
            return False  # a "no" after a question is its answer
        if cues := self._cues(span[1:]):
            if self._is_explicit(cues):
                return doubt < _DOUBT_IF_CUED
            new_clause = self._tokens[cues[0] - 1].mark and not restarts  # "so far, no luck"
            return doubt < _DOUBT_IF_REPEATED and chances[cues[0]] > _SURE_CUE and not new_clause
        if any(is_vital(self._tokens[index], self._opens(index)) for index in lost):
            return False
        if set(keys) == {after[0]} and self._may_be_doubled(span.stop):
            return False
        return (
            doubt < _DOUBT_IF_REPEATED if restarts else len(span) > 1 and doubt < _DOUBT_OTHERWISE
        )

    def _may_be_doubled(self, second: int) -> bool:
        """On purpose: "had had", "Walla Walla", "work, work, work"."""
        key, token = self._keys[second], self._tokens[second]
        if self._usage.is_no_name(key) or token.is_pronoun_i:
            return key in FLUENT_DOUBLES
        return token.case != Case.LOWER or bool(self._tokens[second - 1].mark)

    def _cues(self, span: range) -> list[int]:
        return [index for index in span if self._takes_back(index)]

    def _takes_back(self, index: int) -> bool:
        """Not in "Sorry Day", "a deep scratch", or "what I meant was"."""
        token = self._tokens[index]
        if token.key not in CUES or (token.case != Case.LOWER and not self._opens(index)):
            return False
        before, after = self._keys[max(0, index - 2) : index], self._keys[index + 1 : index + 2]
        if token.key in CUES_IN_PHRASES:
            return after in (["that"], ["me"]) or before[-1:] in (["i"], ["my"]) or bool(token.mark)
        return before != ["what", "i"]

    def _is_explicit(self, cues: list[int]) -> bool:
        """One ordinary word, such as a "no" that runs straight on, may be no cue at all."""
        first = cues[0]
        plain = self._keys[first] in ORDINARY and self._keys[first - 1] != "i"
        return len(cues) > 1 or not plain or bool(self._tokens[first].mark)

    def _late_correction(self, slip: range, cue: range, chances: Sequence[float]) -> range | None:
        """In "Tom called at noon, sorry, Tim", the words after the cue belong where the slip is."""
        count = len(self._keys)
        ends = (end for end in range(cue.stop + 1, count) if self._opens(end))
        mending = range(cue.stop, next(ends, count))
        fits = (
            0 < len(mending) <= min(LONGEST_LATE_CORRECTION, len(slip) + 2)
            and is_cue(self._keys[cue.start : cue.stop])
            and (cues := self._cues(cue))
            and self._is_explicit(cues)
            and not self._is_hesitation(slip)
            and CUES.isdisjoint(self._keys[slip.start + 1 : slip.stop])
            and self._keys[slip.start] != self._keys[slip.stop]
            and not any(map(self._opens, range(slip.start + 1, cue.start)))
            and all(chances[index] <= 0.5 for index in mending)
            and _doubt(range(slip.start, mending.stop), chances) < _DOUBT_IF_CUED
        )
        return mending if fits else None

    def _cut(self, span: range) -> None:
        before, last = span.start - 1, self._tokens[span.stop - 1]
        if self._is_hesitation(span) and not self._opens(span.start):
            word = self._tokens[before]
            if last.mark.ends_sentence:
                self._set_trail(before, last.trail)
            elif word.mark == Mark.COMMA and not self._usage.often_precedes_mark(word.key):
                self._set_trail(before, word.closers)
        elif span.stop < len(self._keys):
            self._take_place(span.stop, span.start)
        self._pieces[span.start : span.stop] = [""] * len(span)

    def _move(self, slip: range, cue: range, mending: range) -> None:
        self._take_place(mending.start, slip.start)
        self._set_trail(cue.start - 1, self._tokens[mending.stop - 1].trail)
        self._set_trail(mending.stop - 1, self._tokens[slip.stop - 1].trail)
        moved = "".join(self._pieces[mending.start : mending.stop]).rstrip() + " "
        for index in (*slip, *cue, *mending):
            self._pieces[index] = ""
        self._pieces[slip.start] = moved

    def _set_trail(self, index: int, trail: str) -> None:
        token = self._tokens[index]
        rest = self._pieces[index][len(token.lead + token.word + token.trail) :]
        self._pieces[index] = token.lead + token.word + trail + rest

    def _take_place(self, index: int, place: int) -> None:
        """A word that comes to open a sentence gains a capital; one that ceases to loses it."""
        token, replaced = self._tokens[index], self._tokens[place]
        if not token.is_recasable or token.word[1:] != token.word[1:].lower():
            return
        if self._opens(place) and replaced.case != Case.LOWER:
            initial = token.word[0].upper()
        elif not self._opens(place) and self._opens(index) and self._usage.is_no_name(token.key):
            initial = token.word[0].lower()
        else:
            return
        self._pieces[index] = token.lead + initial + self._pieces[index][len(token.lead) + 1 :]


def _doubt(span: range, chances: Sequence[float]) -> float:
    """How many words of the span and just around it the tagger expects to have judged wrongly."""
    near = chances[max(0, span.start - _DOUBT_REACH) : span.stop + _DOUBT_REACH]
    return sum(min(chance, 1 - chance) for chance in near)


def is_cue(keys: Sequence[str]) -> bool:
    return not CUES.isdisjoint(keys) and all(key in CUES or key in CUE_COMPANY for key in keys)
