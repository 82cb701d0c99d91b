"""The page on which students answer. It gets the form alone: each student's numbers come in their link."""

from typing import Any

from likeliest.publish.homework_form import QUESTIONS, SEQUENCES, label_of
from likeliest.publish.page import Edition, Page


def data(edition: Edition) -> dict[str, Any]:
    form = [
        (name, [blank._asdict() | {"label": label_of(blank, edition.labels)} for blank in blanks])
        for name, blanks in QUESTIONS.items()
    ]
    return {"form": form, "sequences": SEQUENCES}


PAGE = Page("homework", order=60, data=data, in_menu=False)
