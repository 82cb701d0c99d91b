"""Input just past each limit is refused, under a cap on memory and on processor time."""

import os
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="needs limits on a process")

HEADER = "prefix,token,probability\n"
SMALL = HEADER + ",a,1\na,b,1\n"
CASES = {
    "table bytes": (lambda: " " * 20_000_001, "decode FILE", "20 MB"),
    "rows": (
        lambda: HEADER + "".join(f",{i},1\n" for i in range(200_001)),
        "decode FILE --normalize",
        "200,000",
    ),
    "depth": (lambda: HEADER + "".join(f"{'a ' * i},a,1\n" for i in range(65)), "decode FILE", "64"),
    "nesting": (lambda: '{"rows":' + "[" * 10**6, "decode FILE", "JSON"),
    "draws": (lambda: SMALL, "decode FILE --samples 500000001", "1,000,000,000"),
    "corpus bytes": (lambda: "a " * 2_700_000, "train --corpus FILE", "5 MB"),
    "steps": (lambda: "", "train --steps 100001", "100"),
    "students": (lambda: "id\n" + "".join(f"{i}\n" for i in range(5001)), "homework FILE --out out", "5,000"),
    "tree": (lambda: "", "tree --model a/b --prompt c --depth 17 --branch 2 --out t.json", "200,000"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize("case", CASES)
def test_one_message_and_nothing_written(case, tmp_path):
    content, command, limit = CASES[case]
    (tmp_path / "FILE").write_text(content())
    result = subprocess.run(
        [sys.executable, "-m", "likeliest", *command.split()],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
        preexec_fn=capped,
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    [message] = result.stderr.splitlines()
    assert limit in message
    assert list(tmp_path.iterdir()) == [tmp_path / "FILE"]
