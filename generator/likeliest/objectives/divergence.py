"""AdamW's steps are bounded, so a run that goes wrong seldom reaches NaN. Its loss only climbs."""

import math

from likeliest.objectives.curve import OnStep
from likeliest.objectives.training import Diverged


def watching(on_step: OnStep | None, vocabulary_size: int) -> OnStep:
    """`on_step`, which also stops a run whose loss is twice both its first and that of a blind guess."""
    ceiling = math.inf

    def watch(step: int, loss: float) -> None:
        nonlocal ceiling
        if step == 1:
            ceiling = 2 * max(loss, math.log(vocabulary_size))
        if loss > ceiling:
            raise Diverged(f"training diverged at step {step}. Try a smaller learning rate.")
        if on_step:
            on_step(step, loss)

    return watch
