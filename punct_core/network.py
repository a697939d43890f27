"""The punctuation network: a BERT-style encoder with side inputs and three heads."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from punct_core.weights import Config, read_floats

HEAD_WIDTH = 100
DROPOUT = 0.1

Module = TypeVar("Module", bound=nn.Module)


class Block(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads = config.heads
        self.qkv = nn.Linear(config.width, 3 * config.width)
        self.mix = nn.Linear(config.width, config.width)
        self.attention_norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.widen = nn.Linear(config.width, config.inner_width)
        self.narrow = nn.Linear(config.inner_width, config.width)
        self.output_norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        split = self.qkv(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(split[0], split[1], split[2], mask)
        mixed = self.mix(attended.transpose(1, 2).flatten(2))
        states = self.attention_norm(states + self.dropout(mixed))
        inner = functional.gelu(self.widen(states))
        return self.output_norm(states + self.dropout(self.narrow(inner)))


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.words = nn.Embedding(config.vocabulary, config.width)
        self.positions = nn.Embedding(config.positions, config.width)
        self.hints = nn.Embedding(config.hints, config.width)
        self.domains = nn.Embedding(len(config.domains) + 1, config.width)
        self.input_norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.dropout = nn.Dropout(DROPOUT)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        self.word_head = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.Linear(config.width, config.width),
            nn.ReLU(),
            nn.Linear(config.width, HEAD_WIDTH),
            nn.ReLU(),
            nn.Linear(HEAD_WIDTH, config.outputs),
        )
        self.domain_head = nn.Linear(config.width, len(config.domains))
        # At zero, the side inputs leave the pretrained encoder as it was.
        nn.init.zeros_(self.hints.weight)
        nn.init.zeros_(self.domains.weight)

    def forward(
        self, ids: Tensor, hints: Tensor, domain: Tensor, present: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits for every token (see `labels.HEADS`), and for each window's domain.

        `ids`, `hints` and `present` (false on padding) are windows × tokens. A word's hint and
        its logits sit at its last token; the start token's hint is the mark before the window.
        """
        places = torch.arange(ids.shape[1], device=ids.device)
        states = self.words(ids) + self.positions(places) + self.hints(hints)
        states = self.dropout(self.input_norm(states + self.domains(domain).unsqueeze(1)))
        mask = None if present is None else present[:, None, None, :]
        for block in self.blocks:
            states = block(states, mask)
        return self.word_head(states), self.domain_head(states[:, 0])


def load_network(folder: Path, make: Callable[[Config], Module]) -> Module:
    with torch.device("meta"):
        network = make(Config.read(folder))
    return load_state(network, folder)


def load_state(network: Module, folder: Path) -> Module:
    state = {name: torch.from_numpy(a).float() for name, a in read_floats(folder).items()}
    network.load_state_dict(state, assign=True)
    return network.eval()
