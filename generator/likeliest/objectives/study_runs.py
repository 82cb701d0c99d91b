"""Trains and evaluates the study's runs. Each is cached as it ends, its weights apart from its scores."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from likeliest.files import write_whole
from likeliest.objectives import curve, evaluation, weights
from likeliest.objectives.plan import Planned
from likeliest.objectives.race import Job, race
from likeliest.objectives.sealed import Record, file_digest, read_sealed, write_sealed
from likeliest.objectives.settings import Settings
from likeliest.objectives.study import evaluation_key, training_key
from likeliest.objectives.world import VOCABULARY, make_world


def do(plan: Sequence[Planned], cache: Path) -> list[tuple[Record, bytes]]:
    """Each run's results and its weights file."""
    jobs = [Job(_label(planned), planned.settings, partial(_run, planned, cache)) for planned in plan]
    return race(jobs, in_order=True)


def _run(planned: Planned, cache: Path, on_step: curve.OnStep) -> tuple[Record, bytes]:
    settings, world = planned.settings, make_world(planned.world)
    weights_file, record_file = (
        cache / f"{training_key(planned)}.{kind}" for kind in ("safetensors", "json")
    )

    record = read_sealed(record_file)
    if not record or record["weights"] != file_digest(weights_file):
        trained, final = curve.train(settings, world, on_step)
        write_whole(weights_file, weights.dumps(weights.Saved(settings, VOCABULARY, world.name, final)))
        record = {"weights": file_digest(weights_file), "curve": _rounded(trained)["curve"]}
        write_sealed(record_file, record)

    if record.get("key") != evaluation_key(planned):
        final = weights.load(weights_file).weights
        measured = evaluation.demos(settings, final, world)
        if planned.group == "headline":
            measured |= evaluation.controls(settings, final, world)
        record = {
            "key": evaluation_key(planned),
            "group": planned.group,
            "world": world.name,
            "settings": asdict(settings),
            "weights": record["weights"],
            "curve": record["curve"],
            **_rounded(measured),
        }
        write_sealed(record_file, record)
    return record, weights_file.read_bytes()


def _rounded(measured: Record) -> Record:
    """Five significant digits are more than any figure shows."""
    rounded: Record = json.loads(json.dumps(measured), parse_float=lambda text: float(f"{float(text):.5g}"))
    return rounded


def _label(planned: Planned) -> str:
    usual = Settings().numbers()
    changes = [
        f"{name} {value:g}" for name, value in planned.settings.numbers().items() if value != usual[name]
    ]
    return ", ".join(
        [planned.settings.model, f"{planned.world} world", f"seed {planned.settings.seed}", *changes]
    )
