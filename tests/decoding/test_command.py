import json
import subprocess
import sys

import pytest

from likeliest.decoding import decode
from likeliest.decoding.printing import readable
from likeliest.paths import ROOT
from tests.decoding.cases import TEXTBOOK, as_csv, as_json

COURSE = ROOT / "examples" / "course.csv"


def run(*arguments):
    command = [sys.executable, "-m", "likeliest", "decode", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_json_with_the_defaults(course):
    result = run(COURSE, "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report) == (0, "", decode(course).as_dict())
    assert report["sequences"][0] == {"tokens": ["A", "0"], "probability": 0.306, "count": 1797}
    assert " ".join(report) == (
        "sequences greedy map beam mode entropy_bits cross_entropy_bits kl_bits tv_token_vs_sequence notices"
    )


def test_every_option_reaches_the_decoder(tmp_path):
    rows = [([], f"猫{i}", 20 - i) for i in range(20)] + [(["猫1"], "x", 2), (["猫1"], "y", 1)]
    (tmp_path / "t.csv").write_text(as_csv(rows), encoding="gb18030")
    options = {"temperature": 0.7, "scope": "sequence", "top_k": 12, "top_p": 0.9, "min_p": 0.5}
    options |= {
        "typical_p": 0.7,
        "beam": 3,
        "length_penalty": 1,
        "samples": 99,
        "seed": "座位:3",
        "rng": "mt",
    }
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    result = run(tmp_path / "t.csv", *flags, "--normalize", "--encoding", "gb18030", "--json")
    assert json.loads(result.stdout) == decode(as_csv(rows), normalize=True, **options).as_dict()


def test_the_readable_table():
    lines = [" ".join(line.split()) for line in run(COURSE, "--temperature", 0.35).stdout.splitlines()]
    assert {"A 0 0.306000 0.402251 2,410 greedy", "B 1 0.004000 4.75e-07 0", "MAP B 0"} <= set(lines)


def test_what_the_readable_table_owns_up_to(course):
    assert "<1e-300" in readable(decode(course, temperature=0.001))
    assert "infinite" in readable(decode(course, top_k=1))
    text = readable(decode(as_json([([], f"\x1b\x9b{i}", 1) for i in range(50)]), normalize=True, top_p=0.5))
    assert "top-p 0.5 (a tie" in text and "40 likeliest under q, of 50" in text and "rescaled" in text
    assert "\x1b" not in text and "\x9b" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([ROOT / "LICENSE"], "no header"),
        (["nowhere.csv"], "nowhere.csv"),
        ([COURSE, "--temperature", "nan"], "temperature"),
        ([COURSE, "--samples", 10**9], "limit"),
    ],
)
def test_bad_input_exits_2_with_one_message(arguments, cause):
    result = run(*arguments, "--json")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_the_package_needs_only_numpy_and_decode_loads_only_what_it_uses():
    script = """
import sys, numpy
before = set(sys.modules)
import likeliest.decoding
assert not {"samplers", "curves", "writing"} & set(vars(likeliest.decoding))
from likeliest.decoding import audit, samplers, curves, writing
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names - {"numpy"})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["likeliest"]


def test_a_partial_table_says_what_could_beat_its_answer(tmp_path):
    (tmp_path / "t.csv").write_text(TEXTBOOK, encoding="utf-16")
    assert "--partial" in run(tmp_path / "t.csv").stderr
    printed = run(tmp_path / "t.csv", "--partial").stdout
    assert "0.048000" in printed and "0.054000" in printed
    assert "A C B <eos> (an unlisted sequence could beat it, with up to 0.500000)" in printed
