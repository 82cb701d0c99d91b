"""Words to ids and back. Every vocabulary starts with the same special tokens."""

from collections.abc import Iterable

SENTINELS = 17  # a window of 32 tokens has at most 16 separate spans, and one more sentinel ends the target
SPECIALS = ("[PAD]", "[UNK]", "[M]", "[S]", *(f"<{number}>" for number in range(SENTINELS)))
PAD, UNKNOWN, MASK, START, FIRST_SENTINEL = range(5)
FIRST_WORD = len(SPECIALS)


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.tokens = (*SPECIALS, *words)
        self._ids = {word: number for number, word in enumerate(self.tokens) if number >= FIRST_WORD}

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, words: Iterable[str]) -> list[int]:
        """Text never becomes a special token: a typed "[M]" is a word like any other."""
        return [self._ids.get(word, UNKNOWN) for word in words]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.tokens[number] for number in ids]
