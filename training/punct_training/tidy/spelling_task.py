"""What the character-level network learns from, and the plain table that it must beat."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from itertools import accumulate, islice
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from punct_core.shipped import shipped
from punct_core.tidy.glossary import GLOSSARY, read_glossary
from punct_core.tidy.speller import ALPHABET, EDGE, LONGEST, to_ids, to_source
from punct_training.corpus import Corpus
from punct_training.labelling import IGNORE
from punct_training.pretrained import save_weights
from punct_training.tidy.counting import PLAIN_WORD, standard_words, write_usage
from punct_training.tidy.roughening import roughen
from punct_training.tidy.speller_network import SpellerNetwork
from punct_training.trainer import padded

TABLE = "table.json"
_TABLE_PAIRS, _TABLE_ENTRIES = 1_000_000, 40_000  # which is about twice the network's size
_TARGET_WORDS = 12_000  # the commonest; nobody shortens a word that the reader could not guess
_FLATTENING = 0.75  # the power of a word's count to which it is drawn
_SOURCES = {"rough": 0.76, "glossary": 0.04, "run together": 0.02, "rare": 0.18}
_DRAWN = 384  # pairs for a step
_VALIDATION_PAIRS = 3000

Pair = tuple[str, str]


class SpellingTask:
    learning_rate = 5e-3

    def __init__(self, corpus: Corpus, listed: Set[str], device: torch.device) -> None:
        """`listed` are a dictionary's words, which count as standard beside the corpus's."""
        self._corpus, self._device = corpus, device
        self.network = SpellerNetwork()
        glossary = read_glossary(shipped("tidy") / GLOSSARY)
        self._standard = standard_words(corpus, glossary, listed)
        self._targets = [  # without names, which are not to be guessed at
            word for word in islice(self._standard, _TARGET_WORDS) if not corpus.is_name(word)
        ]
        self._weights = list(accumulate(self._standard[w] ** _FLATTENING for w in self._targets))
        self._glossary = [(f, r.lower()) for f, e in glossary.items() for r in e.readings if r]
        # Words that are rare, not wrong, and must be left alone. Many that lie a letter away from
        # a common word are the corpus's own slips.
        near = {form for word in self._targets for form in _shortened(word)}
        counts = np.bincount(corpus.words, minlength=len(corpus.keys))
        self._rare = [
            key
            for key, count in zip(corpus.keys, counts, strict=True)
            if count < 10
            and PLAIN_WORD.fullmatch(key)
            and (key in listed or corpus.is_name(key) or not near & _shortened(key))
        ] or self._targets
        self._table: dict[str, dict[str, float]] = {}

    def _pairs(self, random: Random) -> Iterator[Pair]:
        while True:
            rough, clean = self._draw(random)
            fits = max(len(rough), len(clean)) < LONGEST and set(rough + clean) <= set(ALPHABET)
            if fits and (rough == clean or rough not in self._standard):
                yield rough, clean

    def _draw(self, random: Random) -> Pair:
        (source,) = random.choices(list(_SOURCES), list(_SOURCES.values()))
        if source == "glossary":
            return random.choice(self._glossary)
        if source == "rare":
            return (word := random.choice(self._rare)), word
        if source == "run together":
            at = random.randrange(len(self._corpus.words) - 1)
            words = [self._corpus.keys[index] for index in self._corpus.words[at : at + 2]]
            if all(self._standard.get(word, 0) > len(self._corpus.words) / 5000 for word in words):
                return "".join(words), " ".join(words)
        (word,) = random.choices(self._targets, cum_weights=self._weights)
        while (rough := roughen(word, random)) == word:
            pass
        return rough, word

    def _losses(self, model: nn.Module, pairs: Iterator[Pair]) -> Tensor:
        """The negative log-probability of each pair's clean side."""
        groups: dict[int, list[Pair]] = defaultdict(list)
        for pair in pairs:
            groups[len(to_source(pair[0]))].append(pair)
        losses = []
        for group in groups.values():
            source = torch.tensor([to_source(rough) for rough, _ in group], device=self._device)
            wanted = padded([to_ids(clean) for _, clean in group], IGNORE).to(self._device)
            logits = model(source, pad(wanted[:, :-1].clamp(0), (1, 0), value=EDGE))
            each = cross_entropy(logits.mT, wanted, ignore_index=IGNORE, reduction="none")
            losses.append(each.sum(1))
        return torch.cat(losses)

    def loss(self, model: nn.Module, seed: str) -> Tensor:
        return self._losses(model, islice(self._pairs(Random(seed)), _DRAWN)).mean()

    def validate(self, model: nn.Module) -> dict[str, float]:
        losses = self._losses(model, islice(self._pairs(Random("dev")), _VALIDATION_PAIRS))
        return {
            "loss": losses.mean().item(),
            "right": (losses.neg().exp() > 0.5).float().mean().item(),
        }

    def save(self, folder: Path) -> None:
        save_weights(folder, self.network)
        if not self._table:
            write_usage(folder, self._corpus, self._standard)
            self._table = self._make_table()
            (folder / TABLE).write_text(json.dumps(self._table), encoding="utf-8")

    def _make_table(self) -> dict[str, dict[str, float]]:
        """The commonest rough forms among the same pairs, each with its readings' shares."""
        count = min(_TABLE_PAIRS, len(self._corpus.words))
        readings: dict[str, Counter[str]] = defaultdict(Counter)
        for rough, clean in islice(self._pairs(Random("table")), count):
            if rough != clean:
                readings[rough][clean] += 1
        commonest = sorted(readings.items(), key=lambda item: -item[1].total())[:_TABLE_ENTRIES]
        return {
            rough: {clean: round(n / seen.total(), 2) for clean, n in seen.most_common(3)}
            for rough, seen in commonest
        }


def _shortened(word: str) -> set[str]:
    """Itself, and itself without each letter. Two words one slip apart share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
