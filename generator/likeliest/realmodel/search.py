"""Searching a model's whole vocabulary: beam search, and the exact answer by branch and bound."""

import math
from dataclasses import dataclass

import numpy as np

from likeliest.decoding.search import best
from likeliest.realmodel.level import Ids, Level

# Small batches let a good find prune the rest; much smaller ones would leave the processor waiting on memory.
SEARCH_BATCH = 48


@dataclass(frozen=True)
class Continuation:
    ids: Ids
    log_probability: float


@dataclass(frozen=True)
class Likeliest:
    best: Continuation
    opened: int  # prefixes that the model was run on
    log_ceiling: float  # the likeliest prefix that the budget left unopened

    @property
    def proven(self) -> bool:
        return self.log_ceiling <= self.best.log_probability


def beam(root: Level, depth: int, width: int) -> Continuation:
    """The best that a beam of `width` finds; width 1 is greedy. Finished continuations stay in the pool."""
    level = root
    finished: list[Continuation] = []
    while True:
        joint = level.log_joint
        chosen = best(joint.ravel(), width)
        parents, tokens = np.unravel_index(chosen[joint.flat[chosen] > -math.inf], joint.shape)
        pool = [
            _child(level, parent, token) for parent, token in zip(parents, tokens, strict=True)
        ] + finished
        done = [*level.finishes(tokens, depth), *[True] * len(finished)]
        scores = [member.log_probability for member in pool]
        if done[leader := int(best(scores, 1)[0])]:  # the others can only lose probability from here
            return pool[leader]
        kept = best(scores, width).tolist()
        finished = [pool[index] for index in kept if done[index]]
        live = [index for index in kept if not done[index]]
        level = level.extend(parents[live], tokens[live])


def branch_and_bound(root: Level, depth: int, guess: Continuation, budget: int) -> Likeliest:
    """Improve on `guess` until nothing can beat it, or the model has been run on `budget` prefixes.

    A further token never raises a probability, so a prefix no likelier than the best finished
    continuation is dropped with everything under it.
    """
    leader, opened, log_ceiling = guess, 0, -math.inf

    def visit(level: Level) -> None:
        nonlocal leader, opened, log_ceiling
        parents, tokens = np.nonzero(level.log_joint > leader.log_probability)
        joint = level.log_prefix[parents] + level.log_next[parents, tokens]
        order = np.argsort(-joint, kind="stable")
        done = level.finishes(tokens[order], depth)
        if done.any():
            first = order[done][0]
            found = _child(level, parents[first], tokens[first])
            if found.ids != leader.ids:  # in a batch of another size, rounding lets the leader beat itself
                leader = found

        waiting = order[~done]
        while len(waiting := waiting[joint[waiting] > leader.log_probability]):
            size = min(SEARCH_BATCH, level.batch, budget - opened)
            if size == 0:
                log_ceiling = max(log_ceiling, float(joint[waiting[0]]))
                return
            now, waiting = waiting[:size], waiting[size:]
            opened += len(now)
            visit(level.extend(parents[now], tokens[now]))

    visit(root)
    return Likeliest(leader, opened, log_ceiling)


def leading(*found: Continuation) -> Continuation:
    """The likeliest of these. Of one that is there twice, differing by rounding alone, the first."""
    distinct = {each.ids: each for each in reversed(found)}
    return max(distinct.values(), key=lambda each: each.log_probability)


def _child(level: Level, parent: int, token: int) -> Continuation:
    log_probability = level.log_prefix[parent] + level.log_next[parent, token]
    return Continuation((*level.prefixes[parent], int(token)), float(log_probability))
