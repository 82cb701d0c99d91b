"""The repetition penalty, constraints and best-of-n: each turns a table's rows into other rows."""

import numpy as np

from likeliest.decoding.arithmetic import (
    TIE,
    Floats,
    Mask,
    exp,
    expm1,
    log,
    log1p,
    log_running_sum,
    row_max,
    row_sum,
    softmax,
)
from likeliest.decoding.problem import Problem, clip
from likeliest.decoding.table import Distribution, Table, chain_rule, renormalised, spell


def penalise(table: Table, penalty: float) -> Distribution:
    """Multiply the log probability of each token that is already in its prefix."""
    if penalty == 1:
        return table.given
    numbers: dict[str, int] = {}
    token = np.array([numbers.setdefault(each, len(numbers)) for each in table.tokens])
    repeats, ancestor = np.zeros(len(token), bool), table.parent.copy()
    for level in table.levels[1:]:
        deeper = slice(level.start, None)
        repeats[deeper] |= token[ancestor[deeper]] == token[deeper]
        ancestor[deeper] = table.parent[ancestor[deeper]]
    log_p = table.given.log_p
    return renormalised(table, table.given, np.where(repeats, log_p * penalty, log_p))


def mask(table: Table, q: Distribution, matches: Mask) -> Distribution:
    """Each row keeps the tokens that can still reach a match."""
    alive = matches.copy()
    for level in table.levels[::-1]:
        alive[table.parent[level][alive[level]]] = True
    return renormalised(table, q, np.where(alive | ~alive[table.parent], q.log_p, -np.inf))


def condition(table: Table, q: Distribution, matches: Mask) -> Distribution:
    """The matches keep their proportions, as if every other sample were thrown away."""
    return _from_sequences(table, q, np.where(matches, q.log_joint, -np.inf))


def _from_sequences(table: Table, q: Distribution, log_weights: Floats) -> Distribution:
    """The rows that give the leaves these weights. A row that is never reached stays as in `q`."""
    p, log_p, through = q.p.copy(), q.log_p.copy(), log_weights.copy()
    for level in table.levels[::-1]:
        row = table.parent[level]
        reached = row_max(through[level], row) > -np.inf
        p[level], log_p[level], log_total = softmax(np.where(reached, through[level], q.log_p[level]), row)
        through[row] = np.where(reached, log_total, -np.inf)
    return chain_rule(table, p, log_p)


def rewards_of(table: Table) -> Floats:
    """By node. With no rewards at all, a sequence's is its log probability."""
    if table.rewards is None:
        return table.given.log_joint
    rewards = np.array([each if isinstance(each, float) else np.nan for each in table.rewards])
    possible = table.leaves[table.given.log_joint[table.leaves] > -np.inf]
    for leaf in possible[np.isnan(rewards[possible])][:1]:
        code = "no_reward" if table.rewards[leaf] is None else "bad_reward"
        raise Problem(code, {"text": clip(spell(table.sequence(leaf)))})
    return rewards


def best_of(table: Table, q: Distribution, n: int) -> Distribution:
    """Draw n sequences and keep the first with the highest reward.

    Sequences of one reward win together when no draw is better and some draw is among them. With F the
    chance of no better a draw, and s their share of F, that is F^n (1 - (1 - s)^n).
    """
    if n == 1:
        return q
    possible, rewards = table.leaves[q.log_joint[table.leaves] > -np.inf], rewards_of(table)
    ranked = possible[np.argsort(rewards[possible], kind="stable")]
    rises = np.diff(rewards[ranked]) > (TIE if table.rewards is None else 0)
    group = np.append(0, np.cumsum(rises)).astype(np.intp)
    last = np.flatnonzero(np.append(rises, True))[group]

    log_q = q.log_joint[ranked]
    better = np.append(np.cumsum(exp(log_q)[:0:-1])[::-1], 0)[last]
    # Near 1, F has too few digits to be raised to a large power, but what it lacks of 1 has them all.
    log_f = np.where(better < 0.5, log1p(-np.minimum(better, 0.5)), log_running_sum(log_q)[last])
    share = np.clip(row_sum(exp(log_q - log_f), group), 1e-200, 1)
    log_weights = np.full(len(q.p), -np.inf)
    with np.errstate(over="ignore"):  # a weight too small for its logarithm is 0
        log_weights[ranked] = log_q + (n - 1) * log_f + log(-expm1(n * log1p(-share)) / share)
    return _from_sequences(table, q, log_weights)
