"""Errors and notices are a code and its values, so that a page can word them in any language."""

import json
import re
from functools import cache
from pathlib import Path

from likeliest.errors import InputError

Values = dict[str, str | float]


class Problem(InputError):
    """What is wrong with a table or a setting. A notice is one that is returned instead of raised."""

    def __init__(self, code: str, values: Values | None = None) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values or {}

    def __str__(self) -> str:
        templates, values = _templates(), dict(self.values)
        if "prefix" in values:
            values["prefix"] = templates["prefix" if values["prefix"] else "empty_prefix"].format_map(values)
        message = templates[self.code].format_map(values)
        if advice := values.get("advice"):
            message = " ".join([message, templates[f"advice_{advice}"], templates[f"option_{advice}"]])
        for place in values.keys() & {"line", "row"}:
            message = templates[f"at_{place}"].format_map(values | {"message": message})
        return message


@cache
def _templates() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_name("messages.json").read_bytes()))


def clip(text: str) -> str:
    """The user's text, short enough for a message."""
    return re.sub(r"(?s)^(.{80}).+", r"\1…", text)
