"""Finishes a take that a crash interrupted."""

from virgule.journal import InterruptedTake
from virgule.loading import Models
from virgule.transcription import transcribe

_CONTEXT_SECONDS = 6.0  # heard again, so that the first new word is whole and in its sentence


def recover(models: Models, take: InterruptedTake) -> str:
    """The text that was final, followed by the words in the sound after it."""
    start = max(0.0, take.until - _CONTEXT_SECONDS)
    old, new = "", ""
    for word in transcribe(models, take.sound(start)):
        if new or start + (word.start + word.end) / 2 > take.until:
            new += word.text
        else:
            old = word.text
    # A word's letters become final before the mark after it does.
    mark = old[len(old.rstrip(",.?")) :] if take.text[-1:].isalnum() else ""
    return (take.text + mark + " " * (not new[:1].isspace()) + new).strip(" ")
