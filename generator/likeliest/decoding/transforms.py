"""Temperature and truncation, and the order in which they and steering reshape a table's rows."""

from collections.abc import Iterable

import numpy as np

from likeliest.decoding.arithmetic import TIE, Floats, log, row_max, softmax
from likeliest.decoding.patterns import matching
from likeliest.decoding.problem import Problem
from likeliest.decoding.search import keep_best, likeliest
from likeliest.decoding.settings import Settings
from likeliest.decoding.steering import best_of, condition, mask, penalise
from likeliest.decoding.table import Distribution, Table, chain_rule, renormalised
from likeliest.decoding.truncation import TRUNCATIONS

COLDEST = 1e-300  # below this, log p / T could overflow


def temper(
    table: Table, temperature: float, scope: str, start: Distribution | None = None
) -> tuple[Distribution, Floats]:
    """Raise each row, or the joint, to 1/T. Also gives each node's log normaliser (NaN at T = 0).

    Per token, a node's normaliser sums p^(1/T) over its row. Per sequence it sums over all the ways to
    finish from there, so node 0 holds the one normaliser of the joint.
    """
    start = start or table.given
    log_normaliser = np.full(len(table.p), 0.0 if temperature else np.nan)
    if temperature == 1:
        return start, log_normaliser
    if table.partial:
        raise Problem("partial_shaping")
    parent = table.parent
    looking_ahead = table.levels[::-1] if scope == "sequence" else []

    score = start.log_p.copy()
    for level in looking_ahead:  # a token is worth the best sequence that goes through it
        score[parent[level]] += row_max(score[level], parent[level])
    if temperature == 0:
        if scope == "sequence":
            score[table.path(likeliest(table, start).node)] = 1  # beats any log probability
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
        q = renormalised(table, q, kept)
    return q


def before_truncation(table: Table, settings: Settings, scopes: Iterable[str]) -> dict[str, Distribution]:
    """For each scope: the repetition penalty, then the constraint, then temperature."""
    if table.partial and settings.steers:
        raise Problem("partial_shaping")
    q = penalise(table, settings.repetition_penalty)
    starts = dict.fromkeys(scopes, q)
    if settings.require:
        matches = matching(table, settings.require)
        starts = {scope: (mask if scope == "token" else condition)(table, q, matches) for scope in starts}
    return {scope: temper(table, settings.temperature, scope, start)[0] for scope, start in starts.items()}


def transform(table: Table, settings: Settings) -> Distribution:
    """The distribution that is sampled: all of that, then truncation, then best-of-n."""
    tempered = before_truncation(table, settings, [settings.scope])[settings.scope]
    return best_of(table, truncate(table, tempered, settings), settings.best_of)


def cuts_a_tie(table: Table, before: Distribution, after: Distribution) -> bool:
    """Whether truncation kept one token and dropped another as likely, as top-p may."""
    kept = after.log_p > -np.inf
    least_kept = -row_max(np.where(kept, -before.log_p, -np.inf), table.parent)
    return bool((~kept & (abs(before.log_p - least_kept) <= TIE)).any())
