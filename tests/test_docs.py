"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from likeliest.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:python|console)")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    """A `console` block's commands must print the lines under them. Slow commands are in `sh` blocks."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(*arguments):
        result = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stderr
        return " ".join((result.stdout + result.stderr).split())

    for command, shown in re.findall(
        r"(?m)^\$ likeliest (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console"))
    ):
        printed = run("-m", "likeliest", *shlex.split(command, comments=True))
        for line in shown.splitlines():
            assert "..." in line or " ".join(line.split()) in printed
    if code := "\n".join(blocks(page, "python")):
        run("-c", code)


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_pages_recipe_says_that_a_fork_must_enable_actions():
    hosting = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8").partition("## Hosting")[2]
    assert "enable workflows" in hosting
