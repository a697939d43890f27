"""Hears clips with a Whisper model, on the GPU or the CPU."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from punct_core.devices import Fallback
from virgule.audio import RATE
from virgule.speech.checkpoint import Checkpoint
from virgule.speech.engine import Decoded, Engine, Request
from virgule.speech.gate import Clip, frames_in, gain_for
from virgule.speech.hearing import Heard, read_words
from virgule.speech.lexicon import Lexicon, loop_start
from virgule.speech.mel import HOP, Mel

_COLUMNS_PER_SECOND = RATE // HOP
FULL_SECONDS = 30  # what Whisper was trained on
# The encoder is quicker on less, but below this, or without silence at the end, Whisper loops.
_MIN_SECONDS = float(os.environ.get("MINS", 10))
_SILENCE_SECONDS = float(os.environ.get("SIL", 2))
_MAX_SHORT_SECONDS = 16  # past this, a short input makes it say whole sentences twice
_TOKENS_PER_SECOND = {"en": 9}
_OTHER_TOKENS_PER_SECOND = 20
_MAX_TOKENS = 440
_SHORT_FRAMES = frames_in(_MAX_SHORT_SECONDS - _SILENCE_SECONDS)
_REPEAT_TOKENS = 6


class Recognizer:
    def __init__(self, model: Path, lexicon: Lexicon, engine: Fallback[Engine]) -> None:
        self.lexicon, self.engine = lexicon, engine
        self._mel = Mel(Checkpoint(model).shape("encoder/conv1/weight")[1])

    def detect_language(self, clip: Clip) -> str:
        mel = self._request(clip, "en", FULL_SECONDS).mel
        chances = self.engine.call(lambda engine: engine.detect_language(mel))
        return max(chances, key=chances.__getitem__)

    def hear(
        self,
        clips: Sequence[Clip],
        language: str,
        forced: Sequence[int] = (),
        guess: Sequence[int] = (),
        context: Sequence[int] = (),
    ) -> list[list[Heard]]:
        """The words of each clip. See `Request` for `forced` and `guess`."""

        def decode(batch: Sequence[Clip], seconds: float) -> list[Decoded]:
            requests = [
                self._request(clip, language, seconds, forced, guess, context) for clip in batch
            ]
            return self.engine.call(lambda engine: engine.decode(requests))

        heard = []
        for clip, decoded in zip(clips, decode(clips, _MIN_SECONDS), strict=True):
            if _repeats(decoded.tokens, len(forced)) and len(clip) < _SHORT_FRAMES:
                STATS.append("loop")
                (decoded,) = decode([clip], FULL_SECONDS)
            decoded = _without_loop(decoded, len(forced))
            if _is_noise(decoded, clip) and not forced:
                heard.append([])
            else:
                heard.append(read_words(decoded, clip, self.lexicon, language))
        return heard

    def _request(
        self,
        clip: Clip,
        language: str,
        min_seconds: float,
        forced: Sequence[int] = (),
        guess: Sequence[int] = (),
        context: Sequence[int] = (),
    ) -> Request:
        samples = clip["samples"].ravel()
        seconds = len(samples) / RATE
        padded = max(min_seconds, seconds + _SILENCE_SECONDS)
        padded = padded if padded <= _MAX_SHORT_SECONDS else FULL_SECONDS
        columns = round(padded * _COLUMNS_PER_SECOND / 2) * 2
        mel = self._mel(samples * gain_for(float(np.abs(samples).max())), columns)
        rate = _TOKENS_PER_SECOND.get(language, _OTHER_TOKENS_PER_SECOND)
        limit = min(_MAX_TOKENS, len(forced) + 32 + round(rate * seconds))
        guess = guess[: max(0, limit - len(forced))]
        return Request(
            mel,
            len(samples) // HOP,
            self.lexicon.prompt(
                language,
                [
                    *self.lexicon.pieces.encode(
                        os.environ.get("PR", ""), add_special_tokens=False
                    ).ids,
                    *context,
                ],
            ),
            limit,
            forced,
            guess,
        )


STATS = []


def _repeats(tokens: list[int], forced: int) -> bool:
    """Whether a phrase among the new tokens came before. Speakers do that too, but seldom."""
    phrases = list(zip(*(tokens[shift:] for shift in range(_REPEAT_TOKENS)), strict=False))
    return any(phrases.index(phrases[place]) < place for place in range(forced, len(phrases)))


def _without_loop(decoded: Decoded, forced: int) -> Decoded:
    end = max(forced, loop_start(decoded.tokens) or len(decoded.tokens))
    return replace(
        decoded,
        tokens=decoded.tokens[:end],
        seconds=decoded.seconds[: end + 1],
        chances=decoded.chances[:end],
        marks=decoded.marks[:end],
    )


def _is_noise(decoded: Decoded, clip: Clip) -> bool:
    if not decoded.tokens:
        return True
    doubt = -np.log(decoded.chances + 1e-9).mean()
    if os.environ.get("DBG"):
        print(
            "   ns",
            round(decoded.no_speech, 2),
            "doubt",
            round(doubt, 2),
            "voiced",
            clip["voiced"].sum(),
            len(clip),
            len(decoded.tokens),
        )
    return bool(decoded.no_speech > 0.6 and doubt > 1)
