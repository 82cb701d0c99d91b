"""`likeliest homework` on a class of 50 and one of 500."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Row, likeliest, time_call, time_command
from likeliest.homework.folder import write_homework
from likeliest.homework.roster import load_roster

SITE = "https://example.org/course/"


def _afresh(roster: Path) -> None:
    with tempfile.TemporaryDirectory() as out:
        write_homework(load_roster(roster), Path(out), base_url=SITE)


def run() -> Iterator[Row]:
    seconds = {}
    for size in (50, 500):
        with tempfile.TemporaryDirectory() as folder:
            roster, about = Path(folder, "roster.csv"), f"{size} students"
            lines = [f"{2024000 + number},学生{number}" for number in range(size)]
            roster.write_text("\n".join(["id,name", *lines]), encoding="utf-8")
            for feature, flags in [("homework", []), ("homework with QR codes", ["--base-url", SITE])]:
                command = likeliest("homework", roster, "--out", Path(folder, feature), *flags)
                yield Row(feature, "command line", about, time_command(command, repeats=1))
            cost = time_call(partial(_afresh, roster), repeats=3, memory=False)
        seconds[size] = cost.seconds or 0
        if size == 50:
            yield Row(feature, "Python API", about, cost)
        else:
            growth = seconds[500] / seconds[50]
            note = f"{growth:.1f}x a tenth of it"
            yield Row(feature, "Python API", about, cost, target="12x", met=growth <= 12, note=note)
