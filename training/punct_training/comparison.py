"""Trains each architecture for the same time, and scores them all on the same text."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from punct_core.evidence import TEXT_LEAN
from punct_core.labels import MARKS, UNKNOWN, Mark
from punct_core.rolling import CENTRE, WINDOW
from punct_core.vocabulary import Vocabulary
from punct_core.windows import overlapping
from punct_training.architectures import Architecture
from punct_training.centre_task import CLASSES, CentreTask, centre_logits
from punct_training.corpus import Corpus
from punct_training.metrics import balanced_accuracy, f1
from punct_training.pretrained import Tagger, load_start
from punct_training.punctuation_task import PunctuationTask, Recipe
from punct_training.report import Table, plot_comparison, write_table
from punct_training.stream import Stream
from punct_training.trainer import Schedule, Task, Trainer

_WIDE = 128  # tokens
_BATCH_TOKENS = {False: 1024, True: 256}  # by whether the network is pretrained, and so slow
_VALIDATION_TOKENS = 8192
_PUBLISHED_CHECKS, _PUBLISHED_PATIENCE = 25, 3
_PUBLISHED_STRIDE = 8  # it needs a pass for each word, so it is scored on one in so many
_WEIGHT_BYTES = 0.75  # six bits, as exported


@dataclass(frozen=True)
class Contest:
    corpus: Corpus
    dev: Corpus
    test: Corpus
    encoder: str
    output: Path
    minutes: float

    def run(self, domain: str) -> str:
        """Writes comparison.md and comparison.png. `domain` is the one that is trained on alone."""
        alone = self.corpus.only(domain)
        plain = Recipe(encoder=self.encoder, domain_input=False, domain_loss=0)
        recipes = {
            "Plain RNN": replace(plain, architecture=Architecture.RNN),
            "BiLSTM": replace(plain, architecture=Architecture.BILSTM),
            "BiLSTM with attention": replace(plain, architecture=Architecture.LIGHT),
            "Transformer from scratch": replace(plain, architecture=Architecture.TRANSFORMER),
            "DistilBERT, our way": plain,
        }
        rows = {name: self._entrant(name, recipe) for name, recipe in recipes.items()}
        published = partial(CentreTask, self.corpus, self.encoder)
        name = "DistilBERT as published"
        rows[name] = self._result(name, published, _PUBLISHED_CHECKS, _PUBLISHED_PATIENCE)
        lstm = recipes["BiLSTM"]
        variants = {
            f"Only {domain}": self._entrant("One domain", lstm, alone),
            "Mixed domains": rows["BiLSTM"],
            "Mixed, domain as input": self._entrant("Input", replace(lstm, domain_input=True)),
            "Mixed, domain as second task": self._entrant("Task", replace(lstm, domain_loss=0.1)),
        }
        architectures = _columns(rows, lambda column: not column.startswith("F1 on "))
        domains = _columns(variants, lambda column: "F1" in column)
        text = write_table("Architecture", architectures) + write_table("BiLSTM", domains)
        (self.output / "comparison.md").write_text(text, encoding="utf-8")
        plot_comparison(architectures, self.output / "comparison.png")
        return text

    def _entrant(self, name: str, recipe: Recipe, part: Corpus | None = None) -> dict[str, float]:
        tokens = _BATCH_TOKENS[recipe.architecture == Architecture.ENCODER]
        recipe = replace(
            recipe, batch_tokens=tokens, validation_batches=_VALIDATION_TOKENS // tokens
        )
        task = partial(PunctuationTask, recipe, part or self.corpus, self.dev)
        return self._result(name, task, 1000, Schedule.patience, recipe.domain_input)

    def _result(
        self,
        name: str,
        make_task: Callable[[torch.device], Task],
        validate_every: int,
        patience: int,
        told_domain: bool = False,
    ) -> dict[str, float]:
        """Each is kept in its folder, so an interrupted comparison goes on where it was."""
        folder = self.output / "-".join(name.lower().replace(",", "").split())
        if not (kept := folder / "scores.json").exists():
            schedule = Schedule(folder, 10**9, self.minutes, None, 0, validate_every, patience)
            Trainer(schedule, make_task).run()
            network, vocabulary = load_start(str(folder / "best"), ())
            scores = _score(network, vocabulary, self.test, told_domain)
            kept.write_text(json.dumps(scores), encoding="utf-8")
        return json.loads(kept.read_bytes())


def _columns(table: Table, wanted: Callable[[str], bool]) -> Table:
    return {name: {c: v for c, v in row.items() if wanted(c)} for name, row in table.items()}


@torch.no_grad()
def _score(
    network: Tagger, vocabulary: Vocabulary, test: Corpus, told_domain: bool
) -> Mapping[str, float]:
    """In three classes, since the published network knows no question mark."""
    domains = network.config.domains if told_domain else ()
    stream = Stream.build(test, vocabulary, domains, torch.device("cpu"))
    scored = torch.arange(CENTRE, len(test.words) - WINDOW)
    published = network.config.outputs == CLASSES
    began = time.process_time()
    if published:
        scored = scored[::_PUBLISHED_STRIDE]
        logits = torch.cat([centre_logits(network, stream, part) for part in scored.split(32)])
    else:
        logits = torch.cat(list(_wide_logits(network, stream)))[scored]
    speed = len(scored) / (time.process_time() - began)
    chances = logits.softmax(-1).numpy()
    three = np.column_stack([chances[:, : Mark.STOP], chances[:, Mark.STOP :].sum(1)])
    labels = test.labels[scored.numpy()]
    truth = labels[:, 0].clip(max=Mark.STOP).astype(np.int64)
    # Balanced samples already lean the published network towards marks; ours lean as in use.
    guess = (three if published else three * np.exp(TEXT_LEAN[:CLASSES])).argmax(1)
    scores = {
        "F1": f1(truth, guess),
        "balanced accuracy": balanced_accuracy(truth, three),
        "MB": sum(map(Tensor.numel, network.parameters())) * _WEIGHT_BYTES / 1e6,
        "words/s": speed,
    }
    for index, domain in enumerate(test.domains):
        part = labels[:, 3] == index
        scores[f"F1 on {domain}"] = f1(truth[part], guess[part])
    return scores


def _wide_logits(network: Tagger, stream: Stream) -> Iterator[Tensor]:
    for places, kept in overlapping(range(len(stream.ids)), lambda _: 1, _WIDE, CENTRE):
        ids, words = stream.windows(torch.tensor(places[:1]), len(places))
        domain = stream.domains[words.max(1).values]
        logits, _ = network(ids, torch.full_like(ids, UNKNOWN), domain)
        yield logits[0, 1:][kept][words[0, 1:][kept] >= 0][:, MARKS]
