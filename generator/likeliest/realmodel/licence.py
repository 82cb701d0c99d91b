"""The terms that a model comes with, so that they can go wherever its weights go."""

import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from likeliest.realmodel.hub import Location

_TERMS = re.compile(r"(?i)(licen[cs]e|notice|copying|use_policy)[\w.-]*")


def terms(location: Location) -> tuple[str | None, str]:
    """The licence's name, if the model card gives one, and the text of all that there is to pass on."""
    files = _files(location)
    card = files.pop("README.md", "")
    named = re.search(r"(?m)^license:\s*['\"]?([\w.+-]+)", card)
    name = named[1] if named else None
    if name == "apache-2.0" and not files:  # many models only name it, and it asks for a copy
        files["LICENSE"] = _apache()
    origin = (
        f"https://huggingface.co/{location.name}, revision {location.revision}" if location.revision else ""
    )
    opening = (
        f"{location.credit}\n{origin}\nLicence: {name or 'not named'}\n\n"
        "Its weights were rearranged for ONNX Runtime, and their values were not changed."
    )
    parts = [f"--- {file} ---\n\n{text}" for file, text in (files | {"Model card": card}).items() if text]
    return name or ("see its file" if files else None), "\n\n".join([opening, *parts])


def _files(location: Location) -> dict[str, str]:
    if location.revision is None:
        paths = sorted(Path(location.name).iterdir())
    else:
        from huggingface_hub import hf_hub_download, list_repo_files

        names, paths = ["README.md", "LICENSE", "NOTICE"], []
        with suppress(Exception):  # offline, the usual names may still be in the cache
            names = [
                name
                for name in list_repo_files(location.name, revision=location.revision)
                if _is_wanted(name)
            ]
        for name in names:
            with suppress(OSError):
                paths.append(Path(hf_hub_download(location.name, name, revision=location.revision)))
    wanted = [path for path in paths if _is_wanted(path.name) and path.is_file()]
    return {path.name: path.read_text(encoding="utf-8", errors="replace") for path in wanted}


def _is_wanted(name: str) -> bool:
    return name == "README.md" or bool(_TERMS.fullmatch(name))


def _apache() -> str:
    """safetensors, which reads the weights, carries the licence word for word."""
    files = metadata.files("safetensors") or []
    return next(file for file in files if file.name == "LICENSE").read_text(encoding="utf-8")
