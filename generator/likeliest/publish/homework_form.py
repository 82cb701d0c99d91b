"""The homework's questions and their blanks, for the worksheet and the page. No answer is here."""

from typing import Any, Literal, NamedTuple

from likeliest.publish.labels import Labels

SEQUENCES = [letter + digit for letter in "ABC" for digit in "01"]


class Blank(NamedTuple):
    name: str  # its label is `blank.NAME`, or the name itself
    kind: Literal["number", "sequence", "yesNo", "list", "line", "reason"]  # only a lecturer marks a reason


def _all(kind: Any, *names: str) -> list[Blank]:
    return [Blank(name, kind) for name in names]


QUESTIONS = {
    "greedy": [Blank("sequence", "sequence"), Blank("probability", "number")],
    "map": [*_all("number", *SEQUENCES), Blank("MAP", "sequence"), Blank("reason", "reason")],
    "beam": [*_all("list", "step1", "step2"), Blank("findsMap", "yesNo")],
    "temperature": [*_all("number", *"ABC"), *_all("sequence", "perToken", "perSequence")],
    "topP": _all("number", *"ABC"),
    "draw": [*_all("number", "low1", "high1", "low2", "high2"), Blank("sequence", "sequence")],
    "lab": [*_all("number", "expected", "counted"), Blank("reason", "reason")],
    "flip": _all("number", *"ABC"),
    "rescue": [Blank("probability", "number")],
    "labels": _all("line", "GPT", "BERT"),
    "mask": _all("list", "firstRow", "secondRow"),
    "sentinels": _all("line", "source", "target"),
}


def label_of(blank: Blank, labels: Labels) -> str:
    return labels.topics["homework"].get(f"blank.{blank.name}", blank.name)
