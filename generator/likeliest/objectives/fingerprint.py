"""Hashes that say whether a stored result is stale. They are the same on every machine and Python version."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


def digest(*parts: Any) -> str:
    """Of bytes, arrays, and whatever JSON can hold."""
    whole = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = part.astype("<f8").tobytes()
        whole.update(hashlib.sha256(part if isinstance(part, bytes) else json.dumps(part).encode()).digest())
    return whole.hexdigest()[:20]


@cache
def of_code(*modules: str) -> str:
    """Of these modules of `objectives`. Comments, docstrings and layout do not count."""
    sources = [Path(__file__).with_name(f"{module}.py").read_bytes() for module in modules]
    return digest([_meaning(ast.parse(source)) for source in sources])


def _meaning(node: Any) -> Any:
    """Like `ast.dump`, but without empty fields, of which each Python version has different ones."""
    if isinstance(node, list):
        return [_meaning(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = [(name, value) for name, value in ast.iter_fields(node) if value not in (None, [])]
    return [type(node).__name__, {name: _meaning(value) for name, value in fields}]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
