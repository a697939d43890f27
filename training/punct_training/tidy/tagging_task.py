"""What the keep-or-delete tagger learns from."""

from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from punct_core.labels import Mark
from punct_core.tidy.tagger import DELETE, HINTS, WINDOW, Spoken, encode
from punct_training.corpus import Corpus
from punct_training.labelling import IGNORE
from punct_training.metrics import f1
from punct_training.pretrained import load_start, reshaped, save_model
from punct_training.tidy.disfluencies import Speaker
from punct_training.tidy.pairs import Tagged, read_pairs, spoken, tag
from punct_training.trainer import padded

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_PIECES = 13_000  # of its vocabulary, to keep the weights small
_BATCH_WORDS = 400
# A batch's passages are of about one length.
_LENGTHS = (9, 10, 11, 12, 14, 16, 18, 21, 25, 32, WINDOW)
_SOURCES = {"pair": 0.17, "its clean side": 0.02, "stumble": 0.47, "fluent": 0.34}
_BARE = 0.2  # the share of passages without marks and capitals
_NEIGHBOURS = 10


class TaggingTask:
    learning_rate = 2e-4

    def __init__(
        self, corpus: Corpus, pairs: Path, dev: Path, encoder: str, device: torch.device
    ) -> None:
        self._device = device
        self._pairs, self._dev = (
            [
                (tagged, spoken(clean))
                for noisy, clean in read_pairs(path)
                if (tagged := tag(noisy, clean))
            ]
            for path in (pairs, dev)
        )
        self._pairs.sort(key=lambda pair: len(pair[0].words))
        self._sizes = np.array([len(tagged.words) for tagged, _ in self._pairs])
        counts = Counter(dict(zip(corpus.keys, np.bincount(corpus.words).tolist(), strict=False)))
        for tagged, _ in self._pairs:
            counts.update({word.key: 20 for word in tagged.words})
        start, self.vocabulary = load_start(encoder, ("speech",), (counts, _PIECES))
        self.network = reshaped(start, outputs=2, hints=HINTS)
        self.network.words.requires_grad_(False)  # so that unseen words stay beside their like
        self._speaker = Speaker(corpus, self._alike())

    def _alike(self) -> dict[str, list[str]]:
        """Each whole word's nearest in the encoder's table, apart from its own other forms."""
        ids = {w: i for w, i in self.vocabulary.tokenizer.get_vocab().items() if w.isalnum()}
        words = sorted(ids)
        table = normalize(self.network.words.weight[[ids[word] for word in words]])
        nearest = torch.cat([(part @ table.T).topk(_NEIGHBOURS)[1] for part in table.split(1024)])
        return {
            word: [words[n] for n in row if words[n][:4] != word[:4] and len(words[n]) > 1]
            for word, row in zip(words, nearest.tolist(), strict=True)
        }

    def _draw(self, random: Random, length: int) -> Tagged:
        (source,) = random.choices(list(_SOURCES), list(_SOURCES.values()))
        if source == "fluent":
            return Tagged.of(self._speaker.passage(random, length))
        if source == "stumble":
            fluent = self._speaker.passage(random, length - 3, factual=0.5)
            return self._speaker.stumble(random, fluent)
        first, last = self._sizes.searchsorted([min(length - 3, 15) * (length > 10), length + 1])
        tagged, clean = self._pairs[random.randrange(min(first, max(0, last - 1)), max(1, last))]
        if source != "pair":
            tagged = Tagged.of(clean)
        if (room := length - len(tagged.words)) > 5:  # a question among other sentences
            other = self._speaker.passage(random, room)
            if other[-1].mark >= Mark.STOP and random.random() < 0.5:
                return Tagged.of(other).then(tagged)
            return tagged.then(Tagged.of(other))
        return tagged

    def loss(self, model: nn.Module, seed: str) -> Tensor:
        random = Random(seed)
        losses = []
        for length in random.sample(_LENGTHS, 2):
            drawn = [self._draw(random, length) for _ in range(_BATCH_WORDS // length)]
            rows = [_bare(row) if random.random() < _BARE else row for row in drawn]
            losses.append(cross_entropy(*self._run(model, rows), label_smoothing=0.01))
        return torch.stack(losses).mean()

    def _run(self, model: nn.Module, rows: list[Tagged]) -> tuple[Tensor, Tensor]:
        """Every word's logits, and its label."""
        encoded = [encode(row.words[:WINDOW], self.vocabulary) for row in rows]
        ids = padded([window.ids for window, _ in encoded], -1).to(self._device)
        hints = padded([window.hints for window, _ in encoded], 0).to(self._device)
        labels = torch.full_like(ids, IGNORE)
        for number, (row, (_, ends)) in enumerate(zip(rows, encoded, strict=True)):
            labels[number, ends] = torch.tensor(row.deleted[:WINDOW]).to(labels)
        logits, _ = model(ids.clamp(0), hints, torch.zeros_like(ids[:, 0]), ids >= 0)
        return logits[labels != IGNORE], labels[labels != IGNORE]

    def validate(self, model: nn.Module) -> dict[str, float]:
        random = Random("dev")
        rows = [tagged for tagged, _ in self._dev] + [self._draw(random, 16) for _ in self._dev]
        rows.sort(key=lambda row: len(row.words))
        parts = [self._run(model, rows[start : start + 64]) for start in range(0, len(rows), 64)]
        logits, labels = (torch.cat(side).cpu() for side in zip(*parts, strict=True))
        score = f1(labels, logits.argmax(-1), [DELETE])
        # The log loss rises with confidence while the tags are still improving.
        return {"loss": 1 - score / 100, "log loss": cross_entropy(logits, labels).item()}

    def save(self, folder: Path) -> None:
        save_model(folder, self.network, self.vocabulary)


def _bare(row: Tagged) -> Tagged:
    return row._replace(words=[Spoken(word.key) for word in row.words])
