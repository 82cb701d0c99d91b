"""The committed ONNX graphs, and what a program without PyTorch must know to run them."""

import re
import sys
from dataclasses import asdict
from functools import cache

from likeliest import extras, paths
from likeliest.errors import InputError
from likeliest.files import write_whole
from likeliest.objectives import recipe
from likeliest.objectives.corpus import COMMONEST, MAX_MEGABYTES, MIN_TOKENS
from likeliest.objectives.records import Record, digest, file_digest, read_record, write_record
from likeliest.objectives.settings import CHOICES, LIMITS, Settings
from likeliest.objectives.tokenizer import SPECIALS

FOLDER = paths.REFERENCE / "objectives" / "graphs"
_SIZES = ("BATCH", "SHARDS", "CONTEXT", "WIDTH", "LAYERS", "HEADS", "DRAWS")


@cache
def current() -> Record:
    """The manifest of graphs that are whole, and that compute what the PyTorch code now does."""
    stored = read_record(FOLDER / "manifest.json")
    whole = stored and all(file_digest(FOLDER / name) == hashed for name, hashed in stored["files"].items())
    if not (stored and whole and stored["source"] == _source()):
        stored = _export()
    return stored | {
        **{name.lower(): getattr(recipe, name) for name in _SIZES},
        "specials": SPECIALS,
        "defaults": asdict(Settings()),
        "limits": LIMITS,
        "choices": CHOICES,
        "recipes": recipe.RECIPES,
        "changes": recipe.CHANGES,
        "corpus": {"megabytes": MAX_MEGABYTES, "least": MIN_TOKENS, "commonest": COMMONEST},
    }


def network(model: str, positions: str) -> Record:
    """Its graphs by job, and the layout of its weights."""
    described: Record = current()["models"][model]["networks"][positions]
    return described


def parameters(settings: Settings, vocabulary_size: int) -> int:
    return int(network(settings.model, settings.positions)["fixedWeights"]) + vocabulary_size * recipe.WIDTH


def _source(module: str = "graphs.export") -> str:
    """A hash of the exporter and all that it imports from here. It only says when to look again."""
    path = (paths.PACKAGE / "objectives" / module.replace(".", "/")).with_suffix(".py")
    text = re.sub(r'(?s)""".*?"""|#[^\n]*', "", path.read_text(encoding="utf-8")) if path.is_file() else ""
    imports = re.findall(r"(?m)^from likeliest\.objectives\.?([\w.]*) import (\([^)]*|.*)", text)
    modules = [
        f"{at}.{name}".strip(".") for at, names in imports for name in ["", *re.findall(r"\w+", names)]
    ]
    return digest(re.findall(r".*\S", text), [_source(name) for name in modules if name])


def _export() -> Record:
    if paths.INSTALLED:
        raise InputError(f"the graphs in {FOLDER} are damaged. Install Likeliest again.")
    print("The networks' code has changed: exporting it takes a few minutes, with PyTorch.", file=sys.stderr)
    extras.require("export")
    from likeliest.objectives.graphs import export

    files = {}
    for name, graph in export.graphs():
        path = FOLDER / name
        # A graph that computes the same keeps its bytes, and so its runs stay current.
        if not (path.is_file() and export.computation(path.read_bytes()) == export.computation(graph)):
            write_whole(path, graph)
        files[name] = file_digest(path)
    for path in FOLDER.glob("*.onnx"):
        if path.name not in files:
            path.unlink()
    models = {name: export.describe(name) for name in recipe.OBJECTIVES}
    write_record(
        FOLDER / "manifest.json", exported := {"source": _source(), "files": files, "models": models}
    )
    return exported
