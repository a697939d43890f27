"""Reads the right answers out of punctuated text. Training and every score use these rules."""

import re
from dataclasses import dataclass, field

from punct_core.labels import Mark
from punct_core.tokens import TITLES, Token, read_token

IGNORE = -1
_TIGHT_MARK = re.compile(r"--+|—|(?<=\w)(?:\.\.\.|…)(?=\w)")


@dataclass
class Labelled:
    """Parallel lists with one entry per word."""

    tokens: list[Token] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    cases: list[int] = field(default_factory=list)
    """IGNORE where a capital is only a matter of position, as at the start of a sentence."""
    breaks: list[int] = field(default_factory=list)
    """1 where a paragraph ends, 0 where only a sentence does, otherwise IGNORE."""

    @property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens]


def label_text(text: str) -> Labelled:
    labelled = Labelled()
    for paragraph in _TIGHT_MARK.sub(r"\g<0> ", text).splitlines():
        _add_paragraph(labelled, [read_token(piece) for piece in paragraph.split()])
    return labelled


def _add_paragraph(labelled: Labelled, tokens: list[Token]) -> None:
    words: list[Token] = []
    for token in tokens:
        if token.key:
            words.append(token)
        elif words:  # a mark that stands alone belongs to the word before it
            last = words[-1]
            mark = max(last.mark, token.mark)
            words[-1] = last._replace(trail=f"{last.trail} {token.trail}", mark=mark)
    opening = True
    for token, following in zip(words, [*words[1:], None], strict=False):
        mark = _mark_before(token, following)
        labelled.tokens.append(token)
        labelled.marks.append(mark)
        labelled.cases.append(IGNORE if opening or '"' in token.lead else token.case)
        labelled.breaks.append(int(following is None) if mark.ends_sentence else IGNORE)
        opening = (mark.ends_sentence and ";" not in token.trail) or ":" in token.trail


def _mark_before(token: Token, following: Token | None) -> Mark:
    if token.trail == "-":  # a cut-off word, or "pre- and post-war"
        return Mark.NONE
    if token.is_abbreviation and not token.mark and token.key not in TITLES:
        ends = following is None or (token.key == "etc" and following.word[0].isupper())
        return Mark.STOP if ends else Mark.NONE
    trails_off = token.mark == Mark.STOP and (".." in token.trail or "…" in token.trail)
    if trails_off and following and following.word[0].islower():
        return Mark.COMMA
    return token.mark
