from pathlib import Path
from typing import Annotated

from typer import Argument, Option

MOST_LISTED = 30


def mark(
    hand_ins: Annotated[Path, Argument(metavar="HAND_INS", help="A folder or a zip of the students' files.")],
    homework: Annotated[Path, Option(metavar="DIR", help="The folder that `likeliest homework` wrote.")],
    encoding: Annotated[str, Option(metavar="E", help="That of a marking.csv that you edited.")] = "utf-8",
) -> None:
    """Mark the hand-ins, and write the gradebook, each student's feedback and the commonest mistakes."""
    from likeliest.homework import marking
    from likeliest.publish import labels

    marked, label = marking.mark(hand_ins, homework, encoding), labels.load("en")
    print(f"Handed in: {marked.handed_in:,} of {len(marked.rows):,}")
    print(f"Marks of your own, kept: {marked.own_marks:,}")
    lists = {
        "Missing": [f"{entry.id} {entry.name}" for entry in marked.missing],
        "Not marked": [
            f"{each.file}: {label(f'marking.aside.{each.kind}', about=each.about)}" for each in marked.aside
        ],
        "Marks of yours that were not used": marked.faults,
    }
    for title, lines in lists.items():
        if lines:
            more = ["... The summary has the rest."] * (len(lines) > MOST_LISTED)
            print(f"{title} ({len(lines):,}):", *lines[:MOST_LISTED], *more, sep="\n  ")
    print(f"Gradebook: {marked.folder / marked.gradebook}")
    if marked.gradebook != "gradebook.xlsx":
        print("The one that you edited was left as it is, and your marks and comments are in the new one.")
    print(f"Feedback: {marked.folder / 'feedback'}\nCommonest mistakes: {marked.folder / 'summary.html'}")
