"""Names the speakers of a recording that gives each a channel of their own."""

from collections.abc import Sequence

import numpy as np

from virgule.audio.clock import STEPS_PER_SECOND
from virgule.audio.envelope import Envelope
from virgule.library.transcript import SPEAKER_END, TimedWord

_CLEARLY_LOUDER = 2.5  # times, about 8 dB
_CLEAR_SHARE = 0.75  # of the words, for the channels to count as separate microphones
_MIN_WORDS = 3


def labelled_text(words: Sequence[TimedWord], envelope: Envelope) -> str:
    channels = _channels(words, envelope)
    if channels is None:
        return "".join(word.text for word in words)
    numbers = {channel: number for number, channel in enumerate(dict.fromkeys(channels), 1)}
    parts = []
    for index, (word, channel) in enumerate(zip(words, channels, strict=True)):
        if index and channel == channels[index - 1]:
            parts.append(word.text)
        else:
            text = word.text.lstrip()
            text = (
                text[0].upper() + text[1:]
                if text.rstrip(",.?").isalpha() and text.islower()
                else text
            )
            parts.append("\n\n" * bool(index) + f"Speaker {numbers[channel]}{SPEAKER_END}{text}")
    return "".join(parts)


def _channels(words: Sequence[TimedWord], envelope: Envelope) -> list[int] | None:
    levels = envelope.levels
    if levels.shape[1] < 2 or not words:
        return None
    channels: list[int] = []
    clear = []
    for word in words:
        first = min(int(word.start * STEPS_PER_SECOND), len(levels) - 1)
        loudness = levels[first : int(word.end * STEPS_PER_SECOND) + 1].astype(np.float32).mean(0)
        second, loudest = np.argsort(loudness)[-2:]
        if is_clear := loudness[loudest] > _CLEARLY_LOUDER * loudness[second]:
            clear.append(loudest)
        channels.append(int(loudest) if is_clear or not channels else channels[-1])
    speakers = (np.bincount(clear, minlength=1) >= _MIN_WORDS).sum() if clear else 0
    return channels if speakers > 1 and len(clear) >= _CLEAR_SHARE * len(words) else None
