"""One student's table, worked by the lab's own decoders."""

from dataclasses import dataclass
from functools import cached_property

from likeliest.decoding import Report, Settings, decode
from likeliest.decoding.rng import Lcg
from likeliest.decoding.sampling import Draw, trace
from likeliest.decoding.search import BeamStep, beam_steps
from likeliest.decoding.table import Distribution
from likeliest.decoding.transforms import transform
from likeliest.homework.givens import Givens, table_of
from likeliest.publish.numbers import fixed, whole

COOL = 0.5  # so that raising to 1/T is squaring
SAMPLES = 1000


@dataclass(frozen=True)
class Assignment:
    givens: Givens
    report: Report  # of the table as given, with its seed
    names: list[str]  # of its nodes, such as A0
    greedy: int  # nodes
    map: int
    beam: list[BeamStep]
    cooled: Distribution
    truncated: Distribution
    draw: list[Draw]

    @property
    def count(self) -> int:
        """How often the MAP is drawn."""
        return next(each["count"] for each in self.report.sequences if each["tokens"] == self.report.map)

    @cached_property
    def values(self) -> dict[str, str]:
        """What fills the placeholders of the student's questions."""
        givens = self.givens
        found = {"temperature": str(COOL), "topP": str(givens.top_p / 100), "samples": whole(SAMPLES)}
        found |= {"seed": str(givens.seed), "u1": fixed(self.draw[0].u), "u2": fixed(self.draw[1].u)}
        if not givens.sentence:
            return found
        return found | {
            "sentence": " ".join(givens.sentence),
            "corrupted": " ".join(givens.corrupted),
            "prefix": str(givens.prefix),
            "early": str(givens.rows[0] + 1),
            "late": str(givens.rows[1] + 1),
            "spans": ", ".join(str(place + 1) for place in givens.spans),
        }


def solve(givens: Givens) -> Assignment:
    table = table_of(givens.letters, givens.zeros)
    report, names = decode(table, seed=givens.seed, samples=SAMPLES), list(map("".join, table.prefixes()))
    return Assignment(
        givens,
        report,
        names,
        names.index("".join(report.greedy)),
        names.index("".join(report.map)),
        list(beam_steps(table, 2)),
        transform(table, Settings(temperature=COOL)),
        transform(table, Settings(top_p=givens.top_p / 100)),
        trace(table, table.given, Lcg(givens.seed)),
    )
