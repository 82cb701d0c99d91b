"""The sheet for marking paper: each student's answers in a row, after empty columns for the marks."""

from likeliest.homework.answers import Answers
from likeliest.homework.assignment import Assignment
from likeliest.homework.record import VERSION, Record
from likeliest.homework.spreadsheets import Row

# Each column's question, and the blanks that it shows.
_COLUMNS = {
    "greedy": "greedy sequence",
    "greedy_probability": "greedy probability",
    "map": "map MAP",
    "map_probability": "map {map}",
    "beam": "beam step2",
    "cooled_first_step": "temperature A B C",
    "top_p_first_step": "topP A B C",
    "drawn": "draw sequence",
    "map_count": "lab counted",
    "flip_example": "flip A B C",
    "rescue": "rescue probability",
    "gpt_labels": "labels GPT",
    "bert_labels": "labels BERT",
    "mask_first_row": "mask firstRow",
    "mask_second_row": "mask secondRow",
    "t5_source": "sentinels source",
    "t5_target": "sentinels target",
}


def mark_columns(record: Record) -> list[str]:
    return [f"mark_{number}" for number, _ in enumerate(record.questions, 1)]


def _answers(record: Record, work: Assignment, right: Answers) -> Row:
    row = {}
    for column, wanted in _COLUMNS.items():
        question, *blanks = wanted.format(map=work.names[work.map]).split()
        if question in record.questions:
            row[column] = " ".join(right[question][blank].shown for blank in blanks)
    return {**row, "beam": " ".join(map("".join, work.report.beam))}  # best first


def marking_rows(record: Record, works: list[Assignment], keys: list[Answers]) -> list[Row]:
    empty: Row = dict.fromkeys([*mark_columns(record), "comment"])
    return [
        {"id": entry.id, "name": entry.name, **empty, **_answers(record, work, right)}
        | {"file": entry.file, "seed": entry.givens.seed, "version": VERSION}
        for entry, work, right in zip(record.students.values(), works, keys, strict=True)
    ]
