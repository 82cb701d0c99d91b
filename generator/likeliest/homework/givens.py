"""What one student is given: a table on which greedy misses the MAP, and a sentence. All is in hundredths."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, combinations, pairwise
from random import Random

from likeliest.decoding import Table, table_from_rows
from likeliest.decoding.rng import Lcg
from likeliest.decoding.sampling import trace
from likeliest.objectives.world import TEMPLATE, WORDS

LETTERS = "ABC"
SENTENCE = TEMPLATE[2:11]  # the food was ... and the staff was ...


@dataclass(frozen=True)
class Givens:
    letters: list[int]  # each letter's probability
    zeros: list[int]  # that of the digit 0 after it
    seed: int
    top_p: int
    # The rest is for the questions on objectives. Places count from 0.
    sentence: list[str] = field(default_factory=list)
    corrupted: list[str] = field(default_factory=list)  # what BERT reads
    prefix: int = 0
    rows: list[int] = field(default_factory=list)  # of the prefix LM's mask
    spans: list[int] = field(default_factory=list)  # the places that T5 hides


def table_of(letters: Sequence[int], zeros: Sequence[int]) -> Table:
    rows: list[tuple[list[str], str, float]]
    rows = [([], letter, p / 100) for letter, p in zip(LETTERS, letters, strict=True)]
    after = zip(LETTERS, zeros, strict=True)
    digits = [
        ([letter], digit, p / 100) for letter, zero in after for digit, p in (("0", zero), ("1", 100 - zero))
    ]
    return table_from_rows([*rows, *digits])


def map_rank(letters: Sequence[int | Fraction], zeros: Sequence[int]) -> int | None:
    """How many letters are likelier than the MAP's, or None for a tie. A beam of B finds it below B."""
    bests = [p * max(zero, 100 - zero) for p, zero in zip(letters, zeros, strict=True)]
    if len(set(letters)) < len(letters) or bests.count(max(bests)) > 1:
        return None
    return sum(p > letters[bests.index(max(bests))] for p in letters)


def flips(letters: list[int], zeros: list[int]) -> Iterator[list[int]]:
    """The first steps, two numbers away, on which a beam of 2 does the opposite and greedy still misses."""
    wanted = 2 if map_rank(letters, zeros) == 1 else 1
    for moved in range(1, 40):
        for one, other in [*combinations(range(3), 2), *combinations((2, 1, 0), 2)]:
            changed = [p + moved * ((at == one) - (at == other)) for at, p in enumerate(letters)]
            if min(changed) > 0 and map_rank(changed, zeros) == wanted:
                yield changed


def workable(letters: list[int], zeros: list[int]) -> bool:
    """Greedy misses the MAP, and no comparison is so close that rounding could decide it."""
    third, second, first = sorted(letters)
    if third < 10 or min(second - third, first - second) < 3 or min(abs(zero - 50) for zero in zeros) < 4:
        return False
    joints = [(p * zero, p * (100 - zero)) for p, zero in zip(letters, zeros, strict=True)]
    ranked = sorted(joint for pair in joints for joint in pair)
    greedy = max(joints[letters.index(first)])
    return ranked[-1] - greedy >= 100 and all(high - low >= 50 for low, high in pairwise(ranked))


def clear_cut(letters: list[int], top_p: int) -> bool:
    return all(abs(mass - top_p) >= 2 for mass in accumulate(sorted(letters, reverse=True)))


def clear_seed(table: Table, seeds: Iterator[int]) -> int:
    """The sheet prints each u to three places, which must be enough to place it."""
    return next(
        seed
        for seed in seeds
        if all(step.low + 0.005 < step.u < step.high - 0.005 for step in trace(table, table.given, Lcg(seed)))
    )


def draw(rng: Random, taken: Callable[[list[int], list[int]], bool]) -> Givens:
    """A beam of 2 finds the MAP on half the sheets, and top-p keeps 1, 2 or 3 letters equally often."""
    rank, kept = rng.choice([1, 2]), rng.choice([1, 2, 3])
    low, high = (
        (15, 50) if rank == 1 else (24, 43)
    )  # the least likely letter wins only if it is not far behind
    while True:
        letters, zeros = rng.choices(range(low, high), k=2), rng.choices(range(4, 97), k=3)
        letters = rng.sample([*letters, 100 - sum(letters)], 3)
        if not (map_rank(letters, zeros) == rank and workable(letters, zeros)) or taken(letters, zeros):
            continue
        best = max(p * max(zero, 100 - zero) for p, zero in zip(letters, zeros, strict=True))
        if best % max(letters) and any(flips(letters, zeros)):  # or greedy could tie with the MAP exactly
            break
    masses = [10, *accumulate(sorted(letters, reverse=True))]
    top_p = rng.choice(
        [p for p in range(masses[kept - 1], masses[kept]) if p % 5 == 0 and clear_cut(letters, p)]
    )
    seed = clear_seed(table_of(letters, zeros), iter(lambda: rng.randrange(10**6), None))

    sentence = [rng.choice(WORDS.get(slot, (slot,))) for slot in SENTENCE]
    masked, swapped = rng.sample(range(len(sentence)), 2)
    corrupted = sentence.copy()
    corrupted[masked], corrupted[swapped] = "[M]", rng.choice([w for w in WORDS["food"] if w not in sentence])
    prefix, first = rng.randint(3, 6), rng.randint(0, 3)
    second = rng.randint(first + 3, 7)
    spans = rng.choice([[first, first + 1, second], [first, second, second + 1]])
    rows = [rng.randrange(prefix - 1), rng.randrange(prefix, len(sentence) - 1)]
    return Givens(letters, zeros, seed, top_p, sentence, corrupted, prefix, rows, spans)
