"""The exported graphs are held to plain PyTorch: autograd, `clip_grad_norm_` and `torch.optim.AdamW`."""

import math
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks import _eager as eager
from likeliest.objectives import curve, recipe
from likeliest.objectives.graphs import manifest, runtime
from likeliest.objectives.model import mean_loss
from likeliest.objectives.recipe import OBJECTIVES
from likeliest.objectives.settings import Settings
from likeliest.objectives.training import Run, batch_stream, initial_weights
from likeliest.objectives.world import VOCABULARY, make_world

STREAM, SIZE = make_world("course").stream, len(VOCABULARY)
each_model = pytest.mark.parametrize("model", OBJECTIVES)
torch.set_num_threads(1)


def flat(model):
    return torch.nn.utils.parameters_to_vector(model.parameters()).detach().numpy()


def follow(settings, oracle_settings, steps, size=SIZE):
    run, oracle = Run(settings, STREAM, size), eager.new_model(oracle_settings, size)
    losses = eager.train(oracle, oracle_settings, STREAM)
    for step in range(1, steps + 1):
        before = run.weights
        assert run.advance() == pytest.approx(next(losses), abs=2e-5), f"the loss of step {step}"
        # Measured against the update itself, which in the warm-up is far smaller than the weights.
        error = np.linalg.norm(run.weights - flat(oracle)) / np.linalg.norm(run.weights - before)
        assert error < 0.01, f"the weights after step {step}"


@each_model
def test_initial_weights_and_batches_are_exactly_equal(model):
    settings = Settings(model, "7", initial_scale=0.03, mask_rate=0.3, scored_share=0.7)
    weights = initial_weights(settings, SIZE)
    assert (weights == flat(eager.new_model(settings, SIZE))).all()
    assert weights.std() == pytest.approx(0.03, rel=0.01)
    streams = batch_stream(settings, STREAM, SIZE, "train:7"), eager.batch_stream(settings, STREAM, SIZE)
    for _, ours, theirs in zip(range(recipe.STEPS_PER_CUT + 5), *streams, strict=False):
        for name, tensor in theirs._asdict().items():
            assert tensor is None or np.array_equal(ours[name], tensor.numpy()), name


@each_model
def test_training_matches_step_by_step(model):
    follow(Settings(model), Settings(model), steps=20)


def test_so_does_another_vocabulary_size():
    follow(Settings("t5"), Settings("t5"), steps=2, size=300)


def test_the_comparison_notices_a_small_difference():
    with pytest.raises(AssertionError, match="the weights after step 1"):
        follow(Settings(), Settings(learning_rate=Settings.learning_rate * 1.02), steps=1)


@pytest.mark.parametrize(("step", "share"), [(50, 0.5), (100, 1), (1300, 0.55), (2500, 0.1)])
def test_late_steps_follow_the_schedule_and_decay_the_weights(step, share):
    """Rounding makes any two runs drift apart, so late steps are compared from a shared state."""
    settings = Settings(initial_scale=0.1)
    run = Run(settings, STREAM, SIZE)
    run.advance()
    rng = np.random.default_rng(0)
    momentum = rng.normal(0, 1e-3, len(run.weights)).astype(np.float32)
    variance = rng.uniform(1e-6, 1e-5, len(run.weights)).astype(np.float32)
    state = {"weights": run.weights, "momentum": momentum, "variance": variance, "step": float(step)}
    after = runtime.run("gpt", "step", {**run.batch, **settings.numbers(), **state})

    model = eager.new_model(settings, SIZE)
    torch.nn.utils.vector_to_parameters(torch.tensor(run.weights), model.parameters())
    batch = {name: torch.tensor(array) for name, array in run.batch.items()}
    mean_loss(model(batch["tokens"], batch["prefix"])[0], batch["labels"], batch["scored"]).backward()
    assert torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0) > 1  # so clipping is tested too
    weights = torch.nn.Parameter(torch.tensor(run.weights))
    weights.grad = torch.cat([matrix.grad.ravel() for matrix in model.parameters()])
    optimiser = torch.optim.AdamW([weights], lr=3e-3 * share, betas=(0.9, 0.95), weight_decay=0.1)
    optimiser.state[weights] = {
        "step": torch.tensor(step - 1.0),
        "exp_avg": torch.tensor(momentum),
        "exp_avg_sq": torch.tensor(variance),
    }
    optimiser.step()
    np.testing.assert_allclose(after["next_weights"], weights.detach().numpy(), atol=1e-7, rtol=0)


@each_model
def test_inference_loss_and_flops_match(model):
    settings = Settings(model, initial_scale=0.1)
    batch, oracle = next(eager.batch_stream(settings, STREAM, SIZE)), eager.new_model(settings, SIZE)
    with FlopCounterMode(display=False) as counter:
        logits, read, _ = oracle(batch.tokens, batch.prefix, batch.source)
        loss = mean_loss(logits, batch.labels, batch.scored)
        loss.backward()
    assert curve.flops(model, batch.tokens.shape[1], SIZE) == counter.get_total_flops()

    given = {"weights": flat(oracle), **batch._asdict()}
    inferred = runtime.run(model, "infer", given)
    np.testing.assert_allclose(inferred["logits"], logits.detach(), atol=2e-5)
    np.testing.assert_allclose(inferred["attention"], torch.stack(read.attention).detach(), atol=1e-5)
    assert runtime.run(model, "loss", given)["loss"] == pytest.approx(loss.item(), abs=1e-5)


@each_model
def test_two_runs_give_identical_weights_and_another_seed_does_not(model):
    def final(settings):
        run = Run(settings, STREAM, SIZE)
        assert math.isfinite(sum(run.advance() for _ in range(10)))
        return run.weights.tobytes()

    assert final(Settings(model)) == final(Settings(model)) != final(replace(Settings(model), seed="1"))


def test_a_batch_with_nothing_scored_is_harmless():
    run = Run(Settings(), STREAM, SIZE)
    run.advance()
    nothing = {"scored": run.batch["scored"] * 0, "wanted": run.batch["wanted"][:0]}
    state = dict.fromkeys(["momentum", "variance"], run.weights * 0) | {"weights": run.weights, "step": 1.0}
    after = runtime.run("gpt", "step", run.batch | nothing | state | Settings().numbers())
    assert after["loss"] == 0
    np.testing.assert_allclose(after["next_weights"], run.weights, rtol=1e-4)


def test_the_exporter_makes_a_graph_like_the_committed_one_with_no_local_path():
    from likeliest.objectives.graphs import export

    for name in OBJECTIVES:
        assert export.describe(name) == manifest.current()["models"][name]
    name, graph = next(export.graphs())
    assert onnx.load_from_string(graph).graph == onnx.load(manifest.FOLDER / name).graph
    assert not [path.name for path in manifest.FOLDER.iterdir() if b".py" in path.read_bytes()]
