"""The light punctuator: embeddings, a bidirectional LSTM, and attention merged with its output."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from punct_core.weights import Config

_ATTENTION_WIDTH = 32  # for each head
_HEAD_WIDTH = 192
_CELLS = {"lstm": nn.LSTM, "rnn": nn.RNN}


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * heads * _ATTENTION_WIDTH)
        self.mix = nn.Linear(heads * _ATTENTION_WIDTH, width)

    def forward(self, states: Tensor) -> Tensor:
        split = self.qkv(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        places = torch.arange(states.shape[1], device=states.device)
        # Each head looks twice as far as the one before, whatever the window's length.
        slopes = 0.5 ** torch.arange(2, self.heads + 2, device=states.device)
        nearness = -slopes[:, None, None] * (places[:, None] - places).abs()
        attended = functional.scaled_dot_product_attention(
            split[0], split[1], split[2], nearness[None].to(states.dtype)
        )
        return self.mix(attended.transpose(1, 2).flatten(2))


class Recurrent(nn.Module):
    """Takes and gives the same as `punct_core.network.Network`. With no heads, no attention."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        width = 2 * config.inner_width
        self.words = nn.Embedding(config.vocabulary, config.width)
        self.hints = nn.Embedding(config.hints, config.width)
        self.domains = nn.Embedding(len(config.domains) + 1, config.width)
        self.dropout = nn.Dropout()
        self.layers = nn.ModuleList(
            _CELLS[config.architecture](
                width if layer else config.width,
                config.inner_width,
                batch_first=True,
                bidirectional=True,
            )
            for layer in range(config.layers)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width, config.norm_epsilon) for _ in self.layers)
        self.attention = Attention(width, config.heads) if config.heads else None
        self.word_head = nn.Sequential(
            nn.Linear(width, _HEAD_WIDTH), nn.GELU(), nn.Linear(_HEAD_WIDTH, config.outputs)
        )
        self.domain_head = nn.Linear(width, len(config.domains))
        nn.init.zeros_(self.hints.weight)
        nn.init.zeros_(self.domains.weight)

    def forward(self, ids: Tensor, hints: Tensor, domain: Tensor) -> tuple[Tensor, Tensor]:
        states = self.words(ids) + self.hints(hints) + self.domains(domain).unsqueeze(1)
        for index, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            output = norm(layer(self.dropout(states))[0])
            states = states + output if index else output
        if self.attention:
            states = states + self.attention(states)
        return self.word_head(self.dropout(states)), self.domain_head(states.mean(1))
