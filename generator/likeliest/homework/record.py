"""What a homework folder remembers: its secret, its questions, and what each student was given."""

import hmac
import json
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

from likeliest.errors import InputError
from likeliest.homework import givens
from likeliest.homework.file_names import file_names
from likeliest.homework.givens import Givens
from likeliest.homework.roster import MAX_STUDENTS, Student
from likeliest.publish.homework_form import QUESTIONS

VERSION = 2
RECORD = "keys/homework.json"


@dataclass
class Entry:
    id: str
    name: str
    file: str
    givens: Givens


@dataclass
class Record:
    secret: str = field(default_factory=lambda: secrets.token_hex(16))
    language: str = "en"
    base_url: str | None = None
    questions: list[str] = field(default_factory=lambda: list(QUESTIONS))
    students: dict[str, Entry] = field(default_factory=dict)

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), "sha256").hexdigest()

    def code_of(self, student_id: str) -> str:
        """It is in the student's link, and so shows that a hand-in came from that link, for this homework."""
        return self._derived(f"code:{student_id}")[:12]

    def add(self, students: Iterable[Student]) -> int:
        """Those who are here already keep their table and their files' name. Returns how many are new."""
        listed = {student.id: student for student in students}
        new = [id_ for id_ in listed if id_ not in self.students]
        if len(self.students) + len(new) > MAX_STUDENTS:
            raise InputError(f"A homework folder holds {MAX_STUDENTS:,} students at most.")
        names = file_names([*self.students, *new])
        tables = {(*each.givens.letters, *each.givens.zeros) for each in self.students.values()}
        for id_ in new:
            drawn = givens.draw(Random(self._derived(f"givens:{id_}")), lambda a, b: (*a, *b) in tables)
            tables.add((*drawn.letters, *drawn.zeros))
            self.students[id_] = Entry(id_, "", names[id_], drawn)
        for id_, student in listed.items():
            self.students[id_].name = student.name or self.students[id_].name
        return len(new)

    def encoded(self) -> bytes:
        return json.dumps({"version": VERSION, **asdict(self)}, ensure_ascii=False).encode()


def read_record(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        version = stored.pop("version")
        if version == VERSION:
            entries = stored.pop("students").items()
            students = {id_: Entry(**each | {"givens": Givens(**each["givens"])}) for id_, each in entries}
            return Record(**stored, students=students)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path} is damaged. It holds each student's table, so restore it from a copy."
        ) from None
    raise InputError(f"{path} is of version {version}, and this Likeliest reads version {VERSION}.")
