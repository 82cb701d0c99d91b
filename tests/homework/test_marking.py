"""The sheets that come back: from the page, through a course site's download, to the gradebook."""

import io
import json
import os
import subprocess
import sys
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from playwright.sync_api import expect

from likeliest.errors import InputError
from likeliest.homework.assignment import solve
from likeliest.homework.folder import write_homework
from likeliest.homework.marking import mark
from likeliest.homework.record import Record
from likeliest.homework.roster import Student
from likeliest.homework.scoring import score
from tests.homework.by_hand import changes, flipped, hand_in, sheet_in, solved
from tests.site.test_every_page import AXE, SIDEWAYS, UNCOVER, VIOLATIONS, WCAG

CLASS = [Student("00123", "Student One"), Student("2024010102", "学生二"), Student("s3", "Three, Student")]


@pytest.fixture(autouse=True)
def one_secret(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda _: "a test")


@pytest.fixture
def homework(tmp_path):
    write_homework(CLASS, tmp_path / "week")
    (tmp_path / "in").mkdir()
    return tmp_path / "week"


@pytest.fixture
def sheets(homework):
    return [sheet_in(homework / "worksheets" / f"{student.id}.html") for student in CLASS]


def gradebook(path):
    header, *rows = openpyxl.load_workbook(path, data_only=True).active.values
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def type_into(path, **cells):
    book = openpyxl.load_workbook(path)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)


def test_a_student_answers_in_the_page_and_gets_the_right_marks(visit, homework, sheets, tmp_path):
    right = solved(sheets[0])
    page = visit("homework", f"sheet={sheets[0]['packed']}", width=390, offline=True)
    assert right["sentinels.target"] not in page.content() and right["map.A0"] not in page.inner_text("main")
    with page.expect_popup() as lab:
        page.click("#counts")
    row = lab.value.locator("[data-figure=views] tr", has_text=right["map.MAP"])
    expect(row.locator("td").last).to_have_text(right["lab.counted"])
    expect(row).to_be_in_viewport()

    def answer(typed):
        for key, text in typed.items():
            box = page.locator(f"[id='{key}']")
            box.select_option(text) if text[:1] in "ABCyn" and " " not in text else box.fill(text)

    def save(name):
        with page.expect_download() as download:
            page.click("#save-answers")
        download.value.save_as(tmp_path / "in" / name)

    answer({"map.A0": "0.1.2"})
    expect(page.locator(".unreadable")).to_be_visible()
    answer(right | {"map.reason": "=1+1 <b>because</b>"})
    page.add_style_tag(content=UNCOVER)
    page.evaluate(AXE)
    assert (page.evaluate(VIOLATIONS, WCAG), page.evaluate(SIDEWAYS)) == ([], 0)
    page.click("a[data-language=zh]")
    expect(page.locator("[id='sentinels.target']")).to_have_value(right["sentinels.target"])
    assert page.url.endswith(f"zh/homework.html#v=2&sheet={sheets[0]['packed']}")
    save("first.json")
    command = [sys.executable, "-m", "likeliest", "mark", tmp_path / "in", "--homework", homework]
    assert "Missing (2):\n  2024010102 学生二" in subprocess.run(command, capture_output=True).stdout.decode()
    row = gradebook(homework / "marks" / "gradebook.xlsx")["00123"]
    assert (row["total"], row["reason_2"]) == (12, "=1+1 <b>because</b>")

    page = visit("homework")  # on another computer, from the saved file
    page.set_input_files("#open-sheet", tmp_path / "in" / "first.json")
    expect(page.locator(".hand-in")).to_contain_text("unreadable number: 7.")
    words = sheets[0]["values"]["sentence"].split()
    answer({"greedy.sequence": right["map.MAP"], "labels.GPT": " ".join(words[:-1]), "flip.A": "0.99"})
    save("second.json")
    marked = mark(tmp_path / "in", homework)
    assert [marked.rows[0][f"mark_{n}"] for n in range(1, 13)] == [0.5, 1, 1, 1, 1, 1, 1, 0, 1, 0.5, 1, 1]
    assert marked.mistakes == [(1, "mapForGreedy", 1), (8, "sum", 1), (10, "unshifted", 1)]
    feedback = (homework / "marks" / "feedback" / "00123.html").read_text(encoding="utf-8")
    assert "Total: 10 of 12" in feedback and "Did not move the labels" in feedback
    assert "Gave the MAP" in (homework / "marks" / "summary.html").read_text(encoding="utf-8")


def test_the_page_opens_a_worksheet_and_keeps_students_apart(visit, homework):
    page = visit("homework")
    page.set_input_files("#open-sheet", homework / "all-worksheets.html")
    expect(page.locator(".problem")).to_contain_text("not one student")
    for id_, before in [("00123", ""), ("s3", ""), ("00123", "0.5")]:
        page.set_input_files("#open-sheet", homework / "worksheets" / f"{id_}.html")
        expect(page.locator(".student")).to_contain_text(id_)
        expect(page.locator("[id='map.A0']")).to_have_value(before)
        page.fill("[id='map.A0']", "0.5" if id_ == "00123" else "0.7")


def test_right_answers_get_every_mark_and_each_wrong_one_loses_its_own(tmp_path):
    record = write_homework([Student(str(number), "") for number in range(40)], tmp_path).record
    for entry in record.students.values():
        work, right = solve(entry.givens), solved(sheet_in(tmp_path / "worksheets" / entry.file))
        assert {each.mark for each in score(work, record.questions, right).values()} == {1}
    for key, text in right.items():
        wrong = str(float(text) + (0.002 if "lab" not in key else 1)) if "." in text else f"{text} a 1"
        scored = score(work, record.questions, right | {key: wrong})
        assert [question for question, each in scored.items() if each.mark < 1] == [key.split(".")[0]], key


def test_answers_count_as_people_type_them(homework, sheets):
    record, right = write_homework([], homework).record, solved(sheets[0])
    typed = {
        "map.A0": right["map.A0"].replace(".", ","),
        "map.A1": f" {100 * float(right['map.A1']):.1f}％",
        "draw.high1": f"{round(100 * float(right['draw.high1']))}/100",
        "beam.step1": right["beam.step1"].replace(",", " and").lower(),
        "beam.step2": "、".join(f"{x[0]} {x[1]} (0.21)" for x in right["beam.step2"].split()),
        "mask.firstRow": "，".join(right["mask.firstRow"]),
        "labels.BERT": right["labels.BERT"].replace("-", "—").replace(" ", ", ").upper(),
        "sentinels.target": "[S] " + right["sentinels.target"].replace("<", "＜extra_id_"),
    }
    scored = score(solve(record.students["00123"].givens), record.questions, right | typed)
    assert [each.mistakes for each in scored.values()] == [[]] * 12


def test_a_changed_table_is_judged_as_a_beam_would_find_it():
    record, verdicts = Record(), set()
    record.add(Student(str(number), "") for number in range(6))
    for entry in record.students.values():
        given, work = entry.givens, solve(entry.givens)
        first = {x: Fraction(p, 100) for x, p in zip("ABC", given.letters, strict=True)}
        rows = {x: {"0": p, "1": 100 - p} for x, p in zip("ABC", given.zeros, strict=True)}
        for changed in list(changes(first))[-120:]:
            typed = {f"flip.{letter}": str(float(p)) for letter, p in changed.items()}
            verdict = flipped(first, rows, changed)
            assert score(work, ["flip"], typed)["flip"].mark == verdict
            verdicts.add(verdict)
    assert verdicts == {True, False}


@pytest.mark.parametrize("zipped", [False, True])
def test_bad_files_are_listed_and_stop_nothing(homework, sheets, tmp_path, zipped):
    one, two, three = sheets
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr(
            "../../mine.json", hand_in(two, {"map.reason": "\0\ud800", "map.A0": "__import__('os')"})
        )
    files = {
        "Student One_31_assignsubmission_file_/likeliest-00123.json": hand_in(one).encode("utf-16"),
        "onestudent_31_4411_likeliest-00123-1.json": hand_in(one, {"map.MAP": ""}, saved="2029"),
        "Student Three_33_assignsubmission_file_/likeliest-00123.json": hand_in(one, saved="2031"),
        "学生二/work.zip": inner.getvalue(),
        "cut.json": hand_in(three)[:200],
        "deep.json": "[" * 100_000,
        "shape.json": hand_in(three).replace('"answers": {', '"answers": {"x": [],'),
        "last week.json": hand_in(three, code="0" * 12),
        "later.json": hand_in(three, version=2),
        "stranger.json": hand_in(three, id="s4"),
        "receipt.txt": "Name: Student One",
        "__MACOSX/._x.json": "",
    }
    source = tmp_path / ("in.zip" if zipped else "in")
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.extractall(tmp_path / "in")
    marked = mark(source, homework)
    assert [row["total"] for row in marked.rows] == [12, 11.86, None]
    assert [entry.id for entry in marked.missing] == ["s3"]
    kinds = "repeated someoneElse damaged damaged damaged otherHomework version stranger other"
    assert sorted(each.kind for each in marked.aside) == sorted(kinds.split())
    assert "s3 → 00123" in (homework / "marks" / "summary.html").read_text(encoding="utf-8")
    assert not list(tmp_path.parent.glob("mine.json"))


def test_a_lecturers_own_marks_are_never_replaced(homework, sheets, tmp_path):
    first, folder = homework / "marks" / "gradebook.xlsx", tmp_path / "in"
    (folder / "a.json").write_text(hand_in(sheets[0]))
    type_into(homework / "keys" / "marking.xlsx", C4=0.5, D4="0,25")  # from paper
    paper = homework / "keys" / "marking.csv"
    paper.write_bytes(paper.read_bytes().replace(b"00123,Student One,,", b"123,Student One,,0.75"))
    assert [row["total"] for row in mark(folder, homework).rows] == [11.75, None, 0.75]

    type_into(first, D2=0, P2="See me", C4=9)
    edited = first.read_bytes()
    (folder / "a.json").unlink()
    (folder / "late.json").write_text(hand_in(sheets[1]))
    marked = mark(folder, homework)
    assert (marked.gradebook, first.read_bytes()) == ("gradebook-2.xlsx", edited)
    rows = gradebook(homework / "marks" / marked.gradebook)
    assert [(row["total"], row["status"]) for row in rows.values()] == [
        (10.75, "handed in"),
        (12, "handed in"),
        (9, "on paper"),
    ]
    assert "See me" in (homework / "marks" / "feedback" / "00123.html").read_text(encoding="utf-8")

    first.unlink()
    assert mark(folder, homework).rows[0]["mark_1"] == 0
    type_into(first, D2=None)
    os.utime(first, (2e9, 2e9))
    assert mark(folder, homework).rows[0]["mark_1"] == 1


def test_a_mark_that_is_no_number_is_kept_and_listed(homework, tmp_path):
    type_into(homework / "keys" / "marking.xlsx", C2="O.5", D2=1)
    marked = mark(tmp_path / "in", homework)
    assert (marked.rows[0]["mark_1"], marked.rows[0]["total"]) == ("O.5", 1)
    assert marked.faults == ["00123, mark_1: 'O.5' is not a number, so it adds nothing to the total"]


def test_what_cannot_be_marked_is_refused(homework, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    with pytest.raises(InputError, match="not a whole zip"):
        mark(tmp_path / "cut.zip", homework)
    with pytest.raises(InputError, match="not a folder that"):
        mark(tmp_path / "in", tmp_path)
    (homework / "keys" / "homework.json").write_text(json.dumps({"version": 3}))
    with pytest.raises(InputError, match="version 3"):
        mark(tmp_path / "in", homework)
