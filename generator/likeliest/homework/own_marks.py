"""The marks and comments that a lecturer has typed into a marking sheet or a gradebook."""

import math
from collections.abc import Iterator
from pathlib import Path

from likeliest.decoding import sheets
from likeliest.decoding.probabilities import read_number
from likeliest.errors import InputError
from likeliest.files import edited
from likeliest.homework import grids
from likeliest.homework.record import Record
from likeliest.homework.spreadsheets import AS_WRITTEN, is_for_the_lecturer

Own = dict[str, dict[str, str | float]]  # by student and column
_HEADER = {"id": ["id"], "mark": ["mark 1"]}


def typed_marks(folder: Path, record: Record, earlier: Own, encoding: str) -> tuple[Own, list[str]]:
    """`earlier`, with each cell that has changed since it was written; and what could not be used.

    Where two files differ, the one saved last wins. Emptying a cell gives it back to the machine.
    """
    places = [
        (folder, "keys/marking*.xlsx"),
        (folder, "keys/marking*.csv"),
        (folder / "marks", "gradebook*.xlsx"),
    ]
    paths = [
        path
        for top, name in places
        for path in top.glob(name)
        if edited(top, path.relative_to(top).as_posix())
    ]
    own, faults = {id_: dict(cells) for id_, cells in earlier.items()}, []
    by_file = {entry.file: id_ for id_, entry in record.students.items()}
    for path in sorted(paths, key=lambda each: each.stat().st_mtime):
        try:
            rows, written = _read(path, encoding)
        except InputError as error:
            raise InputError(f"{path} may hold your marks, and cannot be read. {error}") from None
        for line, row in rows:
            id_ = by_file.get(row.get("file", ""), row["id"])  # a spreadsheet may have dropped an id's zeros
            changed = {
                column: cell
                for column, cell in row.items()
                if is_for_the_lecturer(column) and cell != written.get(id_, {}).get(column, "")
            }
            if "total" in row and _is_typed_total(row, written.get(id_, {})):
                changed["total"] = row["total"]
            if changed and id_ not in record.students:
                faults.append(f"{path.name}, line {line}: no student has the id {id_!r}")
            for column, cell in changed.items() if id_ in record.students else ():
                number = math.nan if column == "comment" else read_number(cell)
                own.setdefault(id_, {})[column] = number if math.isfinite(number) else cell
    own = {id_: {column: cell for column, cell in cells.items() if cell != ""} for id_, cells in own.items()}
    return own, faults + [
        f"{id_}, {column}: {cell!r} is not a number, so it adds nothing to the total"
        for id_, cells in own.items()
        for column, cell in cells.items()
        if column.startswith("mark_") and isinstance(cell, str)
    ]


def _is_typed_total(row: dict[str, str], written: dict[str, str]) -> bool:
    """Otherwise it is the formula's: the sum of the marks, as they are now or as they were written."""
    marks = [read_number(cell) for column, cell in row.items() if column.startswith("mark_")]
    gap = abs(read_number(row["total"]) - sum(filter(math.isfinite, marks)))
    return row["total"] != written.get("total") and gap > 0.001


def _read(path: Path, encoding: str) -> tuple[list[tuple[int, dict[str, str]]], dict[str, dict[str, str]]]:
    content = path.read_bytes()
    if not grids.is_workbook(content):
        return list(_by_column(grids.text_rows(sheets.text_from(content, encoding), _HEADER)[0])), {}
    book = grids.workbook_rows(content, hidden=True)
    written = {row["id"]: row for _, row in _by_column(book.pop(AS_WRITTEN))} if AS_WRITTEN in book else {}
    return list(_by_column(book.get("marks") or next(iter(book.values()), []))), written


def _by_column(rows: grids.Rows) -> Iterator[tuple[int, dict[str, str]]]:
    for at, (_, cells) in enumerate(rows):
        headings = [sheets.heading(cell).replace(" ", "_") for cell in cells]
        if "id" in headings and any(map(is_for_the_lecturer, headings)):
            for line, row in rows[at + 1 :]:
                yield (
                    line,
                    dict.fromkeys(headings, "") | dict(zip(headings, map(str.strip, row), strict=False)),
                )
            return
    raise InputError("It has no header with the columns id and mark_1.")
