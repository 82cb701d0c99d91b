"""Keeps keys and students' names out of the site, and out of git."""

import os
from pathlib import Path

from likeliest.errors import InputError
from likeliest.files import write_whole
from likeliest.paths import PUBLIC

_IGNORED = ["/keys/", "/marks/", "/worksheets/", "/all-worksheets.html", "/.likeliest-*", "/.gitignore"]


def refuse_a_site(out: Path) -> None:
    for folder in (out.resolve(), *out.resolve().parents):
        if folder == PUBLIC or (folder / "en" / "decoding.html").is_file():
            raise InputError(
                f"{out} is inside the site, which would publish the keys. Choose another folder."
            )


def refuse_keys(site: Path) -> None:
    for folder, _, files in os.walk(site):
        if Path(folder).name == "keys" and {"homework.json", "all keys.html"} & {*files}:
            raise InputError(
                f"{folder} holds homework keys, which a site in {site} would publish. "
                "Move the homework out of it, or choose another folder."
            )


def hide_from_git(out: Path) -> None:
    """Only the homework's own files, since the folder may hold others, and rules for those."""
    path = out / ".gitignore"
    present = path.read_bytes() if path.is_file() else b""
    missing = [
        line.encode() for line in _IGNORED[: -1 if present else None] if line.encode() not in present.split()
    ]
    if missing:
        write_whole(path, b"\n".join([*([present.rstrip()] if present else []), *missing, b""]))
