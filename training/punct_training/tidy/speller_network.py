"""A character-level encoder–decoder with attention."""

import torch
from torch import Tensor, nn

from punct_core.tidy.speller import ALPHABET

_LETTER_WIDTH, _WIDTH = 32, 192


class SpellerNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(ALPHABET), _LETTER_WIDTH)
        self.encoder = nn.LSTM(_LETTER_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.summary = nn.Linear(_WIDTH, 2 * _LETTER_WIDTH)
        self.decoder = nn.LSTM(3 * _LETTER_WIDTH, _WIDTH, batch_first=True)
        self.query = nn.Linear(_WIDTH, _WIDTH)
        self.head = nn.Sequential(
            nn.Linear(2 * _WIDTH, 256), nn.GELU(), nn.Linear(256, len(ALPHABET))
        )

    def forward(self, source: Tensor, written: Tensor) -> Tensor:
        """Logits for the letter after each one `written`. Sources must be of one length."""
        memory, _ = self.encoder(self.letters(source))
        summary = self.summary(memory.mean(1, keepdim=True)).expand(-1, written.shape[1], -1)
        states, _ = self.decoder(torch.cat([self.letters(written), summary], -1))
        attention = (self.query(states) @ memory.transpose(1, 2) / _WIDTH**0.25).softmax(-1)
        return self.head(torch.cat([states, attention @ memory], -1))
