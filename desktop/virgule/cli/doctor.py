"""`virgule doctor`."""

import time
from collections.abc import Callable
from functools import cache

import typer

from virgule.errors import VirguleError
from virgule.settings import Settings, load_settings

_LISTEN_SECONDS = 0.7


def doctor() -> None:
    """Check the settings, microphone, models, GPU and typing, and say how to mend each."""
    checks: dict[str, tuple[Callable[[Settings], str], str]] = {
        "settings": (_settings, "correct the file, or move it away to get the defaults"),
        "storage": (_storage, "free some space, or make the folder writable"),
        "microphone": (_microphone, "plug one in and unmute it, or pick another in the window"),
        "models": (_models, "run `virgule models fetch NAME` while online"),
        "gpu": (_gpu, 'update the NVIDIA driver and run: pip install ".[app,gpu]"'),
        "typing": (_typing, "see docs/dictation.md; on Wayland, install wtype or a desktop portal"),
    }
    try:
        settings = load_settings()
    except VirguleError:
        settings = Settings()
    failed = False
    for name, (check, remedy) in checks.items():
        try:
            print(f"ok       {name}: {check(settings)}", flush=True)
        except VirguleError as error:
            print(f"PROBLEM  {name}: {error}\n         To mend it: {remedy}", flush=True)
            failed = True
    raise typer.Exit(int(failed))


def _settings(_: Settings) -> str:
    from virgule.settings import settings_path

    load_settings()
    return str(settings_path())


def _storage(_: Settings) -> str:
    from virgule.library.store import Store

    return str(Store().path)


def _microphone(settings: Settings) -> str:
    from virgule.audio.inputs import rescan
    from virgule.audio.microphone import Microphone

    names = ", ".join(item.name for item in rescan() if item.name)
    microphone = Microphone(settings.microphone, print)
    microphone.start()
    time.sleep(_LISTEN_SECONDS)
    microphone.stop()
    heard = False
    while (block := microphone.take(1)) is not None:
        heard |= bool(block.any())
    if not heard:
        raise microphone.failure or VirguleError(f"it gives only silence. Inputs: {names}")
    return f"{settings.microphone or 'the default'} gives sound. Inputs: {names}"


@cache
def _hear_sample(settings: Settings) -> tuple[float, list[str]]:
    """How many times faster than real time the models are, and the notices that they gave."""
    from punct_core.shipped import shipped
    from virgule.loading import load_models
    from virgule.transcription import FileJob

    notices: list[str] = []
    models = load_models(settings, lambda *_: None, notices.append)
    job, began = FileJob(shipped("sample.opus")), time.monotonic()
    if not list(job.words(models, ())):
        raise VirguleError("the model hears no words in the sample recording")
    return job.recording.duration / (time.monotonic() - began), notices


def _models(settings: Settings) -> str:
    from virgule.loading import choose_model
    from virgule.speech.models import MODELS, is_stored

    name = choose_model(settings)
    if name in MODELS and not is_stored(name):
        raise VirguleError(f"{name} has not been downloaded")
    return f"{name} hears the sample at {_hear_sample(settings)[0]:.0f} times real time"


def _gpu(settings: Settings) -> str:
    from punct_core.devices import has_cuda
    from virgule.loading import wants_gpu

    if settings.device == "cpu" or (settings.device == "auto" and not has_cuda()):
        return "not in use; the processor does the work"
    if not wants_gpu(settings.device):
        raise VirguleError("there is an NVIDIA card, but its libraries are not installed")
    _models(settings)
    if notices := _hear_sample(settings)[1]:
        raise VirguleError(notices[0])
    return "in use"


def _typing(_: Settings) -> str:
    from virgule.keys import keyboard_makers

    problems = []
    for make in keyboard_makers():
        try:
            keyboard = make()
        except VirguleError as error:
            problems.append(str(error))
        else:
            keyboard.close()
            return f"through {type(keyboard).__name__.removesuffix('Keyboard')}"
    raise VirguleError("; ".join(problems))
