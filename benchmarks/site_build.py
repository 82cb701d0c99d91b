"""Building the site, with the committed results current."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, likeliest, time_call, time_command
from benchmarks.inputs import as_file, bushy
from likeliest.publish.site import site_files


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        build = likeliest("build", "--out", Path(scratch, "site"))
        yield Row("Build", "command line", "into an empty folder", time_command(build, repeats=1))
        cost = time_command(build)
        met = cost.seconds is not None and cost.seconds < 5
        yield Row("Build", "command line", "again, nothing changed", cost, target="under 5 s", met=met)
        yield Row("Build", "command line", "with --zip", time_command([*build, "--zip"], repeats=1))
        for depth in (4, 5):
            tables = Path(scratch, f"tables{depth}")
            tables.mkdir()
            (tables / "large.csv").write_bytes(as_file(bushy(10**depth)))
            cost = time_command([*build, "--tables", str(tables)], repeats=1)
            yield Row("Build", "command line", f"with a preset of {10**depth:,} sequences", cost)
    yield Row("Build", "Python API", "site_files(), repeated", time_call(site_files))
