"""JSON that carries its own hash, so that damage or an edit is noticed even where it still parses."""

import json
from pathlib import Path
from typing import Any

from likeliest.files import write_whole
from likeliest.objectives.fingerprint import digest

VERSION = 1

Record = dict[str, Any]


def write_sealed(path: Path, content: Record) -> None:
    content = {"version": VERSION, **content}
    text = json.dumps(content | {"seal": digest(content)}, separators=(",", ":"))
    write_whole(path, text.encode() + b"\n")


def read_sealed(path: Path) -> Record | None:
    """None for a file that is missing, damaged or of another version."""
    try:
        content: Record = json.loads(path.read_bytes())
        return (
            content if content.pop("seal") == digest(content) and content.pop("version") == VERSION else None
        )
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def file_digest(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None
