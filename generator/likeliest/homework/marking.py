"""The marking sheet: each student's answers in a row, with empty columns for the marks."""

import csv
import io
from collections.abc import Iterable

from likeliest.decoding.rounding import settled
from likeliest.homework.assignment import VERSION, Assignment
from likeliest.homework.roster import Student

QUESTIONS = 7


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@＝＋－＠")) else cell


def _answers(work: Assignment) -> dict[str, object]:
    report, table = work.report, work.report.table
    outcomes = {"".join(outcome["tokens"]): outcome for outcome in report.sequences}
    greedy, best = "".join(report.greedy), "".join(report.map)
    letters = table.children(0)
    return {
        "greedy": greedy,
        "greedy_probability": f"{settled(outcomes[greedy]['probability']):.4f}",
        "map": best,
        "map_probability": f"{settled(outcomes[best]['probability']):.4f}",
        "beam": " ".join(map("".join, report.beam)),
        "cooled_first_step": " ".join(f"{settled(p):.3f}" for p in work.cooled.p[letters]),
        "top_p_first_step": " ".join(f"{settled(p):.3f}" for p in work.truncated.p[letters]),
        "drawn": "".join(table.sequence(work.draw[-1].node or 0)),
        "map_count": outcomes[best]["count"],
    }


def marking_csv(entries: Iterable[tuple[Student, str, Assignment]]) -> bytes:
    """`entries` are each student, the name of their files, and their assignment."""
    marks = {f"mark_{number}": "" for number in range(1, QUESTIONS + 1)} | {"comment": ""}
    rows = [
        {"id": _as_text(student.id), "name": _as_text(student.name), **marks, **_answers(work)}
        | {"file": name, "seed": work.seed, "version": VERSION}
        for student, name, work in entries
    ]
    file = io.StringIO()
    csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return file.getvalue().encode("utf-8-sig")  # Excel takes UTF-8 only with this mark
