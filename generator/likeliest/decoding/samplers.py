"""Broken samplers, for an audit to catch.

Each is the right sampler reading the wrong rows, so it is written as those rows, and its exact distribution
comes for free.
"""

from collections.abc import Callable

import numpy as np

from likeliest.decoding.arithmetic import TIE, Floats, Ints, row_sum, total
from likeliest.decoding.rng import Generator
from likeliest.decoding.sampling import count_samples
from likeliest.decoding.table import Distribution, Table

# The probability that a sampler gives each node's last token. What a row lacks of 1 goes to unlisted tokens.
Fault = Callable[[Table, Distribution], Floats]


def _one_row_a_step(table: Table, weights: Floats) -> Floats:
    """At each step, one row for every prefix: the tokens of that step, in proportion to their weights."""
    p = np.ones(len(weights))
    for level in table.levels:
        ids: dict[str, int] = {}
        token = [ids.setdefault(token, len(ids)) for token in table.tokens[level]]
        p[level] = np.bincount(token, weights[level])[token] / (total(weights[level]) or 1)
    return p


def ignores_prefix(table: Table, q: Distribution) -> Floats:
    """Each step is drawn from its own marginal."""
    return _one_row_a_step(table, q.joint)


def reads_first_row(table: Table, q: Distribution) -> Floats:
    """Each step reads the first row listed for that step."""
    first_rows = table.parent[[level.start for level in table.levels]]
    return _one_row_a_step(table, q.p * np.isin(table.parent, first_rows))


def drops_rarest(table: Table, q: Distribution) -> Floats:
    """The rarest possible sequence is cut off at its last fork."""
    possible = table.leaves[q.joint[table.leaves] > 0]
    p = q.p.copy()
    for node in reversed(table.path(int(possible[q.joint[possible].argmin()]))):
        row = table.children(table.parent[node])
        if np.count_nonzero(p[row]) > 1:
            p[node] = 0
            p[row] /= total(p[row])
            break
    return p


SAMPLERS: dict[str, Fault] = {
    "right": lambda table, q: q.p,
    "ignores_prefix": ignores_prefix,
    "reads_first_row": reads_first_row,
    "drops_rarest": drops_rarest,
}


class Sampler:
    """A sampler's exact distribution over the table's sequences, and a way to run it."""

    def __init__(self, name: str, table: Table, q: Distribution) -> None:
        p = SAMPLERS[name](table, q)
        # Every row gets one more token, which stands for all that it does not list.
        ends = table.first[1:][table.widths > 0]
        lacking = 1 - row_sum(p, table.parent)[ends - 1]
        p = np.insert(p, ends, np.where(lacking > 1e-9 + 2 * TIE, lacking, 0))
        self._table = Table([""] * len(p), p, np.insert(table.widths + (table.widths > 0), ends, 0))
        self._listed = np.insert(np.ones(len(table.p), bool), ends, False)[self._table.leaves]
        self.probabilities: Floats = self._table.given.joint[self._table.leaves[self._listed]]

    def run(self, generator: Generator, samples: int) -> tuple[Ints, int]:
        """Each sequence's count, and how many samples strayed out of the table."""
        counts = count_samples(self._table, self._table.given, generator, samples)
        return counts[self._listed], int(counts[~self._listed].sum())
