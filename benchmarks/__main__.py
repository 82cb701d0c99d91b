"""Runs every module here that has a `run()`, or those named, and prints Markdown."""

import importlib
import pkgutil
import sys

from benchmarks.harness import ROOT, hardware, markdown


def main(wanted: list[str]) -> None:
    sys.path.insert(0, str(ROOT / "generator"))  # time this checkout, whatever else is installed
    names = [module.name for module in pkgutil.iter_modules([str(ROOT / "benchmarks")])]
    names.remove("__main__")
    if unknown := set(wanted) - set(names):
        sys.exit(f"There is no benchmark named {', '.join(sorted(unknown))}.")
    print(f"Measured on: {hardware()}.")
    for name in wanted or names:
        if run := getattr(importlib.import_module(f"benchmarks.{name}"), "run", None):
            print(f"\n### {name.replace('_', ' ').capitalize()}\n")
            for line in markdown(run()):
                print(line, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
