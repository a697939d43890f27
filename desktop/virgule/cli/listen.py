"""`virgule listen`."""

import json
import signal
from pathlib import Path
from typing import Annotated

from typer import Option

from virgule.cli.console import (
    Device,
    Language,
    Model,
    ProgressLine,
    PunctuatorName,
    Style,
    settings_with,
    tell,
)
from virgule.errors import VirguleError
from virgule.take_options import Change, TakeOptions


def listen(
    played: Annotated[
        Path | None, Option("--from", help="Play this file in, instead of the microphone.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one event on each line.")] = False,
    typed: Annotated[bool, Option("--type", help="Also type into the focused window.")] = False,
    microphone: Annotated[str | None, Option(help="A name from `virgule doctor`.")] = None,
    model: Model = None,
    language: Language = None,
    device: Device = None,
    style: Style = None,
    punctuator: PunctuatorName = None,
) -> None:
    """Dictate without a window, until Ctrl-C or the words "stop dictation"."""
    import virgule.dictation  # noqa: F401 - so that no first words wait for it
    from virgule.audio.microphone import Microphone
    from virgule.audio.source import PlayedFile
    from virgule.journal import interrupted_takes
    from virgule.keys.typist import Typist
    from virgule.loading import load_models
    from virgule.take import Take

    settings = settings_with(
        model=model,
        language=language,
        device=device,
        style=style,
        punctuator=punctuator,
        microphone=microphone,
    )
    source = PlayedFile(played, tell) if played else Microphone(settings.microphone, tell)
    progress = ProgressLine()
    # With --json, `start` promises that the models are ready. Otherwise nobody waits for them.
    models = load_models(settings, progress, tell) if as_json or played else None

    def stop(number: int, _: object) -> None:
        source.stop()
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait for the text

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if interrupted_takes():
        tell("An earlier dictation was interrupted; `virgule recover` prints it.")
    printer = _JsonPrinter() if as_json else _TextPrinter()
    typist = Typist(tell) if typed else None
    with Take(source, settings, tell) as take:
        printer.start()
        if models is None:
            tell("Listening. Press Ctrl-C to finish.")
            models = load_models(settings, progress, tell)
        progress.clear()
        for change in take.changes(models, TakeOptions(paragraphs=not typed)):
            printer.show(change)
            if typist:
                typist.add(change)
        printer.stop()
    untyped = typist.finish() if typist else ""
    if take.kept_audio:
        tell(f"The sound is kept in {take.kept_audio}")
    if source.failure:
        raise source.failure
    if untyped:
        raise VirguleError("some of the text was not typed; all of it is on standard output")


class _JsonPrinter:
    def start(self) -> None:
        self._emit("start")

    def show(self, change: Change) -> None:
        if change.erased:
            self._emit("scratch", characters=change.erased)
        self._emit("text", final=change.final, draft=change.draft)

    def stop(self) -> None:
        self._emit("stop")

    def _emit(self, event: str, **fields: object) -> None:
        print(json.dumps({"event": event, **fields}), flush=True)


class _TextPrinter:
    def __init__(self) -> None:
        self._printed = False

    def start(self) -> None:
        pass

    def show(self, change: Change) -> None:
        if change.erased:  # a stream cannot take text back
            print(" [scratched] ", end="")
        print(change.final, end="", flush=True)
        self._printed |= bool(change.final)

    def stop(self) -> None:
        print(end="\n" if self._printed else "", flush=True)
