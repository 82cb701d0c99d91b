"""The plain way to train the four models: eager PyTorch, autograd and `torch.optim`, one after another.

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
from likeliest.objectives.model import Transformer, total_loss
from likeliest.objectives.recipe import BATCH, CONTEXT, DRAWS, OBJECTIVES
from likeliest.objectives.settings import Settings
from likeliest.objectives.world import VOCABULARY, Ids, make_world


def uniforms(generator: Lcg, *shape: int) -> torch.Tensor:
    return torch.from_numpy(generator.uniforms(math.prod(shape))).view(shape)


def new_model(settings: Settings, vocabulary_size: int) -> Transformer:
    encoder = OBJECTIVES[settings.model].decoder is not None
    model = Transformer(vocabulary_size, encoder, relative=settings.positions == "relative")
    draws = uniforms(
        Lcg(seed_from(f"train:{settings.seed}:weights")), sum(p.numel() for p in model.parameters())
    )
    scales = (settings.initial_scale, settings.embedding_scale, settings.fan_in)
    weights = step.initial(model, draws, *torch.tensor(scales, dtype=torch.float64))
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


def optimisers_of(model: Transformer, settings: Settings) -> list[torch.optim.Optimizer]:
    named, rate, decay = dict(model.named_parameters()), settings.learning_rate, recipe.WEIGHT_DECAY
    blocks = [named.pop(name) for name in list(named) if "blocks" in name and settings.optimizer == "muon"]
    adamw = torch.optim.AdamW(named.values(), rate, recipe.BETAS, recipe.EPSILON, decay)
    if not blocks:
        return [adamw]
    return [adamw, torch.optim.Muon(blocks, rate, decay, recipe.BETAS[0], adjust_lr_fn="match_rms_adamw")]


def train(model: Transformer, settings: Settings, stream: Ids) -> Iterator[float]:
    """Yields the loss of each step."""

    def share(done: int) -> float:
        if done < recipe.WARM_UP:
            return (done + 1) / recipe.WARM_UP
        progress = (done + 1 - recipe.WARM_UP) / max(settings.steps - recipe.WARM_UP, 1)
        return recipe.FINAL_RATE + (1 - recipe.FINAL_RATE) * (1 + math.cos(math.pi * progress)) / 2

    optimisers = optimisers_of(model, settings)
    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, share) for optimiser in optimisers]
    for batch in islice(batch_stream(settings, stream, model.embedding.num_embeddings), settings.steps):
        logits = model(batch.tokens, batch.prefix, batch.source)
        loss = total_loss(logits, batch.labels, batch.scored) / batch.scored.sum().clamp(min=1)
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), recipe.CLIP)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        yield loss.item()


def last_loss(settings: Settings) -> float:
    *_, loss = train(new_model(settings, len(VOCABULARY)), settings, make_world("course").stream)
    return loss


if __name__ == "__main__":
    for name in OBJECTIVES:
        print(name, last_loss(Settings(name, steps=int(sys.argv[1]))))
