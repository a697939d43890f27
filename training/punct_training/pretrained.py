"""Starts a network from a pretrained DistilBERT, BERT or RoBERTa, or from one of our folders."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from tokenizers import Tokenizer

from punct_core import weights
from punct_core.network import Network, load_network
from punct_core.vocabulary import Vocabulary
from punct_training.recurrent import Recurrent

Tagger = Network | Recurrent
Budget = tuple[Counter[str], int]
"""How often each word occurs, and about how many pieces a vocabulary may have."""

DISTILBERT = "distilbert/distilbert-base-uncased"

_DISTILBERT_PARTS = {
    "qkv": ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
    "mix": ("attention.out_lin",),
    "attention_norm": ("sa_layer_norm",),
    "widen": ("ffn.lin1",),
    "narrow": ("ffn.lin2",),
    "output_norm": ("output_layer_norm",),
}
_BERT_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "attention_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "output_norm": ("output.LayerNorm",),
}


def make_network(config: weights.Config) -> Tagger:
    return Network(config) if config.architecture == weights.TRANSFORMER else Recurrent(config)


def reshaped(start: Tagger, **sizes: Any) -> Tagger:
    """The same network with other inputs or outputs. The parts that no longer fit start afresh."""
    network = make_network(replace(start.config, **sizes))
    fresh = network.state_dict()
    kept = {name: t for name, t in start.state_dict().items() if t.shape == fresh[name].shape}
    network.load_state_dict(fresh | kept)
    return network


def load_start(
    source: str, domains: tuple[str, ...], budget: Budget | None = None
) -> tuple[Tagger, Vocabulary]:
    folder = Path(source)
    if (folder / weights.WEIGHTS).exists():
        tokenizer = Tokenizer.from_file(str(folder / weights.TOKENIZER))
        return load_network(folder, make_network), Vocabulary(tokenizer)
    return _from_transformers(source, domains, budget)


def save_model(folder: Path, network: Tagger, vocabulary: Vocabulary) -> None:
    save_weights(folder, network)
    network.config.write(folder)
    vocabulary.tokenizer.save(str(folder / weights.TOKENIZER), pretty=False)


def save_weights(folder: Path, network: torch.nn.Module) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / "weights.partial"
    partial.write_bytes(save(network.state_dict()))
    partial.replace(folder / weights.WEIGHTS)


def _from_transformers(
    source: str, domains: tuple[str, ...], budget: Budget | None
) -> tuple[Network, Vocabulary]:
    from transformers import AutoModel, AutoTokenizer  # slow to import, and only needed here

    encoder = AutoModel.from_pretrained(source, dtype=torch.float32)
    theirs, shape = encoder.state_dict(), encoder.config
    tokenizer, rows = _trim(AutoTokenizer.from_pretrained(source).backend_tokenizer, budget)
    distilled = shape.model_type == "distilbert"
    config = weights.Config(
        vocabulary=len(rows),
        width=shape.hidden_size,
        layers=shape.num_hidden_layers,
        heads=shape.num_attention_heads,
        inner_width=shape.hidden_dim if distilled else shape.intermediate_size,
        norm_epsilon=encoder.embeddings.LayerNorm.eps,
        domains=domains,
    )
    first = shape.pad_token_id + 1 if shape.model_type == "roberta" else 0
    positions = theirs["embeddings.position_embeddings.weight"][first : first + config.positions]
    if not distilled:
        positions = positions + theirs["embeddings.token_type_embeddings.weight"][0]
    ours = {
        "words.weight": theirs["embeddings.word_embeddings.weight"][rows],
        "positions.weight": positions,
    }
    stack, parts = ("transformer", _DISTILBERT_PARTS) if distilled else ("encoder", _BERT_PARTS)
    for kind in ("weight", "bias"):
        ours[f"input_norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(config.layers):
            for part, names in parts.items():
                pieces = [theirs[f"{stack}.layer.{layer}.{name}.{kind}"] for name in names]
                ours[f"blocks.{layer}.{part}.{kind}"] = torch.cat(pieces)
    network = Network(config)
    network.load_state_dict(network.state_dict() | ours)
    return network, Vocabulary(tokenizer)


def _trim(tokenizer: Tokenizer, budget: Budget | None) -> tuple[Tokenizer, list[int]]:
    """Drops the WordPiece entries that English never uses; also gives the old ids that remain."""
    layout = json.loads(tokenizer.to_str()) | {"padding": None, "truncation": None}
    old: dict[str, int] = layout["model"]["vocab"]
    kept = sorted(old, key=old.__getitem__)
    if layout["model"]["type"] == "WordPiece":
        kept = [p for p in kept if (p.isascii() or p in "£€°") and not p.startswith("[unused")]
        if budget:
            useful = _most_used(tokenizer, budget)
            kept = [p for p in kept if p in useful or p[0] == "[" or len(p.lstrip("#")) <= 2]
        new = layout["model"]["vocab"] = {piece: index for index, piece in enumerate(kept)}
        for added in layout["added_tokens"]:
            added["id"] = new[added["content"]]
        for piece, special in layout["post_processor"]["special_tokens"].items():
            special["ids"] = [new[piece]]
    return Tokenizer.from_str(json.dumps(layout)), [old[piece] for piece in kept]


def _most_used(tokenizer: Tokenizer, budget: Budget) -> set[str]:
    tokenizer.no_padding()
    counts, size = budget
    uses: Counter[str] = Counter()
    for word, count in counts.most_common(10 * size):
        uses.update(dict.fromkeys(tokenizer.encode(word, add_special_tokens=False).tokens, count))
    return {piece for piece, _ in uses.most_common(size)}
