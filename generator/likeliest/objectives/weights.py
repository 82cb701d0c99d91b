"""Weights as a safetensors file that also holds their vocabulary and settings."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from likeliest.errors import InputError
from likeliest.objectives.graphs import manifest
from likeliest.objectives.settings import Settings
from likeliest.objectives.tokenizer import FIRST_WORD, SPECIALS, Vocabulary
from likeliest.objectives.training import Weights

VERSION = 1


@dataclass(frozen=True)
class Saved:
    settings: Settings
    vocabulary: Vocabulary
    data: str  # "course", "control" or "corpus"
    weights: Weights


def shapes(model: str, vocabulary_size: int) -> dict[str, tuple[int, ...]]:
    """The matrices that make up the flat vector, in order."""
    layout = manifest.current()["models"][model]["layout"]
    return {name: (vocabulary_size if rows < 0 else rows, columns) for name, (rows, columns) in layout}


def matrices(model: str, weights: Weights, vocabulary_size: int) -> dict[str, Weights]:
    layout = shapes(model, vocabulary_size)
    pieces = np.split(weights, np.cumsum([math.prod(shape) for shape in layout.values()])[:-1])
    return {name: piece.reshape(shape) for (name, shape), piece in zip(layout.items(), pieces, strict=True)}


def dumps(saved: Saved) -> bytes:
    about = {
        "version": VERSION,
        "settings": asdict(saved.settings),
        "vocabulary": saved.vocabulary.tokens,
        "data": saved.data,
    }
    tensors = matrices(saved.settings.model, saved.weights, len(saved.vocabulary))
    return safetensors.numpy.save(tensors, {"likeliest": json.dumps(about)})


def load(path: Path) -> Saved:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            return _read(file)
    except safetensors.SafetensorError as error:
        raise InputError(f"{path} is cut off, or is not a safetensors file ({error}).") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: its settings or vocabulary are damaged.") from None


def _read(file: Any) -> Saved:
    if "likeliest" not in (file.metadata() or {}):
        raise InputError("these weights were not saved by Likeliest.")
    about = json.loads(file.metadata()["likeliest"])
    if about["version"] != VERSION:
        raise InputError(f"its format has version {about['version']!r}, and this Likeliest reads {VERSION}.")
    settings, tokens = Settings(**about["settings"]), about["vocabulary"]
    texts = all(isinstance(text, str) for text in (about["data"], *tokens))
    if not texts or tuple(tokens[:FIRST_WORD]) != SPECIALS or len(tokens) == FIRST_WORD:
        raise InputError("its vocabulary is damaged.")

    layout = shapes(settings.model, len(tokens))
    found = {name: file.get_slice(name) for name in file.keys()}  # noqa: SIM118 (the file is no dict)
    kinds = {name: (tuple(tensor.get_shape()), tensor.get_dtype()) for name, tensor in found.items()}
    if kinds != {name: (shape, "F32") for name, shape in layout.items()}:
        raise InputError(f"its tensors do not fit a {settings.model} model with {len(tokens)} tokens.")
    weights = np.concatenate([file.get_tensor(name).ravel() for name in layout])
    if not np.isfinite(weights).all():
        raise InputError("some of its weights are not finite numbers.")
    return Saved(settings, Vocabulary(tokens[FIRST_WORD:]), about["data"], weights)
