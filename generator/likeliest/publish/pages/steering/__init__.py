"""The steering lab. Its prose takes its numbers from `decode`, or works them out as a reader would."""

from functools import cache
from math import comb, log
from typing import Any

from markupsafe import Markup

from likeliest.decoding import Table, decode, load_table
from likeliest.paths import SITE
from likeliest.publish import lab, presets
from likeliest.publish.numbers import band
from likeliest.publish.page import Edition, Page

DRAFT = 0.3  # what the draft model first gives the first token


@cache
def tables() -> dict[str, Table]:
    own = {path.stem: load_table(path) for path in sorted((SITE / "tables" / "steering").glob("*.csv"))}
    return {"course": presets.built_in()["course"]} | own


def joints(name: str, **options: Any) -> dict[str, float]:
    report = decode(tables()[name], samples=0, **options)
    return {" ".join(each["tokens"]): each["probability"] for each in report.sequences}


def kl(name: str, **options: Any) -> float:
    """Of the steered table from the table as given, in nats."""
    given = joints(name)
    return sum(q * log(q / given[key]) for key, q in joints(name, **options).items() if q)


def majority(p: float, n: int) -> float:
    """The chance that the first of two answers wins a vote of an odd number."""
    return sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n // 2 + 1, n + 1))


def written(target: float, draft: float, redrawn: float) -> float:
    """The chance that speculative decoding writes the first of two tokens, which a redraw gives `redrawn`."""
    return round(min(target, draft) + abs(target - draft) * redrawn, 12)


def context(edition: Edition) -> dict[str, Any]:
    t = edition.labels

    def conditionals(name: str) -> Markup:
        return lab.conditionals(presets.translated(tables()[name], t, "steering"), t)

    helpers = (joints, kl, majority, written, band, conditionals)
    return {"tables": tables(), "draft": DRAFT, **{f.__name__: f for f in helpers}}


def data(edition: Edition) -> dict[str, Any]:
    t = edition.labels
    return {"draft": DRAFT} | lab.data(
        {
            name: (t(f"steering.name.{name}"), presets.translated(table, t, "steering"))
            for name, table in tables().items()
        }
    )


PAGE = Page("steering", order=12, labels=("decoding", "problem"), context=context, data=data)
