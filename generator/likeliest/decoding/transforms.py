"""Temperature and truncation: each turns the table's rows into other rows."""

import numpy as np

from likeliest.decoding.arithmetic import TIE, Floats, log, row_max, softmax
from likeliest.decoding.problem import Problem
from likeliest.decoding.search import keep_best, likeliest
from likeliest.decoding.settings import Settings
from likeliest.decoding.table import Distribution, Table, chain_rule
from likeliest.decoding.truncation import TRUNCATIONS

COLDEST = 1e-300  # below this, log p / T could overflow


def temper(table: Table, temperature: float, scope: str) -> tuple[Distribution, Floats]:
    """Raise each row, or the joint, to 1/T. Also gives each node's log normaliser (NaN at T = 0).

    Per token, a node's normaliser sums p^(1/T) over its row. Per sequence it sums over all the ways to
    finish from there, so node 0 holds the one normaliser of the joint.
    """
    log_normaliser = np.full(len(table.p), 0.0 if temperature else np.nan)
    if temperature == 1:
        return table.given, log_normaliser
    if table.partial:
        raise Problem("partial_shaping")
    parent = table.parent
    looking_ahead = table.levels[::-1] if scope == "sequence" else []

    score = table.given.log_p.copy()
    for level in looking_ahead:  # a token is worth the best sequence that goes through it
        score[parent[level]] += row_max(score[level], parent[level])
    if temperature == 0:
        if scope == "sequence":
            score[table.path(likeliest(table, table.given).node)] = 1  # beats any log probability
        p = np.zeros(len(score))
        p[0] = 1
        for rows in table.batches:
            p[rows] = keep_best(score[rows], 1)
        return chain_rule(table, p, log(p)), log_normaliser

    temperature = max(temperature, COLDEST)
    best = row_max(score, parent)
    log_weights = np.where(score >= best - TIE, 0, score - best) / temperature
    for level in looking_ahead:  # ... and weighs as much as all of those sequences together
        log_weights[parent[level]] += softmax(log_weights[level], parent[level])[2]
    p, log_p, log_total = softmax(log_weights, parent)
    log_normaliser[parent[1:]] = (best / temperature + log_total)[1:]
    return chain_rule(table, p, log_p), log_normaliser


def truncate(table: Table, q: Distribution, settings: Settings) -> Distribution:
    """Apply each truncation that is set, and renormalise the rows that lose a token."""
    for setting, rule in TRUNCATIONS.items():
        if (value := getattr(settings, setting)) is None:
            continue
        if table.partial:
            raise Problem("partial_shaping")
        kept = q.log_p.copy()
        for rows in table.batches:
            kept[rows] = np.where(rule.keep(q.p[rows], q.log_p[rows], value), q.log_p[rows], -np.inf)
        cut = np.isin(table.parent, table.parent[kept != q.log_p])
        p, log_p, _ = softmax(kept, table.parent)
        q = chain_rule(table, np.where(cut, p, q.p), np.where(cut, log_p, q.log_p))
    return q


def transform(table: Table, settings: Settings) -> Distribution:
    """The distribution that is sampled: temperature first, then truncation."""
    return truncate(table, temper(table, settings.temperature, settings.scope)[0], settings)


def cuts_a_tie(table: Table, before: Distribution, after: Distribution) -> bool:
    """Whether truncation kept one token and dropped another as likely, as top-p may."""
    kept = after.log_p > -np.inf
    least_kept = -row_max(np.where(kept, -before.log_p, -np.inf), table.parent)
    return bool((~kept & (abs(before.log_p - least_kept) <= TIE)).any())
