"""What a punctuator learns from, and how it is judged meanwhile."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from punct_core.labels import HEADS, MARKS, UNKNOWN
from punct_core.network import Network
from punct_core.weights import SPELLINGS
from punct_training.architectures import Architecture, start_network
from punct_training.batches import MIXED_LENGTHS, WIDE_LENGTHS, Batch, draw_batch
from punct_training.corpus import Corpus, mixed_case_spellings
from punct_training.labelling import IGNORE
from punct_training.metrics import f1
from punct_training.pretrained import DISTILBERT, load_start, save_model
from punct_training.stream import Stream

# At the recurrent networks' rate, a new Transformer learns nothing.
_FINE_TUNING_RATE, _TRANSFORMER_RATE, _RECURRENT_RATE = 1e-4, 7e-4, 3e-3
_HEAD_WEIGHTS = (1.0, 0.5, 0.1)  # marks, case, paragraph


@dataclass(frozen=True)
class Recipe:
    """See `virgule-train train --help`."""

    architecture: Architecture = Architecture.ENCODER
    encoder: str = DISTILBERT
    vectors: Path | None = None
    teacher: Path | None = None
    batch_tokens: int = 2048
    validation_batches: int = 16
    domain_input: bool = True
    domain_loss: float = 0.02
    wide: bool = False
    compile: bool = False


class PunctuationTask:
    def __init__(self, recipe: Recipe, corpus: Corpus, dev: Corpus, device: torch.device) -> None:
        self.recipe = recipe
        network, self.vocabulary = start_network(
            recipe.architecture, recipe.encoder, corpus.domains, recipe.vectors
        )
        self.network = network
        pretrained = isinstance(network, Network) and recipe.architecture == Architecture.ENCODER
        new_rate = _TRANSFORMER_RATE if isinstance(network, Network) else _RECURRENT_RATE
        self.learning_rate = _FINE_TUNING_RATE if pretrained else new_rate
        self.spellings = mixed_case_spellings(corpus)
        self.stream, self.dev = (
            Stream.build(part, self.vocabulary, network.config.domains, device)
            for part in (corpus, dev)
        )
        if recipe.teacher:
            teacher, vocabulary = load_start(str(recipe.teacher), corpus.domains)
            view = Stream.build(corpus, vocabulary, teacher.config.domains, device)
            self.stream = self.stream.taught_by(teacher.to(device), view)
        self.lengths = WIDE_LENGTHS if recipe.wide else MIXED_LENGTHS
        # On a CPU, updating an encoder's wide table would take a large share of each step.
        network.words.requires_grad_(device.type == "cuda" or not pretrained)
        if recipe.compile and isinstance(network, Network):
            for block in network.blocks:
                block.compile(dynamic=not recipe.wide)

    def loss(self, model: nn.Module, seed: str) -> Tensor:
        recipe = self.recipe
        batch = draw_batch(self.stream, seed, recipe.batch_tokens, self.lengths, augment=True)
        domain_input = batch.domain_input * recipe.domain_input
        logits, domain_logits = model(batch.ids, batch.hints, domain_input)
        # Naming the domain is only a task where the input did not give it away.
        asked = (domain_input == UNKNOWN) & (batch.domain != UNKNOWN)
        domain_loss = cross_entropy(domain_logits, (batch.domain - 1).clamp(0), reduction="none")
        return _word_loss(logits, batch) + recipe.domain_loss * (domain_loss * asked).mean()

    def validate(self, model: nn.Module) -> dict[str, float]:
        losses, truth, guesses = [], [], []
        for index in range(self.recipe.validation_batches):
            batch = draw_batch(self.dev, f"{index}", self.recipe.batch_tokens, self.lengths, False)
            logits, _ = model(batch.ids, batch.hints, batch.domain_input)
            losses.append(_word_loss(logits, batch))
            labelled = batch.labels[..., 0] != IGNORE
            truth.append(batch.labels[..., 0][labelled])
            guesses.append(logits[..., MARKS].argmax(-1)[labelled])
        marks = f1(torch.cat(truth).cpu(), torch.cat(guesses).cpu())
        return {"loss": torch.stack(losses).mean().item(), "f1": marks}

    def save(self, folder: Path) -> None:
        save_model(folder, self.network, self.vocabulary)
        (folder / SPELLINGS).write_text(json.dumps(self.spellings, indent=0), encoding="utf-8")


def _word_loss(logits: Tensor, batch: Batch) -> Tensor:
    losses = [
        -weight * (logits[..., head].log_softmax(-1) * batch.targets[..., head]).sum()
        for head, weight in zip(HEADS, _HEAD_WEIGHTS, strict=True)
    ]
    return torch.stack(losses).sum() / (batch.labels[..., 0] != IGNORE).sum().clamp(1)
