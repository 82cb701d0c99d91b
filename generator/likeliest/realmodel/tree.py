"""A model's top K tokens to depth D, as a table that the decoding lab opens."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from likeliest.decoding.reading import VERSION
from likeliest.decoding.table import MAX_BYTES
from likeliest.realmodel.level import Ids, Level
from likeliest.realmodel.request import Request
from likeliest.realmodel.search import Continuation, Likeliest, beam, branch_and_bound, leading

if TYPE_CHECKING:
    from likeliest.realmodel.model import Model

FIRST_GUESS_WIDTH = 4  # branch and bound starts from this beam's answer: the better it is, the more it prunes


@dataclass(frozen=True)
class Row:
    prefix: Ids
    tokens: list[int]  # likeliest first
    probabilities: list[float]  # renormalised over `tokens`
    kept: float  # what `tokens` held before that


def grow(level: Level, depth: int, branch: int) -> Iterator[Row]:
    """The rows of this level and of all under it, from one pass a level while that fits in memory."""
    children = []
    for parent, (prefix, log_next) in enumerate(zip(level.prefixes, level.log_next, strict=True)):
        # As in top-k sampling, every token that ties with the K-th stays.
        cut = np.partition(log_next, -min(branch, len(log_next)))[-min(branch, len(log_next))]
        tokens = np.flatnonzero((log_next >= cut) & (log_next > -math.inf))
        tokens = tokens[np.argsort(-log_next[tokens], kind="stable")]
        probabilities = np.exp(log_next[tokens])
        kept = float(probabilities.sum())
        yield Row(prefix, tokens.tolist(), (probabilities / kept).tolist(), min(kept, 1.0))
        children += [(parent, token) for token in tokens[~level.finishes(tokens, depth)]]

    for start in range(0, len(children), level.batch):
        parents, tokens = np.array(children[start : start + level.batch]).T
        yield from grow(level.extend(parents, tokens), depth, branch)


def make_tree(
    model: "Model", request: Request, progress: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    """The table, with its `source`: what each row kept, and the whole model's greedy and exact answers."""
    root = model.start(request.prompt, request.depth)
    rows: list[Row] = []
    entries = 0
    for row in grow(root, request.depth, request.branch):
        rows.append(row)
        entries += len(row.tokens)
        request.check_rows(entries)  # ties can make a tree wider than was asked
        progress()

    greedy = beam(root, request.depth, 1)
    guess = leading(greedy, beam(root, request.depth, FIRST_GUESS_WIDTH))
    likeliest = branch_and_bound(root, request.depth, guess, request.budget)

    names = model.names(
        [*((*row.prefix, token) for row in rows for token in row.tokens), greedy.ids, likeliest.best.ids]
    )
    return {
        "version": VERSION,
        "source": {
            "model": model.location.credit,
            "revision": model.location.revision,
            "prompt": request.prompt,
            "depth": request.depth,
            "branch": request.branch,
            "budget": request.budget,
            "greedy": describe(greedy, names) | {"steps": steps(root, greedy.ids)},
            "likeliest": describe_likeliest(likeliest, names) | {"steps": steps(root, likeliest.best.ids)},
            "ids": {name: path[-1] for path, name in names.items()},
            "kept": [{"prefix": spelled(row.prefix, names), "mass": row.kept} for row in rows],
        },
        "rows": [
            {
                "prefix": spelled(row.prefix, names),
                "token": names[*row.prefix, token],
                "probability": probability,
            }
            for row in rows
            for token, probability in zip(row.tokens, row.probabilities, strict=True)
        ],
    }


def steps(level: Level, ids: Ids) -> list[float]:
    """The model's own probability of each token, given those before."""
    first = math.exp(level.log_next[0, ids[0]])
    return [first, *(steps(level.extend(np.array([0]), np.array(ids[:1])), ids[1:]) if ids[1:] else [])]


def spelled(ids: Ids, names: dict[Ids, str]) -> list[str]:
    return [names[ids[: at + 1]] for at in range(len(ids))]


def describe(found: Continuation, names: dict[Ids, str]) -> dict[str, Any]:
    return {"tokens": spelled(found.ids, names), "probability": math.exp(found.log_probability)}


def describe_likeliest(found: Likeliest, names: dict[Ids, str]) -> dict[str, Any]:
    """`ceiling` is a probability that no continuation exceeds: the answer's own, once that is proven."""
    return describe(found.best, names) | {
        "proven": found.proven,
        "opened": found.opened,
        "ceiling": math.exp(max(found.log_ceiling, found.best.log_probability)),
    }


def encode(document: dict[str, Any]) -> bytes:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def is_tree_file(path: Path) -> bool:
    """Whether `encode` wrote this, on its one line. The lab saves an edited tree a row to a line."""
    with path.open("rb") as file:
        line = file.readline(MAX_BYTES)
        return line.startswith(b'{"version":%d,"source":{"model":' % VERSION) and not file.read(1)
