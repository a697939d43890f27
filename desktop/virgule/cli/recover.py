"""`virgule recover`."""

from typing import Annotated

from typer import Option

from virgule.cli.console import Device, Language, Model, ProgressLine, settings_with, tell


def recover(
    discard: Annotated[bool, Option("--discard", help="Delete them unheard.")] = False,
    model: Model = None,
    language: Language = None,
    device: Device = None,
) -> None:
    """Print the dictations that a crash interrupted, and then delete their journals."""
    from virgule import recovery
    from virgule.journal import interrupted_takes
    from virgule.loading import load_models

    takes = interrupted_takes()
    if not takes:
        tell("There is nothing to recover.")
    elif discard:
        for take in takes:
            take.discard()
    else:
        progress = ProgressLine()
        settings = settings_with(model=model, language=language, device=device)
        models = load_models(settings, progress, tell)
        progress.clear()
        for take in takes:
            print(recovery.recover(models, take), flush=True)
            take.discard()
