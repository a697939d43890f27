"""`virgule transcribe` and `virgule watch`."""

import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from virgule.cli.console import Device, Language, Model, PunctuatorName, Style, settings_with, tell
from virgule.errors import VirguleError
from virgule.files import check_writable
from virgule.library.media import expand

Format = Annotated[Literal["txt", "md", "docx", "srt", "vtt", "json"], Option()]
OutputFolder = Annotated[Path | None, Option(help="Write a file for each recording here.")]


def transcribe(
    paths: Annotated[list[Path], Argument(metavar="FILE_OR_FOLDER...", help="Audio or video.")],
    format: Format = "txt",
    output_dir: OutputFolder = None,
    model: Model = None,
    language: Language = None,
    device: Device = None,
    style: Style = None,
    punctuator: PunctuatorName = None,
) -> None:
    """Turn recordings into punctuated text or subtitles. A bad file does not stop the others.

    Without --output-dir, text goes to standard output, and so does any other format of one file.
    Other formats of several files are written beside them. No file is ever overwritten.
    """
    from virgule.cli.file_worker import FileWorker
    from virgule.library.export import export_into

    if not (files := expand(paths)):
        raise VirguleError(f"{paths[0]}: there are no recordings in this folder")
    alone = files == paths[:1] and not (format == "docx" and sys.stdout.isatty())
    printed = format if output_dir is None and (format == "txt" or alone) else None
    if output_dir:
        check_writable(output_dir)
    worker = FileWorker(
        settings_with(
            model=model, language=language, device=device, style=style, punctuator=punctuator
        )
    )
    for path, transcript in worker.transcribe(files, printed):
        if not printed:
            print(export_into(output_dir or path.parent, transcript, format), flush=True)
    raise typer.Exit(int(worker.failed))


def watch(
    folder: Annotated[Path, Argument(metavar="DIR")],
    format: Format = "txt",
    output_dir: OutputFolder = None,
    model: Model = None,
    language: Language = None,
    device: Device = None,
    style: Style = None,
    punctuator: PunctuatorName = None,
) -> None:
    """Transcribe each recording that is in a folder or arrives there, until Ctrl-C."""
    from virgule.cli.file_worker import FileWorker
    from virgule.library.store import Store
    from virgule.library.watcher import POLL_SECONDS, Watcher

    if not folder.is_dir():
        raise VirguleError(f"{folder}: not a folder")
    worker = FileWorker(
        settings_with(
            model=model, language=language, device=device, style=style, punctuator=punctuator
        )
    )
    watcher = Watcher(folder, output_dir, format, Store())
    tell(f"Watching {folder}. Press Ctrl-C to stop.")
    while True:
        for path, transcript in worker.transcribe(watcher.poll(), printed=None):
            print(watcher.finish(path, transcript), flush=True)
        time.sleep(POLL_SECONDS)
