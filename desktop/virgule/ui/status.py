"""Puts what Virgule is doing into words, for the window's header."""

from dataclasses import dataclass

from virgule.ui.dictator import Dictator
from virgule.ui.header import RECORD_KEY
from virgule.ui.queue_runner import QueueRunner
from virgule.ui.workers import ModelLoader


@dataclass
class Status:
    loader: ModelLoader
    dictator: Dictator
    runner: QueueRunner
    failed: bool = False
    has_dictated: bool = False
    _loading: str = ""

    def note_loading(self, stage: str, done: float | None) -> None:
        self._loading = stage if done is None else f"{stage}: {done:.0%}"

    def describe(self) -> tuple[str, str]:
        """The state's name, and a line of detail."""
        loading = "" if self.loader.ready else self._loading or "Loading the speech model"
        if self.dictator.listening:
            kept = f"{loading}. Your words are kept"
            return "Listening", kept if loading else f"{RECORD_KEY} to pause"
        if self.dictator.busy:
            return "Finishing", loading or "Settling the last words"
        if self.failed:
            return "Error", f"{RECORD_KEY} to try again"
        if job := self.runner.current:
            return "Transcribing", loading or job.path.name
        if self.loader.busy:
            return "Loading", f"{loading}. You can start dictating"
        if self.has_dictated:
            return "Paused", f"The microphone is off. {RECORD_KEY} to go on"
        hotkey = self.loader.settings.hotkey
        return "Ready", f"{RECORD_KEY} dictates here" + f", {hotkey} anywhere" * bool(hotkey)
