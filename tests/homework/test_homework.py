"""The sheets that go out, and the folder that keeps them."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
import zxingcpp
from PIL import Image

from likeliest.commands.build import build
from likeliest.errors import InputError
from likeliest.homework.answers import answers
from likeliest.homework.assignment import solve
from likeliest.homework.folder import write_homework
from likeliest.homework.givens import Givens
from likeliest.homework.record import Record
from likeliest.homework.roster import Student
from likeliest.paths import ROOT
from tests.homework.by_hand import sheet_in, solved

BASE = "https://example.org/course/"
AWKWARD = ["<b>x</b>", "x_<t", "=1+1", "../x", "@a", '"><script>alert(1)</script>', "{{ 7 * 7 }} {id}"]
CLASS = [Student("s1", "学生一"), Student("S1", ""), *(Student(text, text) for text in AWKWARD)]
TOGETHER = ["all-worksheets.html", "keys/all keys.html"]


def contents(folder):
    files = [path for path in folder.rglob("[!.]*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def marking(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


@pytest.fixture(scope="module", params=["en", "zh"])
def language(request):
    return request.param


@pytest.fixture(scope="module")
def written(language, tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "out"
    write_homework(CLASS, folder, language, BASE)
    return folder


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_page(viewport={"width": 360, "height": 700}, device_scale_factor=3) as page:
        yield page


@pytest.fixture(scope="module")
def works():
    record = Record(secret="a test")
    record.add(Student(str(2024000 + number), "") for number in range(300))
    return [solve(entry.givens) for entry in record.students.values()]


def test_tables_are_distinct_and_fool_greedy_and_their_answers_vary(works):
    assert len({tuple(work.report.table.p) for work in works}) == len(works)
    for work in works:
        assert work.greedy != work.map and not work.report.ties
        assert all(step.low < round(step.u, 3) < step.high for step in work.draw)
    assert 120 < sum(work.report.map in work.report.beam for work in works) < 180
    kept = Counter(int((work.truncated.p[1:4] > 0).sum()) for work in works)
    assert set(kept) == {1, 2, 3} and min(kept.values()) > 70


def test_the_key_rounds_a_half_up():
    work = solve(Givens([45, 35, 20], [60, 90, 10], seed=1, top_p=70))  # 45 / 80 is 0.5625
    assert [answer.shown for answer in answers(work)["topP"].values()] == ["0.563", "0.438", "0.000"]


def test_each_folder_has_its_own_tables_and_a_rerun_changes_nothing(tmp_path):
    command = [sys.executable, "-m", "likeliest", "homework", ROOT / "examples" / "roster.csv", "--out"]
    printed = subprocess.run([*command, tmp_path / "one"], check=True, capture_output=True, text=True).stdout
    assert "Id column: 'id'. Name column: 'name'.\nFirst student: 's001'" in printed
    files = contents(tmp_path / "one")
    for name in ("one", "two"):
        subprocess.run([*command, tmp_path / name], check=True, capture_output=True)
    assert files == contents(tmp_path / "one")
    one, two = (
        [sheet_in(path)["zeros"] for path in sorted(tmp_path.glob(f"{name}/worksheets/*"))]
        for name in ("one", "two")
    )
    assert one != two
    each = [f"{kind}/s00{number}.html" for kind in ("worksheets", "keys") for number in (1, 2, 3)]
    assert set(files) == {*each, *TOGETHER, "keys/marking.csv", "keys/marking.xlsx", "keys/homework.json"}
    secret = json.loads(files["keys/homework.json"])["secret"].encode()
    assert [name for name, content in files.items() if secret in content] == ["keys/homework.json"]
    refused = subprocess.run([*command, tmp_path / "three", "--language", "../en"], capture_output=True)
    assert (refused.returncode, (tmp_path / "three").exists()) == (2, False)


def test_a_late_student_is_added_and_typed_marks_stay(tmp_path):
    write_homework(CLASS[:1], tmp_path, "zh", BASE)
    sheet = tmp_path / "keys" / "marking.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",,,", b",5,,", 1))
    before = contents(tmp_path)
    assert write_homework(CLASS[1:2], tmp_path).added == 1
    after = contents(tmp_path)
    for name in ("worksheets/s1.html", "keys/s1.html", "keys/marking.csv"):
        assert after[name] == before[name]
    assert [row["id"] for row in marking(tmp_path / "keys" / "marking-2.csv")] == ["s1", "S1"]
    assert len({name.casefold() for name in after}) == len(before) + 3

    (tmp_path / "keys" / "homework.json").unlink()
    with pytest.raises(InputError, match="is missing"):
        write_homework(CLASS, tmp_path)


def test_a_released_folder_keeps_its_tables_and_questions(tmp_path):
    shutil.copytree(Path(__file__).with_name("released"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "manifest.json").rename(tmp_path / ".likeliest-files.json")
    before = marking(tmp_path / "keys" / "marking.csv")
    record = write_homework([Student("late", "")], tmp_path).record
    after = marking(tmp_path / "keys" / "marking.csv")
    assert [row | {"version": "1"} for row in after[:2]] == before and after[2]["id"] == "late"
    assert (record.language, record.base_url) == ("zh", "https://example.org/c/")
    assert sheet_in(tmp_path / "worksheets" / "late.html")["questions"] == 7


def test_ids_and_names_stay_text(written, page, tmp_path):
    assert [path.name for path in written.parent.iterdir()] == ["out"]
    for together in TOGETHER:
        page.goto((written / together).as_uri())
        assert page.locator("article > header b").all_text_contents() == [student.name for student in CLASS]
        assert page.locator("script, bdi *").count() == 0
    rows = marking(written / "keys" / "marking.csv")
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]

    ids = ["00123", "110101200401011234", "=1+1"]
    write_homework([Student(id_, id_) for id_ in ids], tmp_path)
    cells = openpyxl.load_workbook(tmp_path / "keys" / "marking.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type, cell.number_format) for cell in cells] == [
        (id_, "s", "@") for id_ in ids
    ]


def test_the_key_has_the_answers_and_the_worksheet_has_none(written, page):
    for row in marking(written / "keys" / "marking.csv")[:3]:
        right = solved(sheet_in(written / "worksheets" / row["file"]))
        page.goto((written / "worksheets" / row["file"]).as_uri())
        assert row["map_probability"] not in page.inner_text("main")
        assert page.locator("ol > li").count() == sum(column.startswith("mark_") for column in row) == 12
        page.goto((written / "keys" / row["file"]).as_uri())
        shown = [item.locator("p b, td b").all_text_contents() for item in page.locator("li").all()]
        assert shown[0] == [right["greedy.sequence"], row["greedy_probability"]]
        assert shown[1][6] == f"MAP = {right['map.MAP']}" and row["map_probability"] == max(shown[1][:6])
        for at, question in [(3, "temperature"), (4, "topP")]:
            expected = [float(right[f"{question}.{letter}"]) for letter in "ABC"]
            assert list(map(float, shown[at])) == pytest.approx(expected, abs=0.0011)
        assert shown[5] == [row["drawn"]] == [right["draw.sequence"]]
        assert shown[6][1] == row["map_count"] == right["lab.counted"]
        assert shown[9] == [right["labels.GPT"], right["labels.BERT"]]
        assert shown[11][1] == right["sentinels.target"]


def test_each_sheet_prints_on_two_sides_and_reads_on_a_phone(written, language, page):
    for together in TOGETHER:
        page.goto((written / together).as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 2 * len(
            CLASS
        )  # shorter than A4
    file = marking(written / "keys" / "marking.csv")[0]["file"]
    for kind in ("keys", "worksheets"):
        page.goto((written / kind / file).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.add_script_tag(path=ROOT / "node_modules" / "axe-core" / "axe.min.js")
        rules = json.dumps({"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"]})
        assert page.evaluate(f"axe.run({rules}).then((found) => found.violations.map((v) => v.id))") == []
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.locator("footer").screenshot())))
    assert code.text == page.get_attribute("a.link", "href")
    assert code.text.startswith(f"{BASE}{language}/homework.html#v=2&sheet=")


def test_keys_never_go_into_the_site_whichever_comes_first(site, tmp_path):
    for folder in (site, site / "en" / "homework"):
        with pytest.raises(InputError, match="publish the keys"):
            write_homework(CLASS, folder)
    assert not list(site.rglob("marking*"))
    write_homework(CLASS[:1], tmp_path / "pub" / "homework")
    with pytest.raises(InputError, match="holds homework keys"):
        build(tmp_path / "pub")
    assert not (tmp_path / "pub" / "index.html").exists()


def test_git_takes_nothing_of_the_homework_and_all_else_as_before(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log")
    for name in ("notes.txt", "a.log"):
        (tmp_path / name).touch()
    for out in (tmp_path, tmp_path / "week 1"):
        write_homework(CLASS[:1], out)
    for command in ("init", "add .", "ls-files"):
        listed = subprocess.run(
            ["git", *command.split()], cwd=tmp_path, capture_output=True, text=True
        ).stdout
    assert listed.split() == [".gitignore", "notes.txt"]
