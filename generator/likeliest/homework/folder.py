"""What `likeliest homework` writes, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from likeliest.files import unedited_name, write_folder
from likeliest.homework import privacy
from likeliest.homework.answers import answers
from likeliest.homework.assignment import solve
from likeliest.homework.marking_sheet import marking_rows
from likeliest.homework.pages import Printer
from likeliest.homework.record import RECORD, Record, read_record
from likeliest.homework.released import released_record
from likeliest.homework.roster import Student
from likeliest.homework.spreadsheets import as_csv, as_workbook


@dataclass(frozen=True)
class Written:
    record: Record
    added: int
    marking: str  # the workbook's name, which is a new one if marks have been typed into the last


def record_in(folder: Path) -> Record | None:
    return read_record(folder / RECORD) if (folder / RECORD).exists() else released_record(folder)


def write_homework(
    students: Iterable[Student], out: Path, language: str | None = None, base_url: str | None = None
) -> Written:
    """Adds the students. Nobody is removed, and what is not given stays as the folder has it."""
    privacy.refuse_a_site(out)
    record = record_in(out) or Record()
    record.language, record.base_url = language or record.language, base_url or record.base_url
    printer = Printer(record)
    added = record.add(students)
    entries = list(record.students.values())
    works = [solve(entry.givens) for entry in entries]
    keys = list(map(answers, works))

    files = {RECORD: record.encoded()}
    for kind, sheets, together in [
        ("worksheet", list(map(printer.worksheet, entries, works)), "all-worksheets.html"),
        # No student's file has a space.
        ("key", list(map(printer.key, entries, works, keys)), "keys/all keys.html"),
    ]:
        for entry, sheet in zip(entries, sheets, strict=True):
            files[f"{kind}s/{entry.file}"] = printer.document(kind, entry.id, [sheet])
        files[together] = printer.document(kind, "", sheets)

    rows, marking = marking_rows(record, works, keys), unedited_name(out, "keys/marking.xlsx")
    files |= {marking: as_workbook(rows), unedited_name(out, "keys/marking.csv"): as_csv(rows)}
    privacy.hide_from_git(out)
    write_folder(out, files)
    return Written(record, added, marking)
