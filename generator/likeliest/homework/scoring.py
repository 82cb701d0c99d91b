"""A hand-in's marks. Each question is worth 1, shared equally among the blanks that a machine can check."""

from dataclasses import dataclass
from typing import NamedTuple

from likeliest.homework.answers import Answer, Typed, answers
from likeliest.homework.assignment import Assignment
from likeliest.publish.homework_form import QUESTIONS, Blank


class Checked(NamedTuple):
    blank: Blank
    typed: str
    mistake: str | None  # its label is `marking.mistake.NAME`


@dataclass(frozen=True)
class Scored:
    right: dict[str, Answer]  # by blank
    blanks: list[Checked]

    @property
    def mark(self) -> float:
        return round(sum(each.mistake is None for each in self.blanks) / len(self.blanks), 2)

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(each.mistake for each in self.blanks if each.mistake))


def _mistake(answer: Answer, typed: str) -> str | None:
    if not typed.strip():
        return "blank"
    if answer.is_right(typed):
        return None
    return next((name for name, wrong in answer.mistakes.items() if wrong.is_right(typed)), "wrong")


def score(work: Assignment, questions: list[str], typed: Typed) -> dict[str, Scored]:
    right = answers(work, typed)

    def checked(question: str, blank: Blank) -> Checked:
        text = typed.get(f"{question}.{blank.name}", "")
        return Checked(blank, text, _mistake(right[question][blank.name], text))

    return {
        question: Scored(
            right[question],
            [checked(question, blank) for blank in QUESTIONS[question] if blank.kind != "reason"],
        )
        for question in questions
    }
