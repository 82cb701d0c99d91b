"""A truncation rule says which tokens of each row to keep. `p` and `log_p` are (rows, tokens)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from likeliest.decoding.arithmetic import TIE, Floats, Mask, log
from likeliest.decoding.search import keep_best


def top_k(p: Floats, log_p: Floats, k: int) -> Mask:
    """The k likeliest, and any tied with the last of them."""
    cut = np.sort(log_p)[:, -min(int(k), p.shape[1]), None]
    return log_p >= cut - TIE


def top_p(p: Floats, log_p: Floats, mass: float) -> Mask:
    """The fewest of the likeliest that together reach `mass`."""
    return keep_best(log_p, _shortest_run(p, -log_p, mass))


def min_p(p: Floats, log_p: Floats, share: float) -> Mask:
    """Those at least `share` times as likely as the likeliest."""
    return np.asarray(log_p >= log_p.max(axis=1, keepdims=True) + log(share) - TIE)


def typical(p: Floats, log_p: Floats, mass: float) -> Mask:
    """Those whose surprise is nearest the row's entropy, until they reach `mass`, ties included."""
    entropy = -np.cumsum(p * np.where(p > 0, log_p, 0), axis=1)[:, -1:]
    distance = abs(-log_p - entropy)
    cut = np.take_along_axis(np.sort(distance), _shortest_run(p, distance, mass) - 1, axis=1)
    return np.asarray(distance <= cut + TIE)


def _shortest_run(p: Floats, key: Floats, mass: float) -> Any:
    """How many tokens it takes to reach `mass`, lowest `key` first. A mass of 1 takes them all."""
    reached = np.cumsum(np.take_along_axis(p, np.argsort(key, kind="stable"), axis=1), axis=1)
    return 1 + ((reached[:, :-1] < mass - TIE) | (mass == 1)).sum(axis=1, keepdims=True, dtype=np.intp)


class Truncation(NamedTuple):
    keep: Callable[[Floats, Floats, Any], Mask]
    kind: type  # int for a count from 1, float for a share from 0 to 1
    help: str


# By field of `Settings`, in the order that Hugging Face transformers applies them.
TRUNCATIONS = {
    "top_k": Truncation(top_k, int, "Keep the K likeliest tokens of each row."),
    "top_p": Truncation(top_p, float, "Keep the fewest tokens that reach P."),
    "min_p": Truncation(min_p, float, "Keep what is P times the top or more."),
    "typical_p": Truncation(typical, float, "Keep typical tokens, up to P."),
}
