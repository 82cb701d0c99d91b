"""Every valid line can be listed, so sampling from GPT has exact answers, as in the decoding lab."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likeliest.objectives.measures import prompts
from likeliest.objectives.measures.abilities import writing
from likeliest.objectives.measures.generation import word_log_p
from likeliest.objectives.network import Network
from likeliest.objectives.tokenizer import FIRST_WORD
from likeliest.objectives.world import SLOTS, World, true, valid_lines

TEMPERATURES = tuple(tenths / 10 for tenths in range(1, 31))
CHECKED_AT, SAMPLES = (0.5, 1.0, 1.5, 2.0, 2.5), 1000


def line_log_p(network: Network, temperatures: Sequence[float]) -> Iterator[NDArray[np.float64]]:
    """At each temperature, the log-probability of sampling each of `valid_lines`."""
    logits = network.infer(prompts.whole(valid_lines()))
    for temperature in temperatures:
        log_p = np.zeros(1)
        for position, words in enumerate(SLOTS):  # down the tree: lines that begin alike share a row
            rows = logits[:: len(logits) // len(log_p), position]
            log_p = (log_p[:, None] + word_log_p(rows, temperature)[:, words - FIRST_WORD]).ravel()
        yield log_p


def exact(
    network: Network, world: World, temperatures: Sequence[float] = TEMPERATURES
) -> list[dict[str, float]]:
    """The chance of a valid line and of a true one, and the entropy in bits of a line given that it is so."""
    kinds = {"valid": np.full(len(valid_lines()), True), "true": true(valid_lines(), world.name)}
    points = []
    for temperature, log_p in zip(temperatures, line_log_p(network, temperatures), strict=True):
        point = {"temperature": temperature}
        for kind, rows in kinds.items():
            total = np.logaddexp.reduce(log_p[rows])
            given = log_p[rows] - total
            point |= {kind: math.exp(total), f"{kind}_bits": float(-np.exp(given) @ given / math.log(2))}
        points.append(point)
    return points


def measure(network: Network, world: World) -> dict[str, Any]:
    """The exact chances, and the same by the other route: write lines, and count."""
    return {
        "exact": exact(network, world),
        "sampled": [writing(network, world, t, SAMPLES) for t in CHECKED_AT],
    }
