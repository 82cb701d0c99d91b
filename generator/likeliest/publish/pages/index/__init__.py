from typing import Any

from likeliest.decoding import Table
from likeliest.decoding.writing import write_table
from likeliest.publish import experiments, numbers, presets
from likeliest.publish.markdown import plain_table
from likeliest.publish.page import Edition, Page
from likeliest.publish.pages import all_pages


def pets(edition: Edition) -> Table:
    return presets.translated(presets.built_in()["pets"], edition.labels)


def context(edition: Edition) -> dict[str, Any]:
    joint = experiments.outcome(pets(edition))["joint"]
    rows = [[sequence, numbers.probability(p)] for sequence, p in joint.items()]
    return {
        "joints": plain_table([edition.labels("shell.sequence"), edition.labels("shell.joint")], rows),
        "edition": edition,
        "others": [page.name for page in all_pages() if page.in_menu],
    }


def data(edition: Edition) -> dict[str, Any]:
    return {
        "table": write_table(pets(edition))[0],
        "stops": [t for t in experiments.STOPS if not 0 < t < 0.1],
    }


PAGE = Page("index", order=0, in_menu=False, context=context, data=data)
