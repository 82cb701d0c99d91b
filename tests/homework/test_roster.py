import unicodedata
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likeliest.errors import InputError
from likeliest.homework.roster import MAX_BYTES, MAX_STUDENTS, Student, file_names, load_roster, read_roster

CLASS = [Student("007", "One, Student"), Student("s2", "学生二"), Student("NA", "")]


@pytest.mark.parametrize(
    "text",
    [
        'id,name\n007,"One, Student"\ns2,学生二\nNA',
        "\ufeffName;Email;ID\r\nOne, Student;a;007\r\n;;\r\n学生二;b;s2\r\n;c;NA\r\n",
        "第一学期 名单\n\n序号\t学号\t姓名\n1\t007\tOne,  Student\n2\t s2\u200b\t学生二\u3000\n3\tNA\t\n",
        '```csv\nStudent_ID, "Full Name"\n007, "One,\nStudent"\ns2, 学生二\nNA,\n```',
    ],
)
def test_as_people_save_it(text):
    assert read_roster(text) == CLASS


def test_names_are_optional_or_in_two_parts():
    assert read_roster("id\n1\n01\n") == [Student("1", ""), Student("01", "")]
    assert read_roster("Surname,First name,ID number\nOne,Student,1") == [Student("1", "Student One")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "id column"),
        ("name\nA", "id column"),
        ("id,name\n", "no students"),
        ("id,ID\n1,2", "more than one id"),
        ("id,name\n1,A\n\n1,B", "Line 4: the id '1' is a duplicate of line 2"),
        ("id\né\ne\u0301", "duplicate"),
        ("id,name\n,A", "Line 2: the id is empty"),
        ("id,name\n1,One, Student", "Line 2 has more cells"),
        ('id,name\n1,"A\n2,B', "Line 2: A quoted cell"),
        ("id,name\n2.02401E+11,A", "rounded"),
        ("id,name\n1,A\nTotal,1", "Line 3: 'Total' looks like"),
        ("id,name\n1," + "x" * 201, "200 characters"),
    ],
)
def test_a_bad_roster_gets_its_line_and_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(text)


def test_limits_and_encodings(tmp_path):
    full = "id\n" + "".join(f"{number}\n" for number in range(MAX_STUDENTS))
    assert len(read_roster(full)) == MAX_STUDENTS
    path = tmp_path / "roster.csv"
    for content, cause in [
        (f"{full}more".encode(), "5,000 students"),
        (b"id\n1".ljust(MAX_BYTES + 1), "5 MB"),
        ("学号,姓名\n1,学生".encode("gb18030"), "not UTF-8"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            load_roster(path)
    assert load_roster(path, "gb18030") == [Student("1", "学生")]


PIECES = st.lists(st.sampled_from([*'",;\t\n\r 1a#`\0\ufeff', "id", "name"]), max_size=20).map("".join)


@given(st.sampled_from(["", "id\n", "name,id\n"]), PIECES)
def test_any_text_gives_students_or_a_message(header, text):
    try:
        ids = [student.id for student in read_roster(header + text)]
    except InputError as error:
        assert "probability" not in str(error)  # a roster's message never speaks of tables
    else:
        assert all(ids) and len(set(ids)) == len(ids) > 0


AWKWARD = [
    "a",
    "A",
    "Ａ",
    "con",
    "CON",
    "nul.txt",
    "COM¹",
    "lpt1",
    "..",
    "../x",
    "x",
    "-x",
    "a\\b",
    "猫" * 200,
]


@given(st.lists(st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=5), unique=True))
def test_file_names_are_safe_and_distinct_on_any_system(ids):
    names = list(file_names(ids).values())
    assert len({unicodedata.normalize("NFKD", name).casefold() for name in names}) == len(ids)
    for name in names:
        assert not set(name) & set('<>:"/\\|?* \0')
        assert name[0] not in ".-" and len(name.encode()) < 255
        assert PureWindowsPath(name).stem.upper() not in {"CON", "NUL", "COM¹", "LPT1"}


def test_a_plain_id_is_its_own_file_name():
    assert file_names(["S001", "学号7"]) == {"S001": "S001.html", "学号7": "学号7.html"}
