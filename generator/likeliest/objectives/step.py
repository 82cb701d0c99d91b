"""Training as pure functions of one flat vector of weights, which is what lets them be exported.

Clipping and AdamW then take a dozen operations in all, not a dozen for each matrix.
"""

import math

import torch
from torch import Tensor
from torch.func import functional_call, grad_and_value

from likeliest.objectives.model import Transformer, mean_loss
from likeliest.objectives.recipe import BETAS, CLIP, EPSILON, FINAL_RATE, WARM_UP, WEIGHT_DECAY, WIDTH


def initial(uniforms: Tensor, initial_scale: Tensor) -> Tensor:
    """Uniform weights whose standard deviation is `initial_scale`. No platform rounds this differently."""
    return ((uniforms - 0.5) * (initial_scale * torch.tensor(math.sqrt(12), dtype=torch.float64))).float()


def schedule(step: Tensor, steps: Tensor) -> Tensor:
    """The share of the peak learning rate at step 1, 2, ...: a ramp up, then half a cosine down."""
    progress = ((step - WARM_UP) / (steps - WARM_UP).clamp(min=1)).clamp(0, 1)
    cosine = (1 + torch.cos(math.pi * progress)) / 2
    return (step / WARM_UP).clamp(max=1) * (FINAL_RATE + (1 - FINAL_RATE) * cosine)


def matrices(model: Transformer, weights: Tensor) -> dict[str, Tensor]:
    """The flat vector cut into the model's matrices. What is left at the end is the embedding."""
    *fixed, (embedding, _) = model.named_parameters()
    sizes = [matrix.numel() for _, matrix in fixed]
    *pieces, rest = torch.split(weights, [*sizes, weights.shape[0] - sum(sizes)])
    named = {name: piece.view(matrix.shape) for (name, matrix), piece in zip(fixed, pieces, strict=True)}
    return named | {embedding: rest.view(-1, WIDTH)}


def infer(model: Transformer, weights: Tensor, **inputs: Tensor) -> dict[str, Tensor]:
    logits, read, encoded = functional_call(model, matrices(model, weights), kwargs=inputs)
    shown = {"logits": logits, "features": read.features, "attention": torch.stack(read.attention)}
    if encoded:
        shown["cross_attention"] = torch.stack(read.cross_attention)
        shown |= {"source_features": encoded.features, "source_attention": torch.stack(encoded.attention)}
    return shown


def loss(
    model: Transformer, weights: Tensor, labels: Tensor, scored: Tensor, **inputs: Tensor
) -> dict[str, Tensor]:
    logits, *_ = functional_call(model, matrices(model, weights), kwargs=inputs)
    return {"loss": mean_loss(logits, labels, scored), "logits": logits}


def train_step(
    model: Transformer,
    weights: Tensor,
    momentum: Tensor,
    variance: Tensor,
    step: Tensor,
    steps: Tensor,
    learning_rate: Tensor,
    labels: Tensor,
    scored: Tensor,
    **inputs: Tensor,
) -> dict[str, Tensor]:
    """One batch: its loss, the clipped gradient, and AdamW's update."""
    labels, scored = labels.flatten()[inputs["wanted"]], scored.flatten()[inputs["wanted"]]
    gradient, value = grad_and_value(lambda w: loss(model, w, labels, scored, **inputs)["loss"])(weights)
    gradient = gradient * (CLIP / ((gradient * gradient).sum().sqrt() + 1e-6)).clamp(max=1)

    step, (beta1, beta2) = step.float(), BETAS
    rate = learning_rate.float() * schedule(step, steps.float())
    momentum = beta1 * momentum + (1 - beta1) * gradient
    variance = beta2 * variance + (1 - beta2) * gradient * gradient
    # Both averages start at zero, so they fall short by a factor of 1 - beta**step.
    # (EPSILON is scaled along, for the exporter takes a bare "+ 1e-8" for "+ 0" and drops it.)
    short1, short2 = 1 - beta1**step, (1 - beta2**step).sqrt()
    direction = momentum / (variance.sqrt() + EPSILON * short2)
    weights = weights * (1 - rate * WEIGHT_DECAY) - direction * (rate * short2 / short1)
    return {"next_weights": weights, "next_momentum": momentum, "next_variance": variance, "loss": value}
