"""The plain way to train the four models: eager PyTorch, autograd and `torch.optim.AdamW`, one after another.

It is the baseline of `benchmarks/training.py`, and the oracle to which the tests hold the exported graphs.
Usage: python benchmarks/_eager.py STEPS
"""

import inspect
import math
import sys
from collections.abc import Iterator
from itertools import islice

import torch

from likeliest.decoding.rng import Lcg, seed_from
from likeliest.objectives import batches, recipe, step
from likeliest.objectives.model import Transformer, mean_loss
from likeliest.objectives.recipe import BATCH, CONTEXT, DRAWS, OBJECTIVES
from likeliest.objectives.settings import Settings
from likeliest.objectives.world import VOCABULARY, Ids, make_world


def uniforms(generator: Lcg, *shape: int) -> torch.Tensor:
    return torch.from_numpy(generator.uniforms(math.prod(shape))).view(shape)


def new_model(settings: Settings, vocabulary_size: int) -> Transformer:
    model = Transformer(vocabulary_size, encoder=OBJECTIVES[settings.model].decoder is not None)
    draws = uniforms(
        Lcg(seed_from(f"train:{settings.seed}:weights")), sum(p.numel() for p in model.parameters())
    )
    weights = step.initial(draws, torch.tensor(settings.initial_scale, dtype=torch.float64))
    torch.nn.utils.vector_to_parameters(weights, model.parameters())
    return model


def batch_stream(settings: Settings, stream: Ids, vocabulary_size: int) -> Iterator[batches.Batch]:
    places, masks = (Lcg(seed_from(f"train:{settings.seed}{part}")) for part in ("", ":masks"))
    make = getattr(batches, OBJECTIVES[settings.model].batch)
    numbers = settings.numbers() | {"vocabulary_size": vocabulary_size}
    wanted = inspect.signature(make).parameters.keys() & numbers.keys()
    given = {name: torch.tensor(numbers[name], dtype=torch.float64) for name in wanted}
    while True:
        window = batches.windows(torch.from_numpy(stream), uniforms(places, BATCH))
        yield make(window, uniforms(masks, BATCH, DRAWS, CONTEXT), **given)


def train(model: Transformer, settings: Settings, stream: Ids) -> Iterator[float]:
    """Yields the loss of each step."""

    def share(done: int) -> float:
        if done < recipe.WARM_UP:
            return (done + 1) / recipe.WARM_UP
        progress = (done + 1 - recipe.WARM_UP) / max(settings.steps - recipe.WARM_UP, 1)
        return recipe.FINAL_RATE + (1 - recipe.FINAL_RATE) * (1 + math.cos(math.pi * progress)) / 2

    optimiser = torch.optim.AdamW(
        model.parameters(), settings.learning_rate, recipe.BETAS, recipe.EPSILON, recipe.WEIGHT_DECAY
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, share)
    for batch in islice(batch_stream(settings, stream, model.embedding.num_embeddings), settings.steps):
        logits, *_ = model(batch.tokens, batch.prefix, batch.source)
        loss = mean_loss(logits, batch.labels, batch.scored)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), recipe.CLIP)
        optimiser.step()
        schedule.step()
        yield loss.item()


def last_loss(settings: Settings) -> float:
    *_, loss = train(new_model(settings, len(VOCABULARY)), settings, make_world("course").stream)
    return loss


if __name__ == "__main__":
    for name in OBJECTIVES:
        print(name, last_loss(Settings(name, steps=int(sys.argv[1]))))
