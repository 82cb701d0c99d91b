"""Which sequences match a pattern: tokens with spaces between, `?` for any one, and `*` for any run."""

import json
import re
from collections.abc import Sequence

import numpy as np

from likeliest.decoding.arithmetic import Mask
from likeliest.decoding.problem import Problem, clip
from likeliest.decoding.table import SPACES, Table, spell_token

MOST_PLACES = 4096
_QUOTED = r'"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_PIECE = re.compile(f"({_QUOTED})(?![^{SPACES}])|([^{SPACES}]+)")


def matching(table: Table, patterns: Sequence[str]) -> Mask:
    """The leaves that match one of the patterns and have a probability above 0.

    A prefix's state has a bit for each place in the patterns that it can have reached, so all the ways to
    match go on together, and no `*` is ever tried twice.
    """
    starts = ends = stars = anything = places = 0
    named: dict[str, int] = {}
    for pattern in patterns:
        starts |= 1 << places
        for quoted, plain in _PIECE.findall(pattern):
            if places > MOST_PLACES:
                raise Problem("long_pattern", {"limit": f"{MOST_PLACES:,}"})
            if plain == "*":
                stars |= 1 << places
                continue
            if plain == "?":
                anything |= 1 << places
            else:
                token = plain or json.loads(quoted)
                named[token] = named.get(token, 0) | 1 << places
            places += 1
        ends |= 1 << places
        places += 1

    states = [starts]
    for parent, token in zip(table.parent[1:].tolist(), table.tokens[1:], strict=True):
        before = states[parent]
        states.append(before and (before & (anything | named.get(token, 0))) << 1 | before & stars)
    matches = np.array([state & ends != 0 for state in states])
    matches &= (table.widths == 0) & (table.given.log_joint > -np.inf)
    if not matches.any():
        listed = set(table.tokens[1:])
        for token in (each for each in named if each not in listed):
            raise Problem("unknown_token", {"token": clip(spell_token(token))})
        raise Problem("no_match")
    return matches
