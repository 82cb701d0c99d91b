"""Optional dependencies: a checkout's own .venv fetches them when needed; elsewhere the user is told how."""

import importlib
import importlib.util
import subprocess
import sys
from pathlib import Path

from likeliest.errors import InputError
from likeliest.paths import ROOT

_TRAIN = ("joblib", "onnxruntime", "safetensors", "sklearn")
MODULES = {
    "train": _TRAIN,
    "export": (*_TRAIN, "onnx", "onnxscript", "torch"),
    "tree": ("torch", "transformers"),
}


def install(extra: str) -> None:
    """Install an extra of this checkout at the pinned versions."""
    print(f"Installing the '{extra}' extra into .venv ...", file=sys.stderr)
    pip = [sys.executable, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", f".[{extra}]"]
    if subprocess.run(pip, cwd=ROOT, stdout=sys.stderr).returncode:
        raise InputError(f"pip could not install the '{extra}' extra; its own message is above.")
    importlib.invalidate_caches()


def require(extra: str) -> None:
    missing = [module for module in MODULES[extra] if importlib.util.find_spec(module) is None]
    if not missing:
        return
    if Path(sys.prefix) != ROOT / ".venv":
        raise InputError(
            f"this needs the '{extra}' extra ({missing[0]} is missing). "
            f'In a clone of Likeliest, run: pip install ".[{extra}]"'
        )
    install(extra)
