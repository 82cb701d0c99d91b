"""What a search sees of a model: a batch of equally long continuations, and what may follow each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ids = tuple[int, ...]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Level:
    prefixes: list[Ids]  # the tokens after the prompt
    log_prefix: NDArray[np.float64]  # (prefixes,)
    log_next: NDArray[np.float64]  # (prefixes, vocabulary)
    ends: NDArray[np.bool_]  # (vocabulary,): true for end-of-text
    batch: int  # how many children fit in memory at once
    extend: Callable[[Indices, Indices], "Level"]  # (parents, tokens): one batched pass of the model

    @property
    def log_joint(self) -> NDArray[np.float64]:
        """Each prefix followed by each token: (prefixes, vocabulary)."""
        return self.log_prefix[:, None] + self.log_next

    def finishes(self, tokens: Indices, depth: int) -> NDArray[np.bool_]:
        """Which of these next tokens would complete a continuation of at most `depth` tokens."""
        return self.ends[tokens] | (len(self.prefixes[0]) + 1 == depth)
