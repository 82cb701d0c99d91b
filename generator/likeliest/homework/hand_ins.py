"""Reads the files that students hand in, as a course site downloads them. They are only ever read as JSON."""

import io
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from likeliest.errors import InputError
from likeliest.homework.record import Record

FORMAT, VERSION = "likeliest-hand-in", 1
MOST_FILES, MOST_BYTES, LONGEST_ANSWER = 30_000, 200_000, 1000
_CLUTTER = re.compile(r"(?i)(^|/)(__MACOSX/|\.[^/]*$|thumbs\.db$|desktop\.ini$)")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class HandIn:
    id: str
    file: str
    saved: str  # by the student's clock, in UTC
    answers: dict[str, str]  # by `question.blank`


class SetAside(NamedTuple):
    kind: str  # its label is `marking.aside.KIND`
    file: str
    about: str = ""


def _files(source: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's name and the start of its content, which is empty where it cannot be read."""
    if not source.is_dir():
        with source.open("rb") as file:
            if source.suffix.lower() == ".zip" and not zipfile.is_zipfile(file):
                raise InputError(f"{source} is not a whole zip file. Download it again.")
            yield from _inside("", source.name, file, depth=2)
        return
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source).as_posix()
        if path.is_file() and not _CLUTTER.search(name):
            try:
                with path.open("rb") as file:
                    yield from _inside(f"{name}/", name, file, depth=2)
            except OSError:
                yield name, b""


def _inside(folder: str, name: str, file: IO[bytes], depth: int) -> Iterator[tuple[str, bytes]]:
    """A zip is read in place, so its names lead nowhere. A student may have zipped their own file too."""
    try:
        archive = zipfile.ZipFile(file) if depth and name.lower().endswith(".zip") else None
    except Exception:  # a damaged directory raises many kinds
        archive = None
    if archive is None:
        file.seek(0)
        yield name, file.read(MOST_BYTES + 1)
        return
    for entry in archive.infolist():
        if not (entry.is_dir() or _CLUTTER.search(entry.filename)):
            try:
                with archive.open(entry) as member:
                    content = member.read(MOST_BYTES + 1)
            except Exception:  # as do a password, a checksum and each compression
                content = b""
            path = folder + entry.filename
            yield from _inside(f"{path}/", path, io.BytesIO(content), depth - 1)


def _words(text: str) -> list[str]:
    """Runs of letters and runs of digits, without case or accents."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return re.findall(r"\d+|[^\W\d_]+", plain)


class _Senders:
    """Course sites put the sender's name or id in a file's path, with either name first."""

    def __init__(self, record: Record) -> None:
        self.spellings: dict[str, set[str]] = {}
        for id_, entry in record.students.items():
            name = _words(entry.name)
            for words in [_words(id_), *(name[turn:] + name[:turn] for turn in range(len(name)))]:
                self.spellings.setdefault("".join(words), set()).add(id_)

    def other_than(self, owner: str, path: str) -> str | None:
        words = _words(re.sub(r"likeliest-[^/]*$", "", path))  # the page put the owner's id there
        runs = [words[start : start + length] for start in range(len(words)) for length in range(1, 6)]
        texts = ["".join(run) for run in runs if len(run) == 1 or not "".join(run).isdigit()]  # no dates
        named = {text: self.spellings[text] for text in texts if text in self.spellings}
        if any(owner in ids for ids in named.values()):
            return None
        # Anything shorter turns up by chance.
        return next((min(ids) for text, ids in named.items() if len(text.encode()) >= 5), None)


def _read(name: str, content: bytes, record: Record) -> HandIn | SetAside:
    ours = FORMAT.encode() in content or PurePosixPath(name).suffix.lower() in (".json", ".zip")
    try:
        given = json.loads(content)
        if given["format"] != FORMAT:
            return SetAside("other", name)
        if given["version"] != VERSION:
            return SetAside("version", name)
        id_, code, saved = (_UNPRINTABLE.sub("", given[key])[:200] for key in ("id", "code", "saved"))
        answers = {key: _UNPRINTABLE.sub("", text)[:LONGEST_ANSWER] for key, text in given["answers"].items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return SetAside("damaged" if ours else "other", name)
    if id_ not in record.students:
        return SetAside("stranger", name, id_)
    if code != record.code_of(id_):
        return SetAside("otherHomework", name, id_)
    return HandIn(id_, name, saved, answers)


def read_hand_ins(
    source: Path, record: Record, earlier: dict[str, HandIn]
) -> tuple[dict[str, HandIn], list[SetAside]]:
    """Each student's latest, among these and the `earlier` ones, and every file that was not used."""
    latest, aside, senders = dict(earlier), [], _Senders(record)
    here: set[str] = set()
    files = _files(source)
    for path, content in islice(files, MOST_FILES):
        found = _read(_UNPRINTABLE.sub("?", path), content, record)
        if isinstance(found, SetAside):
            aside.append(found)
        elif sender := senders.other_than(found.id, found.file):
            aside.append(SetAside("someoneElse", found.file, f"{sender} → {found.id}"))
        else:
            before = latest.get(found.id, found)
            older, latest[found.id] = sorted([before, found], key=lambda each: each.saved)
            if found.id in here or before.saved != found.saved:
                aside.append(SetAside("repeated", older.file, found.id))
            here.add(found.id)
    if next(files, None):
        raise InputError(f"{source} holds more than the limit of {MOST_FILES:,} files.")
    return latest, aside
