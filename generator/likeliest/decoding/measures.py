"""Measures of distributions over whole sequences, in bits."""

import numpy as np

from likeliest.decoding.arithmetic import LN2, Floats, total
from likeliest.decoding.table import Distribution, Table


def _expected_bits(table: Table, p: Distribution, log_q: Floats, log_base: Floats) -> float:
    """The mean under p of log2(base / q): infinite if q rules out something that p allows."""
    possible = table.leaves[p.log_joint[table.leaves] > -np.inf]
    if (log_q[possible] == -np.inf).any():
        return np.inf
    return max(0.0, total(p.joint[possible] * (log_base[possible] - log_q[possible])) / LN2)


def cross_entropy(table: Table, p: Distribution, q: Distribution) -> float:
    return _expected_bits(table, p, q.log_joint, np.zeros_like(p.p))


def entropy(table: Table, q: Distribution) -> float:
    return cross_entropy(table, q, q)


def kl(table: Table, p: Distribution, q: Distribution) -> float:
    return _expected_bits(table, p, q.log_joint, p.log_joint)


def total_variation(table: Table, p: Distribution, q: Distribution) -> float:
    return total(abs(p.joint - q.joint)[table.leaves]) / 2
