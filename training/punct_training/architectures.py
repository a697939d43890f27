"""The networks that can be trained, and the embeddings that the small ones start from."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from punct_core.network import Network
from punct_core.vocabulary import Vocabulary
from punct_training.corpus import CorpusError
from punct_training.pretrained import Tagger, load_start, make_network


class Architecture(StrEnum):
    ENCODER = "encoder"  # a pretrained one, or one of our folders, as it is
    LIGHT = "light"
    BILSTM = "bilstm"
    RNN = "rnn"
    TRANSFORMER = "transformer"


_LIGHT = {"architecture": "lstm", "width": 192, "layers": 2, "inner_width": 160, "heads": 4}
_SHAPES: dict[Architecture, dict[str, Any]] = {
    Architecture.LIGHT: _LIGHT,
    Architecture.BILSTM: _LIGHT | {"heads": 0},
    Architecture.RNN: _LIGHT | {"architecture": "rnn", "heads": 0},
    Architecture.TRANSFORMER: {"width": 192, "layers": 3, "inner_width": 640, "heads": 4},
}
_EMBEDDING_SIZE = 0.25  # the root mean square of a new table's entries


def start_network(
    architecture: Architecture, encoder: str, domains: tuple[str, ...], vectors: Path | None = None
) -> tuple[Tagger, Vocabulary]:
    """A small network takes its vocabulary from `encoder`, and so its embeddings, if no file's."""
    source, vocabulary = load_start(encoder, domains)
    if architecture == Architecture.ENCODER:
        return source, vocabulary
    config = replace(source.config, domains=domains, norm_epsilon=1e-5, **_SHAPES[architecture])
    network = make_network(config)
    table = _read_vectors(vectors, vocabulary) if vectors else source.words.weight.detach()
    with torch.no_grad():
        network.words.weight.normal_(std=_EMBEDDING_SIZE)
        known = table.any(1)
        reduced = _reduce(table[known], config.width)
        network.words.weight[known, : reduced.shape[1]] = reduced
        if isinstance(network, Network):
            network.positions.weight.copy_(_waves(config.positions, config.width))
    return network, vocabulary


def _reduce(table: Tensor, width: int) -> Tensor:
    """The principal components, with the first few kept from drowning the rest."""
    centred = table - table.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ (axes[:, -width:] / variances[-width:].clamp(1e-6) ** 0.25)
    return reduced * _EMBEDDING_SIZE / reduced.square().mean().sqrt().clamp(1e-6)


def _waves(positions: int, width: int) -> Tensor:
    angles = torch.arange(positions)[:, None] * torch.logspace(0.3, -2, width // 2)
    return torch.hstack([angles.sin(), angles.cos()]) * _EMBEDDING_SIZE * 2**0.5


def _read_vectors(path: Path, vocabulary: Vocabulary) -> Tensor:
    """A GloVe or fastText text file, as a row for each token: zeros where the file has none."""
    ids: dict[str, int] = vocabulary.tokenizer.get_vocab()
    rows: dict[int, np.ndarray] = {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                word, _, numbers = line.strip().partition(" ")
                index = ids.get(word.lower())
                # The commonest spelling comes first. fastText's first line is two counts.
                is_vector = " " in numbers and numbers[0] in "-0123456789"
                if index is not None and index not in rows and is_vector:
                    rows[index] = np.array(numbers.split(), np.float32)
        found = torch.from_numpy(np.stack(list(rows.values())))
    except ValueError as error:
        raise CorpusError(
            f"{path}: not word vectors as UTF-8 text, each line a word and its numbers"
        ) from error
    table = torch.zeros(len(ids), found.shape[1])
    table[list(rows)] = found
    return table
