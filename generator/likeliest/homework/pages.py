"""Worksheets, keys and feedback as standalone HTML. Every word comes from the labels."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import jinja2
import segno
from markupsafe import Markup

from likeliest.errors import InputError
from likeliest.homework import assignment
from likeliest.homework.answers import Answers
from likeliest.homework.assignment import Assignment
from likeliest.homework.record import VERSION, Entry, Record
from likeliest.homework.scoring import Scored
from likeliest.publish import homework_form, labels, links, numbers

SHEET_VERSION = 1


class Printer:
    def __init__(self, record: Record) -> None:
        if record.language not in labels.languages():
            raise InputError(f"--language must be one of: {', '.join(labels.languages())}.")
        self.record, self.label = record, labels.load(record.language)
        self.site = links.site_address(record.base_url) if record.base_url else None
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters |= numbers.FILTERS
        self.templates.globals |= {
            "t": partial(self._text, "homework"),
            "m": partial(self._text, "marking"),  # a topic of its own, since the page must not carry it
            "label_of": partial(homework_form.label_of, labels=self.label),
            "questions": {name: homework_form.QUESTIONS[name] for name in record.questions},
            "tag": self.label("shell.tag"),
            "version": VERSION,
            "samples": assignment.SAMPLES,
        }

    def _text(self, topic: str, key: str, /, **values: object) -> str:
        return self.label(f"{topic}.{key}", **values)

    def link(self, entry: Entry, work: Assignment) -> str:
        """All that the page knows of a student: see js/pages/homework/sheet.ts."""
        sheet = {
            "version": SHEET_VERSION,
            "id": entry.id,
            "name": entry.name,
            "code": self.record.code_of(entry.id),
        }
        table = {"letters": entry.givens.letters, "zeros": entry.givens.zeros}
        asked = sheet | table | {"questions": len(self.record.questions), "values": work.values}
        packed = links.pack_text(json.dumps(asked, ensure_ascii=False, separators=(",", ":")))
        return f"{self.site or ''}{self.record.language}/homework.html{links.fragment(sheet=packed)}"

    def worksheet(self, entry: Entry, work: Assignment) -> Markup:
        link = self.link(entry, work)
        return self._sheet("worksheet", entry, work, link=link, qr=_qr_code(link) if self.site else None)

    def key(
        self,
        entry: Entry,
        work: Assignment,
        right: Answers,
        row: Mapping[str, Any] | None = None,
        scored: dict[str, Scored] | None = None,
    ) -> Markup:
        """With the student's `row` of the gradebook, it is their feedback."""
        return self._sheet("key", entry, work, right=right, row=row, scored=scored)

    def _sheet(self, kind: str, entry: Entry, work: Assignment, **more: Any) -> Markup:
        given = {"student": entry, "work": work, "table": work.report.table, "names": work.names}
        return Markup(self.templates.get_template(f"{kind}.html").render(**given, values=work.values, **more))

    def summary(self, marked: object) -> bytes:
        return self.document(
            "summary", "", [Markup(self.templates.get_template("summary.html").render(marked=marked))]
        )

    def document(self, kind: str, about: str, sheets: Iterable[Markup]) -> bytes:
        """Sheets of one kind, each starting a page."""
        title = f"{self._text('homework', kind)} · {about}".removesuffix(" · ")
        return self.templates.get_template("document.html").render(title=title, sheets=sheets).encode()


def _qr_code(link: str) -> Markup:
    try:  # every mask scans; trying all eight for the best would take most of the command's time
        code = segno.make_qr(link, error="L", mask=2, boost_error=False)
    except segno.DataOverflowError:
        raise InputError("--base-url is too long for a QR code.") from None
    return Markup(code.svg_inline(omitsize=True, border=0))
