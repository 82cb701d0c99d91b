"""The training loop. Every random number comes from the LCG, so a browser can repeat a run."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likeliest.decoding.rng import Lcg, seed_from
from likeliest.errors import InputError
from likeliest.objectives.graphs import manifest, runtime
from likeliest.objectives.graphs.runtime import Tensors
from likeliest.objectives.recipe import BATCH, CONTEXT, DRAWS, STEPS_PER_CUT
from likeliest.objectives.settings import Settings

Weights = NDArray[np.float32]
OnStep = Callable[[int, float], None]  # a step's number and its loss


class Diverged(InputError):
    def __init__(self, step: int) -> None:
        super().__init__(f"training diverged at step {step}. Try a smaller learning rate.")


def initial_weights(settings: Settings, vocabulary_size: int) -> Weights:
    count = manifest.parameters(settings.model, vocabulary_size)
    uniforms = Lcg(seed_from(f"train:{settings.seed}:weights")).uniforms(count)
    return runtime.run(settings.model, "initial", {"uniforms": uniforms, **settings.numbers()})["weights"]


def batch_stream(
    settings: Settings, stream: NDArray[Any], vocabulary_size: int, seed: str
) -> Iterator[Tensors]:
    """Batches without end. Windows and masks draw apart, so one seed gives all four the same text."""
    places, masks = Lcg(seed_from(seed)), Lcg(seed_from(f"{seed}:masks"))
    given: dict[str, Any] = {
        "stream": np.asarray(stream, np.int32),
        "vocabulary_size": float(vocabulary_size),
    }
    given |= settings.numbers()
    while True:
        cut = runtime.run(
            settings.model, "windows", given | {"uniforms": places.uniforms(STEPS_PER_CUT * BATCH)}
        )
        for window in np.split(cut["windows"], STEPS_PER_CUT):
            uniforms = masks.uniforms(BATCH * DRAWS * CONTEXT).reshape(BATCH, DRAWS, CONTEXT)
            yield runtime.run(settings.model, "batch", given | {"window": window, "uniforms": uniforms})


class Run:
    """One model in training."""

    def __init__(self, settings: Settings, stream: NDArray[Any], vocabulary_size: int) -> None:
        self.settings = settings
        self.step = 0
        self.weights = initial_weights(settings, vocabulary_size)
        self.batch: Tensors = {}  # the latest
        self._batches = batch_stream(settings, stream, vocabulary_size, f"train:{settings.seed}")
        self._momentum = self._variance = np.zeros_like(self.weights)
        self._numbers = settings.numbers()

    def advance(self) -> float:
        """Take one step, and return the loss of its batch before the update."""
        self.step += 1
        self.batch = next(self._batches)
        state = {"weights": self.weights, "momentum": self._momentum, "variance": self._variance}
        given = {**state, **self.batch, **self._numbers, "step": float(self.step)}
        after = runtime.run(self.settings.model, "step", given)
        loss = float(after["loss"])
        if not math.isfinite(loss) or not np.isfinite(after["next_weights"]).all():
            raise Diverged(self.step)
        self.weights = after["next_weights"]
        self._momentum, self._variance = after["next_momentum"], after["next_variance"]
        return loss


def watching(on_step: OnStep | None, vocabulary_size: int) -> OnStep:
    """`on_step`, which also stops a run whose loss is twice both its first and that of a blind guess.

    AdamW's steps are bounded, so a run that goes wrong seldom reaches NaN. Its loss only climbs.
    """
    ceiling = math.inf

    def watch(step: int, loss: float) -> None:
        nonlocal ceiling
        if step == 1:
            ceiling = 2 * max(loss, math.log(vocabulary_size))
        if loss > ceiling:
            raise Diverged(step)
        if on_step:
            on_step(step, loss)

    return watch
