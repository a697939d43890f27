"""What a take is told, and what it tells back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TakeOptions:
    mid_sentence: bool = False
    """The text goes on from an unfinished sentence."""
    paragraphs: bool = True
    """Long text is divided into paragraphs unasked."""
    commands: bool = True
    """The speaker is the user, who may give commands; not so in a captured meeting."""


@dataclass(frozen=True)
class Change:
    """First `erased` characters of this take's final text go, then `final` is added."""

    final: str = ""
    draft: str = ""
    erased: int = 0

    def applied_to(self, text: str) -> str:
        return text[: len(text) - self.erased] + self.final
