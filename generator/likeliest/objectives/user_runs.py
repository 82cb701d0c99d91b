"""Trains the models that a user asks for, and saves them where the user says."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from likeliest.errors import InputError
from likeliest.files import write_whole
from likeliest.objectives import weights
from likeliest.objectives.parallel import Job, train_all
from likeliest.objectives.recipe import OBJECTIVES
from likeliest.objectives.records import Record, file_digest, read_record, write_record
from likeliest.objectives.settings import Settings
from likeliest.objectives.training import Weights

Trained = tuple[Record, Weights]


def together(train: Callable[..., Trained], runs: Sequence[Settings], data: object) -> list[Trained]:
    """Call `train(settings, data, on_step)` for each of `runs`, as many at once as there are cores."""
    jobs = [
        Job(OBJECTIVES[settings.model].title, settings, partial(train, settings, data)) for settings in runs
    ]
    return [
        ({"settings": asdict(settings), **result}, final)
        for settings, (result, final) in zip(runs, train_all(jobs), strict=True)
    ]


def claim(folder: Path, model: str) -> tuple[Path, Path]:
    """Where a model's weights and results go. Only an unedited pair that `save` wrote may be replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()  # a read-only folder fails now, not after the training
    pair = folder / f"{model}.safetensors", folder / f"{model}.json"
    earlier = read_record(pair[1])
    for path, ours in zip(
        pair, (earlier and earlier.get("weights") == file_digest(pair[0]), earlier), strict=True
    ):
        if path.exists() and not ours:
            raise InputError(
                f"{path} is in the way: Likeliest did not write it, or it has been edited since. "
                "Move it, or choose another folder."
            )
    return pair


def save(folder: Path, saved: weights.Saved, result: Record) -> None:
    weights_file, result_file = claim(folder, saved.settings.model)
    write_whole(weights_file, weights.dumps(saved))
    write_record(
        result_file, {"data": saved.data, "text": saved.text, "weights": file_digest(weights_file), **result}
    )
