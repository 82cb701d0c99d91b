import csv
import io
import json
import re
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from likeliest.errors import InputError
from likeliest.homework import assignment
from likeliest.homework.assignment import assign
from likeliest.homework.folder import write_homework
from likeliest.homework.marking import marking_csv
from likeliest.homework.roster import Student, file_names
from likeliest.paths import ROOT
from likeliest.publish import labels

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


def test_500_tables_are_distinct_workable_and_fool_greedy():
    tables, beam_finds_map = set(), set()
    for work in assign(str(2024000 + number) for number in range(500)).values():
        table = work.report.table
        p = [Fraction(str(value)) for value in table.p.tolist()]
        assert all((100 * value).denominator == 1 for value in p) and not table.notices
        joints = {"".join(table.sequence(leaf)): p[leaf] * p[table.parent[leaf]] for leaf in table.leaves}
        assert len(set(joints.values())) == 6
        assert max(joints, key=joints.get) == "".join(work.report.map) != "".join(work.report.greedy)
        assert not work.report.ties
        assert all(step.low < round(step.u, 3) < step.high for step in work.draw)
        tables.add(tuple(p))
        beam_finds_map.add(work.report.map in work.report.beam)
    assert len(tables) == 500
    assert beam_finds_map == {True, False}


def test_a_table_follows_from_the_id_alone():
    # Worksheets already handed out depend on these numbers: if they must change, raise VERSION.
    for ids in (["s003"], ["z", "s003", "a"]):
        work = assign(ids)["s003"]
        assert (work.report.table.row(), work.seed) == ({"A": 0.21, "B": 0.38, "C": 0.41}, 250688)


def test_two_ids_with_one_hash_still_get_their_own_tables(monkeypatch):
    hashed = assignment.seed_from
    monkeypatch.setattr(assignment, "seed_from", lambda text: hashed(text[:-1]))
    first, second = assign(["a", "b"]).values()
    assert first.report.table.p.tolist() != second.report.table.p.tolist()


def test_the_command_writes_the_same_every_time(tmp_path):
    command = [sys.executable, "-m", "likeliest", "homework", ROOT / "examples" / "roster.csv", "--out"]
    for name in ("one", "two"):
        subprocess.run([*command, tmp_path / name], check=True, capture_output=True)
    files = contents(tmp_path / "one")
    assert files == contents(tmp_path / "two")
    each = [f"{kind}/s00{number}.html" for kind in ("worksheets", "keys") for number in (1, 2, 3)]
    assert set(files) == {*each, *TOGETHER, "keys/marking.csv"}
    assert b"en/decoding.html#v=2&amp;table=" in files["worksheets/s001.html"]
    refused = subprocess.run([*command, tmp_path / "three", "--language", "../en"], capture_output=True)
    assert (refused.returncode, (tmp_path / "three").exists()) == (2, False)


def test_names_stay_text(written, page):
    assert [path.name for path in written.parent.iterdir()] == ["out"]
    names = file_names(student.id for student in CLASS)
    assert {path.name for path in (written / "worksheets").iterdir()} == set(names.values())
    for together in TOGETHER:
        page.goto((written / together).as_uri())
        assert page.locator("header b").all_text_contents() == [student.name for student in CLASS]
        assert page.locator("script, bdi *").count() == 0
    rows = marking(written / "keys" / "marking.csv")
    assert [row["name"].removeprefix("'") for row in rows] == [student.name for student in CLASS]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


def on_paper(weights):
    exact = [Decimal(str(weight)) for weight in weights]
    return [str((each / sum(exact)).quantize(Decimal("0.001"), ROUND_HALF_UP)) for each in exact]


def test_the_marking_sheet_rounds_a_half_up():
    works = assign(map(str, range(200))).values()
    rows = marking_csv((Student("a", ""), "", work) for work in works).decode("utf-8-sig")
    halves = 0
    for work, row in zip(works, csv.DictReader(io.StringIO(rows)), strict=True):
        letters = work.report.table.children(0)
        kept = (work.report.table.p[letters] * (work.truncated.p[letters] > 0)).tolist()
        assert row["top_p_first_step"].split() == on_paper(kept)
        halves += [f"{p:.3f}" for p in work.truncated.p[letters]] != on_paper(kept)
    assert halves


def test_the_key_works_the_numbers_on_the_worksheet(written, page):
    for row in marking(written / "keys" / "marking.csv")[:3]:
        page.goto((written / "worksheets" / row["file"]).as_uri())
        shown = [float(text) for text in page.locator("svg .p").all_text_contents()]
        letters, sheet = shown[::3], page.inner_text("main")
        joints = [f"{shown[at] * shown[at + digit]:.4f}" for at in (0, 3, 6) for digit in (1, 2)]
        assert not [joint for joint in joints if joint in sheet]
        assert page.locator("ol > li").count() == sum(column.startswith("mark_") for column in row)

        page.goto((written / "keys" / row["file"]).as_uri())
        answers = [item.locator("p b, td b").all_text_contents() for item in page.locator("li").all()]
        assert answers[0] == [row["greedy"], row["greedy_probability"]]
        assert answers[1] == [*joints, f"MAP = {row['map']}"] and row["map_probability"] == max(joints)
        cooled = [p**2 / sum(p**2 for p in letters) for p in letters]
        assert [float(text) for text in answers[3]] == pytest.approx(cooled, abs=5.1e-4)
        kept = [p * (p > min(letters)) for p in letters] if min(letters) < 0.3 else letters
        assert list(map(float, answers[4])) == list(map(float, on_paper(kept)))
        u1, u2 = map(float, re.findall(r"0\.\d{3}", sheet))
        letter = (u1 >= letters[0]) + (u1 >= letters[0] + letters[1])
        assert answers[5] == [row["drawn"]] == ["ABC"[letter] + "01"[u2 >= shown[3 * letter + 1]]]
        assert answers[6][1] == row["map_count"]


def test_each_sheet_prints_on_one_page_and_reads_on_a_phone(written, page):
    for together in TOGETHER:
        page.goto((written / together).as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == len(CLASS)  # shorter than A4
    for kind in ("worksheets", "keys"):
        page.goto((written / kind / file_names(["s1", "S1"])["s1"]).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.add_script_tag(path=ROOT / "node_modules" / "axe-core" / "axe.min.js")
        rules = json.dumps({"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"]})
        assert page.evaluate(f"axe.run({rules}).then((found) => found.violations.map((v) => v.id))") == []


def test_the_link_opens_the_table_with_its_answers_hidden(written, language, page, visit):
    row = marking(written / "keys" / "marking.csv")[0]
    page.goto((written / "worksheets" / row["file"]).as_uri())
    link = page.get_attribute("a.link", "href")
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.locator("footer").screenshot())))
    assert code.text == link
    address, _, state = link.partition("#")
    assert address == f"{BASE}{language}/decoding.html"

    lab = visit("decoding", state, language=language)
    show = lab.locator("#workbench").get_by_role("button", name=labels.load(language)("decoding.showResults"))
    show.wait_for()
    joint = re.compile(f"{row['map_probability']}|{float(row['map_probability']):.3f}")
    assert not joint.search(lab.inner_text("main"))
    show.click()
    shown = lab.locator(f"[data-count={row['map']}]")
    shown.scroll_into_view_if_needed()
    expect(shown).to_have_text(row["map_count"])
    assert joint.search(lab.inner_text("main"))


def test_a_rerun_never_touches_typed_marks(tmp_path):
    assert write_homework(CLASS[:1], tmp_path) == write_homework(CLASS[:2], tmp_path) == "keys/marking.csv"
    sheet = tmp_path / "keys" / "marking.csv"
    marked = sheet.read_bytes().replace(b",,,", b",5,,", 1)
    sheet.write_bytes(marked)
    (tmp_path / "notes.txt").write_bytes(b"mine")
    for _ in range(2):
        assert write_homework(CLASS[:3], tmp_path) == "keys/marking-2.csv"
    assert len(marking(tmp_path / "keys" / "marking-2.csv")) == 3
    assert (sheet.read_bytes(), (tmp_path / "notes.txt").read_bytes()) == (marked, b"mine")


def test_keys_never_go_into_the_site(site):
    for folder in (site, site / "en" / "homework"):
        with pytest.raises(InputError, match="publish the keys"):
            write_homework(CLASS, folder)
    assert not list(site.rglob("marking*"))
