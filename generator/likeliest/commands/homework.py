from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def homework(
    roster: Annotated[
        Path, Argument(metavar="ROSTER", help="A CSV file with an id column, and perhaps a name.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for worksheets and keys.")],
    base_url: Annotated[
        str | None, Option(metavar="URL", help="Where your site is hosted, for each link and QR code.")
    ] = None,
    language: Annotated[str, Option(metavar="L", help="The worksheets' language, such as zh.")] = "en",
    encoding: Annotated[str, Option(metavar="E", help="The roster's encoding, such as gb18030.")] = "utf-8",
) -> None:
    """Write each student a worksheet on a table of their own, with worked keys and a marking sheet."""
    from likeliest.homework.folder import MARKING, write_homework
    from likeliest.homework.roster import load_roster

    students = load_roster(roster, encoding)
    marking = write_homework(students, out, language, base_url)
    print(f"Students: {len(students):,}")
    print(f"To hand out: {out / 'worksheets'}, or print {out / 'all-worksheets.html'}")
    print(f"To keep: {out / 'keys'}, with the marking sheet {out / marking}")
    if marking != MARKING:
        print(f"{out / MARKING} has been edited, so it was left as it is.")
    if not base_url:
        print("With --base-url, each worksheet gets a whole link to your site and a QR code.")
