"""What `likeliest mark` does: marks each hand-in, and writes the gradebook, feedback and a summary."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from likeliest.errors import InputError
from likeliest.files import unedited_name, write_folder
from likeliest.homework import privacy
from likeliest.homework.answers import answers
from likeliest.homework.assignment import solve
from likeliest.homework.folder import record_in
from likeliest.homework.hand_ins import HandIn, SetAside, read_hand_ins
from likeliest.homework.marking_sheet import mark_columns
from likeliest.homework.own_marks import Own, typed_marks
from likeliest.homework.pages import Printer
from likeliest.homework.record import Entry, Record
from likeliest.homework.scoring import Scored, score
from likeliest.homework.spreadsheets import Row, as_workbook
from likeliest.publish.homework_form import QUESTIONS

VERSION = 1
KEPT = "kept.json"


@dataclass(frozen=True)
class Marked:
    folder: Path
    gradebook: str
    rows: list[Row]
    handed_in: int
    missing: list[Entry]
    aside: list[SetAside]
    own_marks: int
    faults: list[str]  # in the lecturer's own sheets
    # A question's number, a mistake, and how many made it: commonest first.
    mistakes: list[tuple[int, str, int]]


def _kept(path: Path) -> tuple[dict[str, HandIn], Own]:
    """From earlier runs, so that marking one late file loses nobody's marks."""
    if not path.exists():
        return {}, {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] == VERSION:
            return {id_: HandIn(**each) for id_, each in stored["hand_ins"].items()}, stored["own"]
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise InputError(
        f"{path} is damaged, or from a later Likeliest. Move it away, and mark every hand-in again."
    )


def _row(record: Record, entry: Entry, hand_in: HandIn | None, scored: dict[str, Scored], own: Row) -> Row:
    columns = mark_columns(record)
    marks: Row = {
        column: own.get(column, scored[question].mark if scored else None)
        for column, question in zip(columns, record.questions, strict=True)
    }
    numbers = [mark for mark in marks.values() if isinstance(mark, float)]
    reasons: Row = {
        f"reason_{number}": hand_in.answers.get(f"{question}.reason") if hand_in else None
        for number, question in enumerate(record.questions, 1)
        if any(blank.kind == "reason" for blank in QUESTIONS[question])
    }
    by_hand = [column for column in (*columns, "total") if column in own]
    return {
        "id": entry.id,
        "name": entry.name,
        "total": own.get("total", round(sum(numbers), 6) if numbers else None),
        **marks,
        "comment": own.get("comment"),
        "status": "handed in" if hand_in else "on paper" if by_hand else "missing",
        "your_marks": " ".join(column.removeprefix("mark_") for column in by_hand) or None,
        **reasons,
        "saved": hand_in.saved if hand_in else None,
        "hand_in": hand_in.file if hand_in else None,
    }


def mark(hand_ins: Path, homework: Path, encoding: str = "utf-8") -> Marked:
    record = record_in(homework)
    if record is None:
        raise InputError(f"{homework} is not a folder that `likeliest homework` wrote.")
    privacy.refuse_a_site(homework)
    out, printer = homework / "marks", Printer(record)
    earlier, earlier_own = _kept(out / KEPT)
    latest, aside = read_hand_ins(hand_ins, record, earlier)
    own, faults = typed_marks(homework, record, earlier_own, encoding)

    kept = {"version": VERSION, "hand_ins": {id_: asdict(each) for id_, each in latest.items()}, "own": own}
    files, rows = {KEPT: json.dumps(kept).encode()}, []
    mistakes: Counter[tuple[int, str]] = Counter()
    for id_, entry in record.students.items():
        hand_in, work = latest.get(id_), solve(entry.givens)
        scored = score(work, record.questions, hand_in.answers) if hand_in else {}
        rows.append(row := _row(record, entry, hand_in, scored, {**own.get(id_, {})}))
        mistakes.update(
            (number, cause) for number, each in enumerate(scored.values(), 1) for cause in each.mistakes
        )
        if row["status"] != "missing":
            right = {question: each.right for question, each in scored.items()} or answers(work)
            sheet = printer.key(entry, work, right, row, scored)
            files[f"feedback/{entry.file}"] = printer.document("feedback", id_, [sheet])

    marked = Marked(
        out,
        unedited_name(out, "gradebook.xlsx"),
        rows,
        len(latest),
        [record.students[str(row["id"])] for row in rows if row["status"] == "missing"],
        aside,
        sum(column != "comment" for cells in own.values() for column in cells),
        faults,
        [(*cause, count) for cause, count in mistakes.most_common()],
    )
    files |= {marked.gradebook: as_workbook(rows), "summary.html": printer.summary(marked)}
    privacy.hide_from_git(homework)
    write_folder(out, files)
    return marked
