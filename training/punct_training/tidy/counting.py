"""Counts a corpus's standard words and their pairs, as `punct_core.tidy.usage` reads them."""

import re
from collections.abc import Mapping, Set
from pathlib import Path
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from tokenizers import Tokenizer

from punct_core.shipped import shipped
from punct_core.tidy import usage
from punct_core.tidy.glossary import Entry
from punct_core.tidy.guards import is_number
from punct_core.weights import TOKENIZER, Arrays
from punct_training.corpus import Corpus

PLAIN_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_LISTED_WORD = re.compile("[a-z]{4,}")  # a shorter rare word is more often shorthand
_RAREST_WORD = 4
_PLACE_SHARE = 0.1  # of a name's uses, that follow "in"
_SLIP_RATIO = 40  # a word this much rarer than one that is spelt nearly the same is a slip for it


def standard_words(
    corpus: Corpus, glossary: Mapping[str, Entry], listed: Set[str]
) -> dict[str, int]:
    """Each with its count, commonest first. The corpus has its writers' slips, which stay out."""
    counts = dict(zip(corpus.keys, np.bincount(corpus.words).tolist(), strict=False))
    unaccented = (normalize("NFKD", word).encode("ascii", "ignore").decode() for word in listed)
    listed = set(filter(_LISTED_WORD.fullmatch, unaccented))
    counts |= {word: counts.get(word, 0) for word in sorted(listed)}
    # The punctuator's vocabulary was drawn from edited text, and vouches for the words in it.
    vouched = Tokenizer.from_file(str(shipped("punctuator") / TOKENIZER)).get_vocab()
    return {
        word: count
        for word, count in sorted(counts.items(), key=lambda item: -item[1])
        if PLAIN_WORD.fullmatch(word)
        and (word not in glossary or glossary[word].is_also_standard)
        and (
            word in listed
            or (count >= _RAREST_WORD and (word in vouched or not _is_slip(word, counts)))
        )
    }


def _is_slip(word: str, counts: Mapping[str, int]) -> bool:
    places = range(1, len(word) - 1)
    rivals = [word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in places]
    if word.endswith("in"):  # "talkin"
        rivals.append(word + "g")
    if len(word) > 6:
        rivals += [word[:n] + word[n] + word[n:] for n in places]
        rivals += [word[:n] + word[n + 1 :] for n in places if word[n] == word[n + 1]]
        rivals += [
            word[:n] + v + word[n + 1 :] for n in places[2:] if word[n] in "ae" for v in "ae"
        ]
    return any(counts.get(rival, 0) > _SLIP_RATIO * counts[word] for rival in rivals)


def write_usage(folder: Path, corpus: Corpus, words: Mapping[str, int]) -> None:
    listed = [usage.EDGE, usage.NUMBER, *words]
    ranks = {word: rank for rank, word in enumerate(listed)}
    ids = np.array(
        [ranks.get(usage.NUMBER if is_number(k) else k, len(listed)) for k in corpus.keys]
    )
    marked = np.flatnonzero(corpus.labels[:, 0])
    text = np.insert(ids[corpus.words], marked + 1, ranks[usage.EDGE])
    paired = np.maximum(text[:-1], text[1:]) < min(len(listed), usage.PAIRED_WORDS)
    codes, counts = np.unique(usage.pair_codes(text[:-1], text[1:])[paired], return_counts=True)
    kept = counts >= usage.RAREST_PAIR
    first, second = np.divmod(codes[kept], usage.PAIRED_WORDS)
    uses = np.bincount(text, minlength=len(listed))
    arrays: Arrays = {
        "words": _logarithms(uses),
        "pairs": _logarithms(counts[kept]),
        "runs": np.bincount(first, minlength=usage.PAIRED_WORDS).astype(np.uint16),
        "next": second.astype(np.uint16),
    }
    (folder / usage.COUNTS).write_bytes(save(arrays))
    after_in = np.bincount(text[1:][text[:-1] == ranks.get("in")], minlength=len(uses))
    is_place = after_in > _PLACE_SHARE * uses
    written = (
        (word.upper() if is_place[rank] else word.capitalize()) if corpus.is_name(word) else word
        for rank, word in enumerate(listed)
    )
    (folder / usage.WORDS).write_text("\n".join(written) + "\n", encoding="utf-8")


def _logarithms(counts: NDArray[np.int64]) -> NDArray[np.uint8]:
    return (np.log(counts.clip(1)) * usage.STEPS).round().clip(0, 255).astype(np.uint8)
