"""Makes speakers stop to think in the middle of their sentences."""

import random
from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy import Transcripts, align
from benchmarks.references import Reference
from punct_core import Mark
from punct_core.tokens import read_token
from punct_training.labelling import label_text
from virgule.audio import RATE, Samples

_WORDS_APART = (8, 16)
_PAUSE_SECONDS = (0.5, 3.0)
_FADE = RATE // 100
_NOISE_FRAME = RATE // 20


@dataclass(frozen=True)
class Hesitant(Reference):
    """The same recording with pauses after some words that have no mark."""

    def pauses(self) -> dict[int, tuple[float, float]]:
        """Word index → where the pause is put, and how long it is."""
        chooser = random.Random(self.name)
        text, timed = label_text(self.text), self.timed_words()
        places = dict(align(text.keys, [read_token(word).key for word, _, _ in timed]))
        pauses = {}
        due = chooser.randint(*_WORDS_APART)
        for index, mark in enumerate(text.marks):
            place = places[index]
            if index >= due and not mark and place is not None and place + 1 < len(timed):
                gap = (timed[place][2] + timed[place + 1][1]) / 2
                pauses[index] = gap, chooser.uniform(*_PAUSE_SECONDS)
                due = index + chooser.randint(*_WORDS_APART)
        return pauses

    def samples(self) -> Samples:
        samples = super().samples()
        frames = samples[: len(samples) // _NOISE_FRAME * _NOISE_FRAME].reshape(-1, _NOISE_FRAME)
        room = np.percentile(frames.std(1), 5)
        generator = np.random.default_rng(0)
        pauses = sorted(self.pauses().values())
        parts = np.split(samples, [round(place * RATE) for place, _ in pauses])
        joined = [parts[0]]
        for (_, seconds), part in zip(pauses, parts[1:], strict=True):
            joined[-1][-_FADE:] *= np.linspace(1, 0, len(joined[-1][-_FADE:]))
            part[:_FADE] *= np.linspace(0, 1, len(part[:_FADE]))
            joined += [generator.normal(0, room, round(seconds * RATE)).astype(np.float32), part]
        return np.concatenate(joined)


def pause_scores(transcripts: Transcripts) -> dict[str, float]:
    false, found = [], []
    for reference, heard in transcripts.items():
        assert isinstance(reference, Hesitant)
        theirs, ours = label_text(reference.text), label_text(heard.replace("\n", " "))
        ends = {
            a: b is not None and ours.marks[b] >= Mark.STOP
            for a, b in align(theirs.keys, ours.keys)
        }
        false += [ends[index] for index in reference.pauses()]
        found += [ends[index] for index, mark in enumerate(theirs.marks) if mark >= Mark.STOP]
    return {
        "false stops %": 100 * float(np.mean(false)),
        "ends found %": 100 * float(np.mean(found)),
    }
