"""From listed rows to a table: the checks that every format shares."""

import math
from collections.abc import Iterable

import numpy as np

from likeliest.decoding.arithmetic import TIE, row_sum
from likeliest.decoding.problem import Problem, Values, clip
from likeliest.decoding.table import MAX_DEPTH, MAX_ROWS, Table, in_bulk, spell_token

# Where a row stands, its prefix as `spell` writes it, its token and its probability.
Listed = tuple[int, str, str, float]

_MOST_NOTICES = 10


@in_bulk()
def build(listing: Iterable[Listed], unit: str | None, normalize: bool) -> Table:
    """`unit` is what a message calls the place of a row: "line", "row", or nothing."""

    def at(row: Listed) -> Values:
        return ({unit: row[0]} if unit else {}) | {"prefix": clip(row[1])}

    listed: dict[str, Listed] = {}  # by the prefix that the row leads to
    after: dict[str, list[str]] = {}
    for row in listing:
        prefix, token = row[1], spell_token(row[2])
        name = f"{prefix} {token}" if prefix else token
        if name in listed:
            raise Problem("duplicate", at(row) | {"token": clip(token)})
        if len(listed) == MAX_ROWS:
            raise Problem("too_many_rows", {"limit": f"{MAX_ROWS:,}"})
        listed[name] = row
        after.setdefault(prefix, []).append(name)
    if not listed:
        raise Problem("no_rows")
    for prefix, children in after.items():
        if prefix and prefix not in listed:
            raise Problem("unlisted_prefix", at(listed[children[0]]))

    names, level = [""], after[""]
    for _ in range(MAX_DEPTH):
        names += level
        level = [child for name in level for child in after.get(name, ())]
    if level:
        raise Problem("too_deep", at(listed[level[0]]) | {"limit": MAX_DEPTH})

    listed[""] = (0, "", "", 1.0)
    rows = [listed[name] for name in names]
    widths = np.array([len(after.get(name, ())) for name in names], np.intp)
    table = Table([row[2] for row in rows], np.array([row[3] for row in rows]), widths)

    sums = row_sum(table.p, table.parent)
    inexact = abs(sums - 1) > 1e-9 + TIE
    rounded = abs(sums - 1) <= np.minimum(0.004 * widths[table.parent], 0.025) + TIE
    for node in np.flatnonzero((sums == 0) | ~(rounded | normalize))[:1]:
        code = "bad_sum" if sums[node] else "zero_sum"
        raise Problem(code, at(rows[node]) | {"sum": _decimal(float(sums[node]))})
    table.p[inexact] /= sums[inexact]

    rescaled = np.flatnonzero(inexact & (table.first[table.parent] == np.arange(len(rows))))
    for node in rescaled[:_MOST_NOTICES]:
        values: Values = {"prefix": clip(rows[node][1]), "sum": _decimal(float(sums[node]))}
        table.notices.append(Problem("rescaled", values))
    if len(rescaled) > _MOST_NOTICES:
        table.notices.append(Problem("rescaled_more", {"count": len(rescaled) - _MOST_NOTICES}))
    return table


def _decimal(value: float) -> str:
    """Ten decimals at most, in the same characters as JavaScript gives."""
    if value >= 1e21:
        return repr(value)
    return f"{math.floor(value * 1e10 + 0.5) / 1e10:.10f}".rstrip("0").removesuffix(".")
