"""Reads a class list, and gives each student a file name that is safe on any system."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from likeliest.decoding import sheets
from likeliest.decoding.problem import clip
from likeliest.errors import InputError

MAX_BYTES = 5_000_000
MAX_STUDENTS = 5000
MAX_CHARACTERS = 200  # in an id or a name
COLUMNS = {
    "id": ["id", "student id", "studentid", "student number", "id number", "sid", "学号"],
    "name": ["name", "student name", "full name", "student", "姓名"],
    "first name": ["first name", "firstname", "given name"],
    "last name": ["last name", "lastname", "surname", "family name"],
}
_NOT_STUDENTS = {"id", "student id", "学号", "total", "合计", "总计"}
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@dataclass(frozen=True)
class Student:
    id: str
    name: str


def load_roster(path: Path, encoding: str = "utf-8") -> list[Student]:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"The roster is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return read_roster(sheets.text_from(content, encoding))


def read_roster(text: str) -> list[Student]:
    text = sheets.tidy_lines(text)
    start, separator, named = sheets.find_header(text, COLUMNS)
    if "id" not in named:
        raise InputError("The roster has no header with an id column. Put the line id,name above the rows.")
    records = sheets.records(text, start, separator)
    header = next(records)
    located = {column: sheets.locate(header, column, names) for column, names in COLUMNS.items()}
    columns = {column: at for column, at in located.items() if at is not None}

    students: list[Student] = []
    lines: dict[str, int] = {}
    for line, cells in records:
        if "".join(cells[len(header[1]) :]).strip():
            raise InputError(
                f"Line {line} has more cells than the header. Quote a name that has '{separator}' in it."
            )
        found = {column: _tidy(cells[at]) for column, at in columns.items() if at < len(cells)}
        in_two_parts = f"{found.get('first name', '')} {found.get('last name', '')}".strip()
        student = Student(found.get("id", ""), found.get("name") or in_two_parts)
        if fault := _fault(student, lines.get(student.id)):
            raise InputError(f"Line {line}: {fault}")
        if len(students) == MAX_STUDENTS:
            raise InputError(f"The roster has more than the limit of {MAX_STUDENTS:,} students.")
        students.append(student)
        lines[student.id] = line
    if not students:
        raise InputError("The roster lists no students.")
    return students


def _tidy(cell: str) -> str:
    """An id decides a student's table, so spellings that look the same must be the same."""
    return unicodedata.normalize("NFC", " ".join(re.sub("[\u200b\ufeff]", "", cell).split()))


def _fault(student: Student, seen_on_line: int | None) -> str | None:
    if not student.id:
        return "the id is empty."
    if max(len(student.id), len(student.name)) > MAX_CHARACTERS:
        return f"an id or a name may have {MAX_CHARACTERS} characters at most."
    if re.fullmatch(r"[0-9]([.,][0-9]+)?E\+[0-9]+", student.id):
        return (
            f"a spreadsheet has rounded this id to {student.id}. Format the column as text, and save again."
        )
    if sheets.heading(student.id) in _NOT_STUDENTS:
        return f"{clip(student.id)!r} looks like a header or a total, not a student. Remove the row."
    if seen_on_line:
        return f"the id {clip(student.id)!r} is a duplicate of line {seen_on_line}."
    return None


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """The id itself, if every file system takes it and tells it from the rest; else part, and a hash."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFKC", name).casefold()

    stems = {id_: re.sub(r"[^\w-]+", "_", id_).strip("_-")[:40] for id_ in ids}
    uses = Counter(map(folded, stems))
    names = {}
    for id_, stem in stems.items():
        if stem != id_ or uses[folded(id_)] > 1 or _RESERVED_ON_WINDOWS.fullmatch(folded(stem)):
            stem = f"{stem or 'id'}+{hashlib.sha256(id_.encode()).hexdigest()[:12]}"  # no plain id has a +
        names[id_] = f"{stem}.html"
    return names
