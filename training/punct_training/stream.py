"""A corpus as one long run of tokens on the training device."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from punct_core.labels import HEADS, OUTPUTS, UNKNOWN
from punct_core.vocabulary import MAX_PIECES, Vocabulary
from punct_training.corpus import Corpus

_TEACHER_WINDOW = 127
_TEACHER_MARGIN = 16  # tokens at each end of a teacher's window that are only context


@dataclass(frozen=True)
class Stream:
    ids: Tensor
    word_ending_at: Tensor
    """For each token, the index of the word that it ends, or -1."""
    word_starts: Tensor
    labels: Tensor
    """Words × (mark, case, paragraph break)."""
    domains: Tensor
    """Each word's domain, as the network's input."""
    start_id: int
    taught: Tensor | None = None
    """A teacher's probabilities, words × OUTPUTS."""

    @classmethod
    def build(
        cls, corpus: Corpus, vocabulary: Vocabulary, domains: tuple[str, ...], device: torch.device
    ) -> "Stream":
        pieces = map(vocabulary.encode, corpus.keys)
        table = np.array([p + (-1,) * (MAX_PIECES - len(p)) for p in pieces], np.int32)
        padded = torch.from_numpy(table).to(device)[torch.from_numpy(corpus.words).to(device)]
        lengths = (padded >= 0).sum(1)
        ends = lengths.cumsum(0)
        word_ending_at = torch.full((int(ends[-1]),), -1, device=device)
        word_ending_at[ends - 1] = torch.arange(len(ends), device=device)
        labels = torch.from_numpy(corpus.labels).to(device)
        inputs = [domains.index(d) + 1 if d in domains else UNKNOWN for d in corpus.domains]
        return cls(
            padded[padded >= 0],
            word_ending_at,
            ends - lengths,
            labels[:, :3],
            torch.tensor(inputs, device=device)[labels[:, 3].long()],
            vocabulary.start_id,
        )

    def windows(self, starts: Tensor, length: int) -> tuple[Tensor, Tensor]:
        """Ids and word indexes of `length` tokens from each start, behind the start token."""
        places = (starts[:, None] + torch.arange(length, device=starts.device)) % len(self.ids)
        ids = torch.nn.functional.pad(self.ids[places].long(), (1, 0), value=self.start_id)
        return ids, torch.nn.functional.pad(self.word_ending_at[places], (1, 0), value=-1)

    def taught_by(self, teacher: torch.nn.Module, view: "Stream") -> "Stream":
        """Adds the teacher's opinion of every word; `view` is the corpus in its own tokens."""
        device = self.ids.device
        stride = _TEACHER_WINDOW - 2 * _TEACHER_MARGIN
        kept = slice(1 + _TEACHER_MARGIN, -_TEACHER_MARGIN)
        # The extra last row receives the tokens that end no word.
        taught = torch.zeros(len(self.labels) + 1, OUTPUTS, dtype=torch.half, device=device)
        starts = torch.arange(0, len(view.ids), stride, device=device) - _TEACHER_MARGIN
        with torch.no_grad(), torch.autocast("cuda", torch.bfloat16, device.type == "cuda"):
            for batch in starts.split(512 if device.type == "cuda" else 16):
                ids, words = view.windows(batch, _TEACHER_WINDOW)
                domain = view.domains[words.max(1).values]
                logits = teacher(ids, torch.zeros_like(ids), domain)[0][:, kept].float()
                chances = torch.cat([logits[..., head].softmax(-1) for head in HEADS], -1)
                taught[words[:, kept]] = chances.half()
        return replace(self, taught=taught[:-1])
