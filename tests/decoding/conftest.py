import json
import subprocess
from pathlib import Path

import pytest

from likeliest.decoding import load_table
from likeliest.paths import ROOT
from tests.decoding.cases import BITS_JS, read


@pytest.fixture(scope="session")
def course():
    return load_table(ROOT / "examples" / "course.csv")


@pytest.fixture(scope="session")
def port_script():
    """port.ts and all of js/decoding as one script, minified as the site's are."""
    esbuild = ROOT / "node_modules" / "esbuild" / "bin" / "esbuild"
    command = ["node", esbuild, Path(__file__).with_name("port.ts"), "--bundle", "--minify"]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def port(browser, port_script):
    """Calls a function of port.ts in Chromium. JSON carries the arguments, since it keeps any text whole."""
    page = browser.new_page()
    page.add_script_tag(content=port_script)

    def call(name, *arguments, as_bits=False):
        encode = BITS_JS if as_bits else "JSON.stringify"
        script = f"(text) => ({encode})(port.{name}(...JSON.parse(text)))"
        return json.loads(page.evaluate(script, json.dumps(arguments)), parse_int=float)

    call.page = page
    yield call
    page.close()


@pytest.fixture(scope="module")
def both(port):
    """Reads with Python, and checks that the port gives the same rows or the same message."""

    def read_in_both(text, normalize=False):
        ours, ported = read(text, normalize), port("read", text, normalize)
        if ours.get("code") == "bad_json":  # each JSON parser words its own complaint
            assert ported["code"] == "bad_json"
        else:
            assert ported == ours
        return ours

    return read_in_both
