"""What the commands share: options, and messages on stderr."""

import sys
from dataclasses import replace
from typing import Annotated, Any, Literal

from typer import Option

from virgule.settings import PunctuatorChoice, Settings, load_settings

Model = Annotated[str | None, Option(help="A Whisper model, such as base.en, or a folder.")]
Language = Annotated[str | None, Option(help="A code such as en or de, or auto.")]
Device = Annotated[Literal["auto", "cpu", "cuda"] | None, Option(help="Where the models run.")]
PunctuatorName = Annotated[
    PunctuatorChoice | None, Option(help="light is far quicker, and less exact.")
]
Style = Annotated[
    str | None,
    Option(help="auto, conversation, formal, message, narrative, talk or technical."),
]

_ERASE_LINE = "\r\x1b[K"


def settings_with(**options: Any) -> Settings:
    """The saved settings, overridden by the options that were given."""
    return replace(load_settings(), **{k: v for k, v in options.items() if v is not None})


def tell(message: str) -> None:
    erase = _ERASE_LINE if sys.stderr.isatty() else ""
    print(f"{erase}virgule: {message}", file=sys.stderr, flush=True)


class ProgressLine:
    """A terminal's line is rewritten in place; a log gets one line for each stage."""

    def __init__(self) -> None:
        self._stage = ""

    def __call__(self, stage: str, done: float | None) -> None:
        if sys.stderr.isatty():
            share = "" if done is None else f" {done:.0%}"
            print(f"{_ERASE_LINE}{stage}{share}", end="", file=sys.stderr, flush=True)
        elif stage != self._stage:
            tell(stage)
        self._stage = stage

    def clear(self) -> None:
        if self._stage and sys.stderr.isatty():
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
        self._stage = ""
