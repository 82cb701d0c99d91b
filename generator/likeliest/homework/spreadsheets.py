"""Rows of marks as a workbook or as CSV, in which what people typed stays text."""

import csv
import io
from datetime import UTC, datetime

Row = dict[str, str | float | None]
AS_WRITTEN = "as written"  # a hidden copy of the marks, against which a lecturer's changes show


def is_for_the_lecturer(column: str) -> bool:
    return column.startswith("mark_") or column == "comment"


def as_csv(rows: list[Row]) -> bytes:
    def inert(cell: object) -> object:
        """A spreadsheet would run a cell that starts like a formula."""
        return (
            f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
        )

    file = io.StringIO()
    csv.writer(file).writerows([rows[0].keys(), *(map(inert, row.values()) for row in rows)])
    return file.getvalue().encode("utf-8-sig")  # Excel takes UTF-8 only with this mark


def as_workbook(rows: list[Row]) -> bytes:
    """A `total` that the lecturer has not typed is a formula, so that it follows a change to a mark."""
    import xlsxwriter
    from xlsxwriter.utility import xl_range

    file, columns = io.BytesIO(), list(rows[0])
    marks = [at for at, column in enumerate(columns) if column.startswith("mark_")]
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties(
            {"created": datetime(2000, 1, 1, tzinfo=UTC)}
        )  # so the same rows give the same file
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        copied = [column for column in columns if column in ("id", "total") or is_for_the_lecturer(column)]
        for name, shown in [("marks", columns), (AS_WRITTEN, copied)]:
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, shown, bold)
            for line, row in enumerate(rows, 1):
                for at, column in enumerate(shown):
                    if column == "total" and name != AS_WRITTEN and "total" not in str(row["your_marks"]):
                        cells = xl_range(line, marks[0], line, marks[-1])
                        total = "" if row[column] is None else row[column]
                        sheet.write_formula(line, at, f'=IF(COUNT({cells}),SUM({cells}),"")', None, total)
                    elif isinstance(row[column], str):
                        sheet.write_string(line, at, row[column], text)
                    elif row[column] is not None:
                        sheet.write_number(line, at, row[column])
            if name == AS_WRITTEN:
                sheet.hide()
            else:
                sheet.freeze_panes(1, 2)
                sheet.autofit(260)
                sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()
