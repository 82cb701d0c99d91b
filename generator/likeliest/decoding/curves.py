"""Where temperature changes which sequence is likeliest."""

import math
from dataclasses import replace
from typing import NamedTuple

from likeliest.decoding.search import likeliest
from likeliest.decoding.settings import Settings
from likeliest.decoding.table import Table
from likeliest.decoding.transforms import transform


class Flip(NamedTuple):
    temperature: float
    colder: int  # the mode's node just below that temperature
    hotter: int


def mode_flips(table: Table, settings: Settings, low: float = 0.01, high: float = 100) -> list[Flip]:
    """Looks at 129 temperatures from `low` to `high`, evenly spaced in log T, and bisects where two
    neighbours differ. A mode that comes and goes between two neighbours is missed.
    """

    def at(temperature: float) -> tuple[float, int]:
        return temperature, likeliest(
            table, transform(table, replace(settings, temperature=temperature))
        ).node

    def between(cold: tuple[float, int], hot: tuple[float, int], halvings: int) -> list[Flip]:
        if halvings >= 7 and cold[1] == hot[1]:
            return []
        temperature = math.sqrt(cold[0] * hot[0])
        if halvings == 27:
            return [Flip(temperature, cold[1], hot[1])]
        middle = at(temperature)
        return between(cold, middle, halvings + 1) + between(middle, hot, halvings + 1)

    return between(at(low), at(high), 0)
