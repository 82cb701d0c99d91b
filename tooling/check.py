"""`python build.py check [PYTEST OPTIONS]`: installs what the checks need, then runs them all."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from likeliest import extras
from likeliest.errors import InputError
from likeliest.paths import NODE_MODULES, ROOT
from likeliest.publish.bundle import install_node_modules

PYTHON = (sys.executable, "-m")


def install_chromium() -> None:
    from tooling import chromium  # needs Playwright, which may only just have been installed

    if chromium.installed():
        return
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium"], env=quiet)
    if not chromium.installed() and subprocess.call([*PYTHON, "playwright", "install", "chromium"]):
        raise InputError(
            f"no browser could be installed. Put Chromium on PATH, or name it in {chromium.SETTING}."
        )


def main(pytest_options: list[str]) -> None:
    try:
        install_node_modules()
        extras.install("dev")
        install_chromium()
    except InputError as error:
        sys.exit(f"likeliest: {error}")
    checks = {
        "ruff check": (*PYTHON, "ruff", "check"),
        "ruff format": (*PYTHON, "ruff", "format", "--check"),
        "imports": (str(Path(sys.executable).with_name("lint-imports")), "--no-cache"),
        "mypy": (*PYTHON, "mypy"),
        "tsc": ("node", str(NODE_MODULES / "typescript/bin/tsc")),
        "biome": ("node", str(NODE_MODULES / "@biomejs/biome/bin/biome"), "check", "--error-on-warnings"),
        "pytest": (*PYTHON, "pytest", "-q", "-n", "2", "--dist", "loadfile", *pytest_options),
    }
    failed = []
    for name, command in checks.items():
        print(f"== {name}", flush=True)
        if subprocess.call(command, cwd=ROOT):
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
