"""Keeps the study's results current. When they are, this needs only numpy and changes no file."""

import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from likeliest import extras, paths
from likeliest.decoding.rng import Lcg, seed_from
from likeliest.files import write_folder, write_whole
from likeliest.objectives import graphs, world
from likeliest.objectives.fingerprint import digest, of_code
from likeliest.objectives.plan import PLAN, Planned
from likeliest.objectives.recipe import OBJECTIVES
from likeliest.objectives.sealed import Record, file_digest, read_sealed, write_sealed
from likeliest.objectives.settings import Settings

FOLDER = paths.REFERENCE / "objectives"
CACHE = paths.CACHE / "study"
VERSION = 1
TRAINING_CODE = ("runtime", "training", "network", "prompts", "curve")
EVALUATION_CODE = ("world", "asking", "abilities", "probes", "bridge", "evaluation")


def training_key(planned: Planned) -> str:
    """Changes when the code that trains, its settings or its data do."""
    manifest, data = graphs.manifest(), world.make_world(planned.world)
    model = manifest["models"][planned.settings.model]
    return digest(
        of_code(*TRAINING_CODE),
        [manifest["files"][name] for name in model["graphs"].values()],
        model["protocol"],
        asdict(planned.settings),
        [world.VOCABULARY.tokens, world.RATING],
        *(data.train, data.held_out, data.seen),
        Lcg(seed_from("train:0")).uniforms(4),
    )


def evaluation_key(planned: Planned) -> str:
    return digest(training_key(planned), of_code(*EVALUATION_CODE), planned.group)


def refresh(
    retrain: bool = False, plan: Sequence[Planned] = PLAN, folder: Path = FOLDER, cache: Path = CACHE
) -> None:
    """Redo the runs that are missing, stale or damaged in `folder`; with `retrain`, all of them."""
    stored = [] if retrain else (read_sealed(folder / "study.json") or {"runs": []})["runs"]
    _complete(plan, {run["key"]: run for run in stored}, folder, cache, retrain)


def rerun(
    retrain: bool = False, plan: Sequence[Planned] = PLAN, folder: Path = FOLDER, cache: Path = CACHE
) -> None:
    """Do every run on this machine. Those in `cache` are done already, unless `retrain`."""
    _complete(plan, {}, folder, cache, retrain)


def rerun_in(folder: Path, retrain: bool = False, plan: Sequence[Planned] = PLAN) -> None:
    """The same in a folder of the user's, which also holds the cache, and whose other files are safe."""
    cache = folder / ".likeliest-runs"
    rerun(retrain, plan, cache / "results", cache)
    names = [*filter(None, (planned.weights_file for planned in plan)), "worlds.json", "study.json"]
    write_folder(folder, {name: (cache / "results" / name).read_bytes() for name in names})


def results(folder: Path = FOLDER) -> list[Record]:
    runs: list[Record] = json.loads((folder / "study.json").read_bytes())["runs"]
    return runs


def _complete(
    plan: Sequence[Planned], stored: dict[str, Record], folder: Path, cache: Path, retrain: bool
) -> None:
    def current(planned: Planned) -> Record | None:
        run = stored.get(evaluation_key(planned))
        if run and planned.weights_file and file_digest(folder / planned.weights_file) != run["weights"]:
            return None
        return run

    runs = {planned: current(planned) for planned in plan}
    if missing := [planned for planned, run in runs.items() if run is None]:
        extras.require("train")
        from likeliest.objectives import study_runs

        print(
            f"Runs of the study to do: {len(missing)} of {len(plan)}. Each is kept as it ends.",
            file=sys.stderr,
        )
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):  # a second build waits, then finds the first one's runs
            if retrain:
                shutil.rmtree(cache / "runs", ignore_errors=True)
            for planned, (run, weights) in zip(missing, study_runs.do(missing, cache / "runs"), strict=True):
                runs[planned] = run
                if planned.weights_file:
                    write_whole(folder / planned.weights_file, weights)
    write_whole(folder / "worlds.json", json.dumps(_worlds(), separators=(",", ":")).encode() + b"\n")
    _refresh_example(folder / "example.json")
    write_sealed(folder / "study.json", {"runs": list(runs.values())})


def _refresh_example(path: Path) -> None:
    key = digest(of_code("example"), [training_key(Planned("", "course", Settings(m))) for m in OBJECTIVES])
    if (read_sealed(path) or {}).get("key") != key:
        extras.require("train")
        from likeliest.objectives import example

        write_sealed(path, {"key": key, "draws": {model: example.draws(model) for model in OBJECTIVES}})


def _worlds() -> Record:
    """The review worlds as ids, for the browser."""
    adjectives = [world.WORDS[slot] for slot in ("food_adjective", "staff_adjective")]
    return {
        "version": VERSION,
        "vocabulary": world.VOCABULARY.tokens,
        "template": world.TEMPLATE,
        "slots": [words.tolist() for words in world.SLOTS],
        "positive": world.VOCABULARY.encode(
            word for words in adjectives for word in words[: len(words) // 2]
        ),
        "worlds": {
            data.name: {
                "train": data.train.tolist(),
                "heldOut": data.held_out.tolist(),
                "seen": data.seen.tolist(),
            }
            for data in map(world.make_world, world.WORLDS)
        },
    }
