"""What is redone, and what is not, on a study of two tiny runs."""

import ast
import json
import shutil
from dataclasses import replace

import pytest

from likeliest import paths
from likeliest.errors import InputError
from likeliest.objectives import curve, evaluation, fingerprint, graphs, study, world
from likeliest.objectives.plan import Planned
from likeliest.objectives.settings import Settings

PLAN = [Planned("headline", "course", Settings("bert", seed, steps=2)) for seed in ("0", "1")]


@pytest.fixture
def done(monkeypatch):
    """A list of the work done. Training is real; evaluation, which is slow, only measures the weights."""
    log, train = [], curve.train

    def logged(settings, *rest):
        log.append(f"train {settings.seed}")
        return train(settings, *rest)

    def demos(settings, weights, _):
        log.append(f"evaluate {settings.seed}")
        return {"sum": float(weights.sum())}

    monkeypatch.setattr(curve, "train", logged)
    monkeypatch.setattr(evaluation, "demos", demos)
    monkeypatch.setattr(evaluation, "controls", lambda *_: {})
    return log


@pytest.fixture
def refresh(tmp_path, done):
    def call(plan=PLAN, retrain=False):
        done.clear()
        study.refresh(retrain, plan, tmp_path / "results", tmp_path / "cache")
        return sorted(done)

    assert call() == ["evaluate 0", "evaluate 1", "train 0", "train 1"]
    return call


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_a_changed_run_is_redone_even_without_the_cache(refresh, tmp_path):
    shutil.rmtree(tmp_path / "cache")
    assert refresh() == []
    changed = replace(PLAN[1], settings=replace(PLAN[1].settings, mask_rate=0.2))
    assert refresh([PLAN[0], changed]) == ["evaluate 1", "train 1"]


def test_retraining_is_forced_and_gives_the_same_files(refresh, tmp_path):
    before = contents(tmp_path / "results")
    assert len(refresh(retrain=True)) == 4
    assert contents(tmp_path / "results") == before


@pytest.mark.parametrize(("module", "work"), [("probes", 2), ("training", 4), ("tables", 0)])
def test_a_change_of_code_costs_what_depends_on_it(refresh, monkeypatch, module, work):
    monkeypatch.setattr(
        study, "of_code", lambda *names: fingerprint.of_code(*names) + "!" * (module in names)
    )
    assert refresh() == ["evaluate 0", "evaluate 1", "train 0", "train 1"][:work]


def test_a_change_of_data_or_of_a_graph_makes_a_run_stale(monkeypatch):
    key, course = study.training_key(PLAN[0]), world.make_world("course")
    with monkeypatch.context() as patch:
        patch.setattr(world, "make_world", lambda _: replace(course, train=course.train[:-1]))
        assert study.training_key(PLAN[0]) != key
    monkeypatch.setitem(graphs.manifest()["files"], "t5-batch.onnx", "other")
    assert study.training_key(PLAN[0]) == key
    monkeypatch.setitem(graphs.manifest()["files"], "bert-batch.onnx", "other")
    assert study.training_key(PLAN[0]) != key


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b.replace(b"0", b"1", 9)], ids=["cut", "edit"]
)
def test_damaged_files_are_redone(refresh, tmp_path, damage):
    whole = contents(tmp_path / "results")
    for path in whole:
        path.write_bytes(damage(path.read_bytes()))
    assert refresh() == []  # the cache still had them
    assert contents(tmp_path / "results") == whole

    (tmp_path / "results" / "study.json").unlink()
    for planned, ending in zip(PLAN, ("json", "safetensors"), strict=True):
        path = tmp_path / "cache" / "runs" / f"{study.training_key(planned)}.{ending}"
        path.write_bytes(damage(path.read_bytes()))
    assert len(refresh()) == 4
    assert contents(tmp_path / "results") == whole


def test_an_interrupted_study_leaves_the_old_results_and_resumes(refresh, tmp_path, monkeypatch):
    whole, train = contents(tmp_path / "results"), curve.train
    longer = [replace(planned, settings=replace(planned.settings, steps=3)) for planned in PLAN]

    def interrupted(settings, *rest):
        if settings.seed == "1":
            raise KeyboardInterrupt
        return train(settings, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("joblib.cpu_count", lambda: 1)
        patch.setattr(curve, "train", interrupted)
        refresh(longer)
    assert contents(tmp_path / "results") == whole
    assert refresh(longer) == ["evaluate 1", "train 1"]


def test_a_study_in_the_users_folder_spares_their_files(tmp_path, done):
    (tmp_path / "study.json").write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        study.rerun_in(tmp_path, plan=PLAN)
    assert (tmp_path / "study.json").read_text() == "mine"
    (tmp_path / "study.json").unlink()
    study.rerun_in(tmp_path, plan=PLAN)
    assert len(study.results(tmp_path)) == 2 and len(done) == 4  # the refusal cost no run


@pytest.mark.parametrize("fault", ["graph", "manifest", "source"])
def test_a_damaged_or_stale_graph_is_noticed(tmp_path, monkeypatch, fault):
    folder = shutil.copytree(graphs.FOLDER, tmp_path / "graphs")
    monkeypatch.setattr(graphs, "FOLDER", folder)
    monkeypatch.setattr(paths, "INSTALLED", True)  # which cannot export, and must say so
    assert graphs.manifest.__wrapped__() == json.loads((folder / "manifest.json").read_bytes())
    if fault == "source":
        monkeypatch.setattr(graphs, "of_code", lambda *_: "changed")
    else:
        path = folder / {"graph": "gpt-batch.onnx", "manifest": "manifest.json"}[fault]
        path.write_bytes(path.read_bytes().replace(b"mask_rate", b"mask_date").replace(b"shift", b"shirt"))
    with pytest.raises(InputError, match="Install Likeliest again"):
        graphs.manifest.__wrapped__()


def test_a_fingerprint_follows_meaning_not_wording_or_python_version():
    def of(source):
        return fingerprint.digest(fingerprint._meaning(ast.parse(source)))

    plain = of('def f(x):\n    return f"{x:g} é", 0')
    assert plain == of("def f(\n  x,\n):\n    'Doc.'\n    return (f'{x:g} é', 0)  # why")
    assert plain != of('def f(x):\n    return f"{x:g} é", False')
    assert plain == "6179258fae387ea3fffe"  # on every Python
