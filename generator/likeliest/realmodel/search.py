"""Searching a model's whole vocabulary: beam search, and the exact answer by branch and bound."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likeliest.decoding.search import best
from likeliest.realmodel.level import Ids, Indices, Level

# Small batches let a good find prune the rest; much smaller ones would leave the processor waiting on memory.
SEARCH_BATCH = 48
LEVELS_IN_MEMORY = 3  # a search holds a batch at every depth; together they may weigh this many full ones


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
        finishing = level.finishes(np.arange(len(level.ends)), depth)
        for parent, token in zip(*_above(level, finishing, leader.log_probability, most=1), strict=True):
            found = _child(level, parent, token)
            if found.ids != leader.ids:  # in a batch of another size, rounding lets the leader beat itself
                leader = found

        # One more than the budget allows, to know the likeliest that it leaves out.
        parents, tokens = _above(level, ~finishing, leader.log_probability, most=budget - opened + 1)
        joint = level.log_prefix[parents] + level.log_next[parents, tokens]
        batch = min(SEARCH_BATCH, max(1, LEVELS_IN_MEMORY * level.batch // depth), level.batch)
        waiting = np.arange(len(joint))
        while len(waiting := waiting[joint[waiting] > leader.log_probability]):
            if opened == budget:
                log_ceiling = max(log_ceiling, float(joint[waiting[0]]))
                return
            now, waiting = np.split(waiting, [min(batch, budget - opened)])
            opened += len(now)
            visit(level.extend(parents[now], tokens[now]))

    visit(root)
    return Likeliest(leader, opened, log_ceiling)


def leading(*found: Continuation) -> Continuation:
    """The likeliest of these. Of one that is there twice, differing by rounding alone, the first."""
    distinct = {each.ids: each for each in reversed(found)}
    return max(distinct.values(), key=lambda each: each.log_probability)


def _above(level: Level, allowed: NDArray[np.bool_], floor: float, most: int) -> tuple[Indices, Indices]:
    """The parents and allowed tokens of the `most` likeliest children above `floor`, likeliest first."""
    joint = level.log_joint
    places = np.flatnonzero((joint > floor) & allowed)
    if len(places) > most:
        places = places[np.argpartition(-joint.flat[places], most)[:most]]
    parents, tokens = np.unravel_index(places[np.argsort(-joint.flat[places], kind="stable")], joint.shape)
    return parents, tokens


def _child(level: Level, parent: int, token: int) -> Continuation:
    log_probability = level.log_prefix[parent] + level.log_next[parent, token]
    return Continuation((*level.prefixes[parent], int(token)), float(log_probability))
