"""`virgule transcribe`."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.console import Device, Language, Model, ProgressLine, Style, settings_with, tell
from virgule.errors import VirguleError

if TYPE_CHECKING:
    from virgule.audio.recording import Recording
    from virgule.transcription import TimedWord


def transcribe(
    files: Annotated[list[Path], typer.Argument(help="Audio or video, in any format.")],
    model: Model = None,
    language: Language = None,
    device: Device = None,
    style: Style = None,
) -> None:
    """Print recordings as punctuated text. A bad file does not stop the others."""
    from virgule import transcription
    from virgule.audio.recording import Recording
    from virgule.loading import load_models

    settings = settings_with(model=model, language=language, device=device, style=style)
    progress = ProgressLine()
    models = cache(lambda: load_models(settings, progress, tell))
    failed = False
    for path in files:
        try:
            recording = Recording(path)
        except VirguleError as error:
            tell(str(error))
            failed = True
            continue
        with recording:
            words = transcription.transcribe(models(), recording)
            progress.clear()
            failed |= not _print_words(words, recording, progress)
    raise typer.Exit(int(failed))


def _print_words(
    words: Iterator["TimedWord"], recording: "Recording", progress: ProgressLine
) -> bool:
    # On a terminal the text itself shows the progress.
    show_progress = sys.stderr.isatty() and not sys.stdout.isatty() and recording.duration
    printed, problem = False, None
    try:
        for word in words:
            print(word.text, end="", flush=True)
            printed = True
            if show_progress:
                progress(recording.path.name, word.end / recording.duration)
    except VirguleError as error:
        problem = str(error)
    finally:
        progress.clear()
        print(end="\n" if printed else "", flush=True)
    if message := problem or recording.damage:
        tell(message)
    return problem is None
