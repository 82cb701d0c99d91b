"""Made-up corpora of any size, with word frequencies that fall off as a real language's do."""

import numpy as np


def _ranks(count: int, distinct: int, seed: int) -> list[int]:
    weights = 1 / np.arange(1, distinct + 1)
    return list(np.random.default_rng(seed).choice(distinct, count, p=weights / weights.sum()))


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def english(size: int, seed: int = 0) -> str:
    """`size` bytes of words that are spelled from their rank."""
    syllables = [consonant + vowel for consonant in "tnsrldmkpb" for vowel in "aeiou"]
    words = [".", ",", "\n"] + [
        "".join(syllables[int(digit, 25)] for digit in np.base_repr(rank, 25)) for rank in range(20_000)
    ]
    return _cut(" ".join(words[rank] for rank in _ranks(size // 2, len(words), seed)), size)


def chinese(size: int, seed: int = 0) -> str:
    characters = ["，", "。", "\n", *map(chr, range(0x4E00, 0x4E00 + 5000))]
    return _cut("".join(characters[rank] for rank in _ranks(size // 2, len(characters), seed)), size)
