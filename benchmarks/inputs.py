"""Fresh inputs of any size: tables of several shapes, and corpora with a real language's frequencies."""

import random
from collections.abc import Callable

import numpy as np

from likeliest.decoding import Table, table_from_rows
from likeliest.decoding.writing import write_table


def wide(sequences: int) -> Table:
    """One row, falling off as words do."""
    return table_from_rows((([], f"w{i}", 1 / (i + 1)) for i in range(sequences)), normalize=True)


def _grown(sequences: int, width: Callable[[list[str]], int]) -> Table:
    """Extends prefixes breadth first until there are enough sequences."""
    rng, rows, leaves = random.Random(), [], 1
    prefixes: list[list[str]] = [[]]
    for prefix in prefixes:
        tokens = [f"{i:x}" for i in range(min(width(prefix), sequences - leaves + 1))]
        if len(tokens) > 1:
            rows += [(prefix, token, rng.random()) for token in tokens]
            prefixes += [[*prefix, token] for token in tokens]
            leaves += len(tokens) - 1
    return table_from_rows(rows, normalize=True)


def bushy(sequences: int) -> Table:
    return _grown(sequences, lambda prefix: 10)


def deep(sequences: int) -> Table:
    """Two tokens a row: at 100,000 sequences, two rows short of the limit."""
    return _grown(sequences, lambda prefix: 2)


def lopsided(sequences: int) -> Table:
    """One path 64 tokens long, with rows of many widths along it. Most samples end at the first step."""

    def width(prefix: list[str]) -> int:
        on_the_path = len(prefix) < 64 and set(prefix) <= {"0"}
        return 2 + sequences * (len(prefix) + 1) // 2080 if on_the_path else 0  # 2080 is 1 + 2 + ... + 64

    return _grown(sequences, width)


def as_file(table: Table) -> bytes:
    return write_table(table)[0].encode()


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
