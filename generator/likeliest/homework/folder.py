"""What `likeliest homework` writes, and where."""

from itertools import count
from pathlib import Path

from likeliest.errors import InputError
from likeliest.files import edited, write_folder
from likeliest.homework.assignment import assign
from likeliest.homework.marking import marking_csv
from likeliest.homework.pages import Printer
from likeliest.homework.roster import Student, file_names
from likeliest.paths import PUBLIC

MARKING = "keys/marking.csv"


def write_homework(
    students: list[Student], out: Path, language: str = "en", base_url: str | None = None
) -> str:
    """Returns the marking sheet's name, which is a new one if marks have been typed into the last."""
    _refuse_a_site(out)
    printer = Printer(language, base_url)
    ids = [student.id for student in students]
    names, work = file_names(ids), assign(ids)

    files: dict[str, bytes] = {}
    for kind, render, together in [
        ("worksheet", printer.worksheet, "all-worksheets.html"),
        ("key", printer.key, "keys/all keys.html"),  # no student's file has a space
    ]:
        sheets = {id_: render(student, work[id_]) for id_, student in zip(ids, students, strict=True)}
        files |= {f"{kind}s/{names[id_]}": printer.document(kind, id_, [sheets[id_]]) for id_ in ids}
        files[together] = printer.document(kind, "", sheets.values())

    choices = (MARKING if number == 1 else f"keys/marking-{number}.csv" for number in count(1))
    marking = next(name for name in choices if not edited(out, name))
    files[marking] = marking_csv((student, names[student.id], work[student.id]) for student in students)
    write_folder(out, files)
    return marking


def _refuse_a_site(out: Path) -> None:
    for folder in (out.resolve(), *out.resolve().parents):
        if folder == PUBLIC or (folder / "en" / "decoding.html").is_file():
            raise InputError(
                f"{out} is inside the site, which would publish the keys. Choose another folder."
            )
