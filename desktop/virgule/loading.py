"""Loads the recognizer and the punctuator that the settings ask for."""

import importlib.util
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from punct_core import Punctuator
from punct_core.devices import Device, Fallback, cores, has_cuda
from virgule.errors import VirguleError
from virgule.punctuation import load_punctuator
from virgule.settings import AUTO, Settings
from virgule.speech.cpu_engine import CpuEngine
from virgule.speech.engine import Engine
from virgule.speech.lexicon import Lexicon
from virgule.speech.models import Progress, check_readable, find_graphs, find_model
from virgule.speech.recognizer import Recognizer

Notify = Callable[[str], None]

_CORES_FOR_SMALL = 8


@dataclass(frozen=True)
class Models:
    recognizer: Recognizer
    punctuator: Punctuator
    language: str | None
    """None where it is to be detected."""


def wants_gpu(device: Device) -> bool:
    """Left to choose, Virgule takes a GPU only where the `gpu` extra is installed as well."""
    if device == "auto":
        return importlib.util.find_spec("nvidia") is not None and has_cuda()
    return device == "cuda"


def choose_model(settings: Settings) -> str:
    if settings.model != AUTO:
        return settings.model
    size = "small" if wants_gpu(settings.device) or cores() >= _CORES_FOR_SMALL else "base"
    return f"{size}.en" if settings.language in (AUTO, "en") else size


def load_models(
    settings: Settings, progress: Progress, notify: Notify, threads: int = 0, live: bool = True
) -> Models:
    """`threads` limits the CPU's; zero means one for each core. Files alone need not be `live`."""
    told: list[str] = []

    def notify_once(message: str) -> None:  # both models meet the same broken GPU
        told.append(message)
        if told[0] is message:
            notify(message)

    with ThreadPoolExecutor(1) as pool:
        punctuator = pool.submit(load_punctuator, settings, notify_once, threads)
        name = choose_model(settings)
        folder = find_model(name, progress)
        check_readable(folder)
        lexicon = Lexicon(folder)
        language = _check_language(settings.language, name, lexicon)

        def make_gpu() -> Engine:
            from virgule.speech.cuda_engine import CudaEngine

            return CudaEngine(folder, lexicon)

        def make_cpu() -> Engine:
            graphs = find_graphs(folder, progress)
            return CpuEngine(folder, graphs, lexicon, threads or cores(), live)

        engine = Fallback(make_gpu if wants_gpu(settings.device) else None, make_cpu, notify_once)
        return Models(Recognizer(folder, lexicon, engine), punctuator.result(), language)


def _check_language(language: str, model: str, lexicon: Lexicon) -> str | None:
    if language == AUTO:
        return None if lexicon.multilingual else "en"
    if language not in lexicon.languages:
        raise VirguleError(f'{language}: not a language code that Whisper knows, such as "de"')
    if language != "en" and not lexicon.multilingual:
        raise VirguleError(f'{model} knows only English; for "{language}" choose base or small')
    return language
