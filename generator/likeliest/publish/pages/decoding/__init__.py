from typing import Any

from markupsafe import Markup

from likeliest.decoding import Table
from likeliest.decoding.table import spell
from likeliest.decoding.writing import write_table
from likeliest.publish import experiments, numbers, presets, reference
from likeliest.publish.lessons import plain_table
from likeliest.publish.page import Edition, Page


def offered(edition: Edition) -> dict[str, dict[str, str]]:
    """Each preset's name and text, a lecturer's own first."""
    own = presets.lecturers(edition.tables) if edition.tables else {}
    named = {key.removeprefix("name."): name for key, name in edition.labels.topics["tables"].items()}
    built_in = {key: presets.translated(table, edition.labels) for key, table in presets.built_in().items()}
    return {
        **{file: {"name": file.rpartition(".")[0], "text": write_table(t)[0]} for file, t in own.items()},
        **{
            key: {"name": name, "text": write_table(built_in[key])[0]}
            for key, name in named.items()
            if key in built_in
        },
    }


def order(first: float, second: float) -> int:
    """The right choice among: the first is larger, the second is, neither."""
    return 2 if first == second else int(first < second)


def context(edition: Edition) -> dict[str, Any]:
    t, results = edition.labels, reference.decoding()

    def words(sequence: str) -> str:
        """A sequence as the page's figures spell it."""
        tokens = [presets.word(token, t) for token in sequence.split()]
        return ("" if all(len(token) == 1 and token.isascii() for token in tokens) else " ").join(tokens)

    def conditionals(name: str) -> Markup:
        table: Table = presets.translated(presets.built_in()[name], t)
        prefixes = (table.sequence(node) for node in table.order if table.widths[node])
        rows = [
            [
                spell(prefix) or t("decoding.start"),
                ", ".join(f"{token} ({p:g})" for token, p in table.row(prefix).items()),
            ]
            for prefix in prefixes
        ]
        return plain_table([t("decoding.prefix"), t("decoding.nextToken")], rows)

    def joints(columns: dict[str, dict[str, float]]) -> Markup:
        sequences = next(iter(columns.values()))
        rows = [
            [words(key), *(numbers.probability(joint[key]) for joint in columns.values())]
            for key in sequences
        ]
        return plain_table([t("decoding.sequence"), *columns], rows)

    def samples(outcome: dict[str, Any]) -> Markup:
        rows = [
            [words(" ".join(each["tokens"])), numbers.probability(each["probability"]), str(each["count"])]
            for each in outcome["sequences"]
        ]
        return plain_table([t("decoding.sequence"), t("decoding.exact"), t("decoding.count")], rows)

    def rises(outcome: dict[str, Any]) -> list[str]:
        given = results["given"]["course"]["joint"]
        return [key for key in ("A 0", "B 0", "B 1") if outcome["joint"][key] > given[key]]

    helpers = (words, conditionals, joints, samples, rises, order)
    return {"r": results, "tables": presets.built_in(), **{f.__name__: f for f in helpers}}


def data(edition: Edition) -> dict[str, Any]:
    results = reference.decoding()
    return {
        "presets": offered(edition),
        "stops": experiments.STOPS,
        **{key: results[key] for key in ("counts", "shifted", "unshifted")},
    }


PAGE = Page("decoding", order=10, labels=("problem", "tables"), context=context, data=data)
