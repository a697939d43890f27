"""DistilBERT as first published for this job, kept for comparison.

It learns only the centre word of each 21, in three classes that are drawn equally often.
"""

from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from punct_core.labels import Mark
from punct_core.rolling import CENTRE, WINDOW
from punct_training.corpus import Corpus
from punct_training.pretrained import load_start, reshaped, save_model
from punct_training.stream import Stream

CLASSES = 3  # space, comma, sentence end
_SAMPLES, _VALIDATION_SAMPLES = 24, 192


class CentreTask:
    learning_rate = 5e-5

    def __init__(self, corpus: Corpus, encoder: str, device: torch.device) -> None:
        start, self.vocabulary = load_start(encoder, corpus.domains)
        self.network = reshaped(start, outputs=CLASSES)
        self.network.words.requires_grad_(device.type == "cuda")
        self._stream = Stream.build(corpus, self.vocabulary, (), device)
        self._classes = self._stream.labels[:, 0].long().clamp(max=Mark.STOP)
        places = torch.arange(CENTRE, len(self._classes) - WINDOW, device=device)
        each = [places[self._classes[places] == kind] for kind in range(CLASSES)]
        self._train = [words[: len(words) * 9 // 10] for words in each]
        self._dev = [words[len(words) * 9 // 10 :] for words in each]

    def _loss(self, model: nn.Module, pools: list[Tensor], count: int, seed: str) -> Tensor:
        random = Random(seed)
        drawn = [pool[random.randrange(len(pool))] for pool in pools * (count // CLASSES)]
        centres = torch.stack(drawn)
        return cross_entropy(centre_logits(model, self._stream, centres), self._classes[centres])

    def loss(self, model: nn.Module, seed: str) -> Tensor:
        return self._loss(model, self._train, _SAMPLES, seed)

    def validate(self, model: nn.Module) -> dict[str, float]:
        return {"loss": self._loss(model, self._dev, _VALIDATION_SAMPLES, "dev").item()}

    def save(self, folder: Path) -> None:
        save_model(folder, self.network, self.vocabulary)


def centre_logits(model: nn.Module, stream: Stream, centres: Tensor) -> Tensor:
    """For each word, from a pass over the 21 around it."""
    starts, ends = (stream.word_starts[centres + shift] for shift in (-CENTRE, CENTRE + 1))
    ids, words = stream.windows(starts, int((ends - starts).max()))
    present = torch.arange(ids.shape[1], device=ids.device) <= (ends - starts)[:, None]
    logits, _ = model(ids, torch.zeros_like(ids), torch.zeros_like(centres), present)
    return logits[words == centres[:, None]]
