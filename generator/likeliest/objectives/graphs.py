"""The committed ONNX graphs and their manifest. They are exported again only when their source changes."""

import json
import sys
from dataclasses import asdict
from functools import cache
from typing import Any

from likeliest import extras, paths
from likeliest.errors import InputError
from likeliest.files import write_whole
from likeliest.objectives import recipe
from likeliest.objectives.fingerprint import digest, of_code
from likeliest.objectives.settings import LIMITS, Settings
from likeliest.objectives.tokenizer import FIRST_WORD, SPECIALS

FOLDER = paths.REFERENCE / "objectives" / "graphs"
VERSION = 1
SOURCES = ("tokenizer", "recipe", "model", "batches", "step", "tuning", "export")


@cache
def manifest() -> dict[str, Any]:
    """The manifest of graphs that are current and whole."""
    stored = _stored() or _export()
    current = stored | _constants()
    if current != stored and not paths.INSTALLED:
        _write(current)
    return current


def parameters(model: str, vocabulary_size: int) -> int:
    return int(manifest()["models"][model]["fixedWeights"]) + vocabulary_size * recipe.WIDTH


def _constants() -> dict[str, Any]:
    """What the browser needs beside the graphs."""
    return {
        "version": VERSION,
        "batch": recipe.BATCH,
        "context": recipe.CONTEXT,
        "width": recipe.WIDTH,
        "layers": recipe.LAYERS,
        "heads": recipe.HEADS,
        "draws": recipe.DRAWS,
        "stepsPerCut": recipe.STEPS_PER_CUT,
        "specials": list(SPECIALS),
        "firstWord": FIRST_WORD,
        "defaults": asdict(Settings()),
        "limits": {name: list(limits) for name, limits in LIMITS.items()},
    }


def _stored() -> dict[str, Any] | None:
    try:
        stored: dict[str, Any] = json.loads((FOLDER / "manifest.json").read_bytes())
        whole = all(
            digest((FOLDER / name).read_bytes()) == hashed for name, hashed in stored["files"].items()
        )
        return stored if whole and stored["source"] == _source(stored["models"], stored["files"]) else None
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _source(models: dict[str, Any], files: dict[str, str]) -> str:
    return digest(of_code(*SOURCES), models, files)


def _export() -> dict[str, Any]:
    if paths.INSTALLED:
        raise InputError(f"the graphs in {FOLDER} are damaged. Install Likeliest again.")
    extras.require("export")
    from likeliest.objectives import export

    print("Exporting the graphs, which takes about a minute ...", file=sys.stderr)
    exported = dict(export.graphs())
    for name, graph in exported.items():
        write_whole(FOLDER / name, graph)
    models = {name: export.describe(name) for name in recipe.OBJECTIVES}
    files = {name: digest(graph) for name, graph in exported.items()}
    return _write(_constants() | {"source": _source(models, files), "files": files, "models": models})


def _write(content: dict[str, Any]) -> dict[str, Any]:
    write_whole(FOLDER / "manifest.json", json.dumps(content).encode() + b"\n")
    return content
