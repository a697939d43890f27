"""`virgule listen`."""

import json
import signal
from pathlib import Path
from typing import Annotated

from typer import Option

from virgule.cli.console import Device, Language, Model, ProgressLine, Style, settings_with, tell


def listen(
    played: Annotated[
        Path | None, Option("--from", help="Play this file in, instead of the microphone.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one event on each line.")] = False,
    microphone: Annotated[str | None, Option(help="A name from `virgule doctor`.")] = None,
    model: Model = None,
    language: Language = None,
    device: Device = None,
    style: Style = None,
) -> None:
    """Dictate without a window, until Ctrl-C."""
    from virgule.audio.microphone import Microphone
    from virgule.audio.source import PlayedFile
    from virgule.journal import interrupted_takes
    from virgule.loading import load_models
    from virgule.take import Take

    settings = settings_with(
        model=model, language=language, device=device, style=style, microphone=microphone
    )
    source = PlayedFile(played, tell) if played else Microphone(settings.microphone, tell)
    progress = ProgressLine()
    models = load_models(settings, progress, tell)
    progress.clear()

    def stop(number: int, _: object) -> None:
        source.stop()
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait for the text

    def emit(event: str, **fields: str) -> None:
        if as_json:
            print(json.dumps({"event": event, **fields}), flush=True)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if interrupted_takes():
        tell("An earlier dictation was interrupted; `virgule recover` prints it.")
    printed = False
    with Take(source, tell) as take:
        emit("start")
        if not (as_json or played):
            tell("Listening. Press Ctrl-C to finish.")
        for update in take.updates(models):
            emit("text", final=update.final, draft=update.draft)
            if update.final and not as_json:
                print(update.final, end="", flush=True)
                printed = True
    print(end="\n" if printed else "", flush=True)
    emit("stop")
    if source.failure:
        raise source.failure
