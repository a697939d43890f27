"""Turns words into the network's token ids."""

from functools import lru_cache

from tokenizers import Tokenizer

MAX_PIECES = 6  # a longer word is read by its two ends, so no word can crowd out its neighbours
_MAX_CHARACTERS = 48


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.start_id: int = tokenizer.encode("").ids[0]
        self.encode = lru_cache(maxsize=1 << 16)(self._encode)

    def _encode(self, key: str) -> tuple[int, ...]:
        """One to MAX_PIECES ids for a word, and none for an empty key."""
        if not key:
            return ()
        # Byte-level vocabularies mark a word's start with a space; WordPiece ignores it.
        text = " " + key[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids or [self.start_id]
        half = MAX_PIECES // 2
        return tuple(ids if len(ids) <= MAX_PIECES else ids[:half] + ids[-half:])
