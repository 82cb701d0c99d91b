"""`decode`: every decoder and measure at once, as the command line and the page report them."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, TypedDict

from likeliest.decoding import measures, search
from likeliest.decoding.reading import read_table
from likeliest.decoding.rng import GENERATORS, seed_from
from likeliest.decoding.sampling import count_samples
from likeliest.decoding.settings import Settings
from likeliest.decoding.steering import best_of
from likeliest.decoding.table import Distribution, Table, in_bulk
from likeliest.decoding.transforms import before_truncation, cuts_a_tie, truncate


class Outcome(TypedDict):
    tokens: list[str]
    probability: float
    count: int


@dataclass(frozen=True)
class Report:
    """`greedy`, `map` and `beam` describe the table as given; the rest, q: what is sampled."""

    sequences: list[Outcome]
    greedy: list[str]
    map: list[str]
    beam: list[list[str]]
    mode: list[str]
    entropy_bits: float
    cross_entropy_bits: float | None  # of the table against q; None when infinite
    kl_bits: float | None
    tv_token_vs_sequence: float  # before truncation
    notices: list[str]
    partial: dict[str, Any] | None  # see `search.doubts`

    table: Table = field(repr=False, compare=False)
    q: Distribution = field(repr=False, compare=False)
    settings: Settings = field(repr=False)
    ties: list[str] = field(repr=False)  # which of greedy, map, beam, mode and top_p table order decided

    def as_dict(self) -> dict[str, Any]:
        """What `likeliest decode --json` prints."""
        return {
            item.name: getattr(self, item.name)
            for item in fields(self)
            if item.repr and (item.name != "partial" or self.partial)
        }


@in_bulk()
def decode(table: Table | str, **options: Any) -> Report:
    """Decode a table, or the text of one. The options are the fields of `Settings`."""
    settings = Settings(**options)
    if isinstance(table, str):
        table = read_table(table, normalize=settings.normalize, partial=settings.partial)

    tempered = before_truncation(table, settings, ["token", "sequence"])
    truncated = truncate(table, tempered[settings.scope], settings)
    q = best_of(table, truncated, settings.best_of)
    counts = count_samples(table, q, GENERATORS[settings.rng](seed_from(settings.seed)), settings.samples)
    choices = {
        "greedy": search.greedy(table),
        "map": search.likeliest(table, table.given),
        "mode": search.likeliest(table, q),
    }
    beam, beam_tied = search.beam(table, settings.beam, settings.length_penalty)
    ties = {name: choice.tied for name, choice in choices.items()}
    ties |= {"beam": beam_tied, "top_p": cuts_a_tie(table, tempered[settings.scope], truncated)}

    prefixes = table.prefixes()
    outcomes = zip(table.leaves.tolist(), q.joint[table.leaves].tolist(), counts.tolist(), strict=True)
    return Report(
        sequences=[{"tokens": prefixes[leaf], "probability": p, "count": n} for leaf, p, n in outcomes],
        greedy=prefixes[choices["greedy"].node],
        map=prefixes[choices["map"].node],
        beam=[prefixes[leaf] for leaf in beam],
        mode=prefixes[choices["mode"].node],
        entropy_bits=measures.entropy(table, q),
        cross_entropy_bits=_finite(measures.cross_entropy(table, table.given, q)),
        kl_bits=_finite(measures.kl(table, table.given, q)),
        tv_token_vs_sequence=measures.total_variation(table, tempered["token"], tempered["sequence"]),
        notices=[str(notice) for notice in table.notices],
        partial=search.doubts(table) if table.partial else None,
        table=table,
        q=q,
        settings=settings,
        ties=[name for name, tied in ties.items() if tied],
    )


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
