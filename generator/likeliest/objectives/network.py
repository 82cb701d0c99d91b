"""A model with its weights, ready to be run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likeliest.objectives.graphs import manifest, runtime
from likeliest.objectives.recipe import POSITIONS, TARGET_CONTEXT, WIDTH
from likeliest.objectives.settings import Settings
from likeliest.objectives.training import Weights

_ROWS_AT_ONCE = 64  # keeps the activations in the processor's cache


class Prompts(NamedTuple):
    """Prompts of one length, one a row."""

    tokens: NDArray[np.int64]
    prefix: int  # how many of the first tokens every position sees
    position: int  # where the answer is read
    source: NDArray[np.int64] | None = None  # for the encoder


@dataclass(frozen=True)
class Network:
    model: str
    weights: Weights
    causal: bool = True  # one that was trained without its causal mask is asked without it

    @classmethod
    def of(cls, settings: Settings, weights: Weights) -> "Network":
        return cls(settings.model, weights, settings.causal)

    @cached_property
    def positions(self) -> str:
        """Only the right kind leaves whole rows of the weights over for the embedding."""
        sizes = {kind: manifest.network(self.model, kind)["fixedWeights"] for kind in POSITIONS}
        (kind,) = (kind for kind, size in sizes.items() if (len(self.weights) - size) % WIDTH == 0)
        return kind

    def infer(self, prompts: Prompts, output: str = "logits") -> NDArray[Any]:
        """For each prompt and position, the "logits", the "features" or the encoder's "source_features"."""
        parts = []
        for start in range(0, len(prompts.tokens), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            tokens = prompts.tokens[rows]
            given = {
                "weights": self.weights,
                "tokens": tokens,
                "prefix": np.full(len(tokens), prompts.prefix if self.causal else TARGET_CONTEXT),
            }
            if prompts.source is not None:
                given["source"] = prompts.source[rows]
            parts.append(runtime.run(self.model, self.positions, "infer", given)[output])
        return np.concatenate(parts)

    def answer(self, prompts: Prompts) -> NDArray[np.float32]:
        """The logits at the position that each prompt asks about."""
        return self.infer(prompts)[:, prompts.position]


def log_softmax(logits: NDArray[Any]) -> NDArray[np.float64]:
    shifted = logits.astype(np.float64) - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))  # type: ignore[no-any-return]


def log_likelihoods(logits: NDArray[Any], labels: NDArray[np.int64]) -> NDArray[np.float64]:
    """The log-probability, in nats, that each position gives its label."""
    return np.take_along_axis(log_softmax(logits), labels[..., None], -1)[..., 0]
