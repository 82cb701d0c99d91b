"""One student's table and its answers. Both follow from the id, so they are the same every time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, pairwise

from likeliest.decoding import Report, Settings, decode, table_from_rows
from likeliest.decoding.rng import Lcg, seed_from
from likeliest.decoding.sampling import Draw, trace
from likeliest.decoding.search import BeamStep, beam_steps
from likeliest.decoding.table import Distribution
from likeliest.decoding.transforms import transform

VERSION = 1  # raise it with any change that gives an id another table or other questions
LETTERS, DIGITS = "ABC", "01"
COOL = 0.5  # so that raising to 1/T is squaring
TOP_P = 0.7
SAMPLES = 1000

# In hundredths: each letter's probability, and that of the digit 0 after it.
Hundredths = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class Assignment:
    seed: int
    report: Report  # of the table as given, with this seed
    beam: list[BeamStep]
    cooled: Distribution
    truncated: Distribution
    draw: list[Draw]


def _workable(letters: tuple[int, ...], zeros: tuple[int, ...]) -> bool:
    """Greedy misses the MAP, and no comparison is so close that rounding could decide it."""
    third, second, first = sorted(letters)
    if third < 10 or min(second - third, first - second) < 3 or min(abs(zero - 50) for zero in zeros) < 4:
        return False
    if min(abs(mass - 100 * TOP_P) for mass in (first, first + second)) < 2:
        return False
    joints = [(p * zero, p * (100 - zero)) for p, zero in zip(letters, zeros, strict=True)]
    ranked = sorted(joint for pair in joints for joint in pair)
    greedy = max(joints[letters.index(first)])
    return ranked[-1] - greedy >= 100 and all(high - low >= 50 for low, high in pairwise(ranked))


def _candidates(student_id: str) -> Iterator[Hundredths]:
    generator = Lcg(seed_from(f"homework:{student_id}"))

    def between(low: int, high: int) -> int:
        return low + int(generator.random() * (high - low + 1))

    while True:
        a, b = between(10, 55), between(10, 55)
        letters, zeros = (a, b, 100 - a - b), tuple(between(4, 96) for _ in LETTERS)
        if _workable(letters, zeros):
            yield letters, zeros


def _solve(student_id: str, hundredths: Hundredths) -> Assignment:
    rows: list[tuple[list[str], str, float]] = []
    for letter, p, zero in zip(LETTERS, *hundredths, strict=True):
        rows += [
            ([], letter, p / 100),
            ([letter], DIGITS[0], zero / 100),
            ([letter], DIGITS[1], 1 - zero / 100),
        ]
    table = table_from_rows((prefix, token, round(p, 2)) for prefix, token, p in rows)
    for attempt in count():  # the sheet prints each u to three places, which must be enough to place it
        seed = seed_from(f"seed:{attempt}:{student_id}") % 10**6
        draw = trace(table, table.given, Lcg(seed))
        if all(step.low + 0.005 < step.u < step.high - 0.005 for step in draw):
            break
    return Assignment(
        seed,
        decode(table, seed=seed, samples=SAMPLES),
        list(beam_steps(table, 2)),
        transform(table, Settings(temperature=COOL)),
        transform(table, Settings(top_p=TOP_P)),
        draw,
    )


def assign(ids: Iterable[str]) -> dict[str, Assignment]:
    """In the rare event that two ids draw the same table, the one that sorts later draws again."""
    owners: dict[Hundredths, str] = {}
    for student_id in sorted(ids):
        owners[next(drawn for drawn in _candidates(student_id) if drawn not in owners)] = student_id
    return {student_id: _solve(student_id, drawn) for drawn, student_id in owners.items()}
