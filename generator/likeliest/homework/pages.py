"""Worksheets and keys as standalone HTML. Every word comes from the labels, so a language needs no code."""

from collections.abc import Iterable
from typing import Any

import jinja2
import segno
from markupsafe import Markup

from likeliest.decoding.writing import write_table
from likeliest.errors import InputError
from likeliest.homework import assignment
from likeliest.homework.assignment import Assignment
from likeliest.homework.roster import Student
from likeliest.publish import labels, links, numbers


class Printer:
    def __init__(self, language: str, base_url: str | None) -> None:
        if language not in labels.languages():
            raise InputError(f"--language must be one of: {', '.join(labels.languages())}.")
        self.label = labels.load(language)
        self.site = links.site_address(base_url) if base_url else None
        self.lab = f"{self.site or ''}{language}/decoding.html"
        self.templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters |= numbers.FILTERS
        self.templates.globals |= {"t": self._text, "tag": self.label("shell.tag"), "rules": assignment}

    def _text(self, key: str, **values: object) -> str:
        return self.label(f"homework.{key}", **values)

    def link(self, work: Assignment) -> str:
        """Opens the workbench on the student's table, with its results hidden."""
        table = links.pack_text(write_table(work.report.table)[0])
        return self.lab + links.fragment(table=table, seed=work.seed, n=assignment.SAMPLES, at="workbench")

    def worksheet(self, student: Student, work: Assignment) -> Markup:
        link = self.link(work)
        return self._sheet("worksheet", student, work, link=link, qr=_qr_code(link) if self.site else None)

    def key(self, student: Student, work: Assignment) -> Markup:
        return self._sheet("key", student, work)

    def _sheet(self, kind: str, student: Student, work: Assignment, **more: Any) -> Markup:
        table = work.report.table
        names = ["".join(tokens) for tokens in table.prefixes()]
        template = self.templates.get_template(f"{kind}.html")
        return Markup(template.render(student=student, work=work, table=table, names=names, **more))

    def document(self, kind: str, about: str, sheets: Iterable[Markup]) -> bytes:
        """Sheets of one kind, each on a page of its own."""
        title = f"{self._text(kind)} · {about}".removesuffix(" · ")
        return self.templates.get_template("document.html").render(title=title, sheets=sheets).encode()


def _qr_code(link: str) -> Markup:
    try:  # every mask scans; trying all eight for the best would take most of the command's time
        code = segno.make_qr(link, error="L", mask=2, boost_error=False)
    except segno.DataOverflowError:
        raise InputError("--base-url is too long for a QR code.") from None
    return Markup(code.svg_inline(omitsize=True, border=0))
