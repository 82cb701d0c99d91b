from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def homework(
    roster_file: Annotated[Path, Argument(metavar="ROSTER", help="A class list: CSV, .xlsx or .xls.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for worksheets and keys.")],
    base_url: Annotated[
        str | None, Option(metavar="URL", help="Where your site is hosted, for each link and QR code.")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="L", help="The worksheets' language, such as zh. At first it is en.")
    ] = None,
    encoding: Annotated[str, Option(metavar="E", help="The roster's encoding, such as gb18030.")] = "utf-8",
    id_column: Annotated[str | None, Option(metavar="HEADING", help="The column of ids.")] = None,
    name_column: Annotated[str | None, Option(metavar="HEADING", help="The column of names.")] = None,
) -> None:
    """Write each student a worksheet on a table of their own, with worked keys and a marking sheet."""
    from likeliest.homework.folder import record_in, write_homework
    from likeliest.homework.roster import load_roster

    before = record_in(out)
    roster = load_roster(roster_file, encoding, id_column, name_column, before.students if before else ())
    written = write_homework(roster, out, language, base_url)
    everyone = len(written.record.students)
    print(*roster.notes, sep="\n")
    print(
        f"Students: {everyone:,}"
        + (f", of whom {written.added:,} new. The others keep their tables." if before else "")
    )
    print(f"To hand out: {out / 'worksheets'}, or print {out / 'all-worksheets.html'}")
    print(f"To keep private: {out / 'keys'}. Marking needs it. Marks for paper go in {out / written.marking}")
    if written.marking != "keys/marking.xlsx":
        print("The marking sheet that you edited was left as it is.")
    if not written.record.base_url:
        print("With --base-url, each worksheet gets a whole link to your site and a QR code.")
