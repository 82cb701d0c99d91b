"""The network of all four models, built upward: attention, a block, a stack of blocks, a transformer.

GPT and prefix LM are decoder-only and BERT is encoder-only, yet all three are one `Stack`: only the mask
differs. T5 is an encoder-decoder, which is two stacks, the second reading the first.

Shapes: B windows, T tokens, S tokens attended to, H heads, D = WIDTH, V vocabulary size.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from likeliest.objectives.recipe import BIAS_GAIN, CONTEXT, HEADS, LAYERS, TARGET_CONTEXT, WIDTH
from likeliest.objectives.tokenizer import PAD

HEAD_WIDTH = WIDTH // HEADS


def prefix_mask(prefix: Tensor, length: int) -> Tensor:
    """Whether position i may see position j. GPT's prefix is empty, and BERT's is the whole text."""
    i, j = torch.arange(length)[:, None], torch.arange(length)
    return (j <= i) | (j < prefix[:, None, None, None])  # B, 1, T, T


def padding_mask(source: Tensor) -> Tensor:
    """Every position may see every token of the source."""
    return (source != PAD)[:, None, None, :]  # B, 1, 1, S


def norm(x: Tensor) -> Tensor:
    """Scale each token's vector to a root mean square of 1."""
    return functional.rms_norm(x, [WIDTH], eps=1e-6)


def linear(inputs: int, outputs: int) -> nn.Linear:
    return nn.Linear(inputs, outputs, bias=False)


def split_heads(x: Tensor) -> Tensor:
    return torch.unflatten(x, -1, (HEADS, HEAD_WIDTH)).transpose(1, 2)  # B, H, T, D / H


class Attention(nn.Module):
    """Each token gathers from those that it may see: in its own text, or in a `source` (cross-attention)."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (linear(WIDTH, WIDTH) for _ in range(4))
        self.softmax = nn.Softmax(-1)

    def forward(self, x: Tensor, mask: Tensor, bias: Tensor | None, source: Tensor | None = None) -> Tensor:
        seen = x if source is None else source  # B, S, D
        query, key, value = map(split_heads, (self.query(x), self.key(seen), self.value(seen)))
        scores = (query * HEAD_WIDTH**-0.5) @ key.transpose(2, 3)  # B, H, T, S
        if bias is not None:
            scores = scores + bias
        weights = self.softmax(scores.masked_fill(~mask, -math.inf))  # each row sums to 1
        return self.out((weights @ value).transpose(1, 2).flatten(2))  # B, T, D


class Source(NamedTuple):
    """What the encoder hands to the decoder."""

    features: Tensor  # B, S, D
    mask: Tensor


class Block(nn.Module):
    """Positions exchange information by attention. Then each works on what it has, alone."""

    def __init__(self, cross: bool) -> None:
        super().__init__()
        self.attention = Attention()
        self.cross = Attention() if cross else None
        self.up, self.down = linear(WIDTH, 4 * WIDTH), linear(4 * WIDTH, WIDTH)

    def forward(self, x: Tensor, mask: Tensor, bias: Tensor | None, source: Source | None) -> Tensor:
        x = x + self.attention(norm(x), mask, bias)
        if self.cross and source:
            x = x + self.cross(norm(x), source.mask, None, source.features)
        return x + self.down(self.up(norm(x)).relu())


class RelativeBias(nn.Module):
    """For each head and each offset j - i, a learned number to add to the score: "look two tokens back"."""

    def __init__(self, context: int) -> None:
        super().__init__()
        self.context = context
        self.weight = nn.Parameter(torch.zeros(2 * context - 1, HEADS))

    def forward(self, length: int) -> Tensor:
        i, j = torch.arange(length)[:, None], torch.arange(length)
        learned = functional.embedding(j - i + self.context - 1, self.weight)  # T, T, H
        return BIAS_GAIN * learned.permute(2, 0, 1)


class Stack(nn.Module):
    """Attention alone is blind to order. It is told where each token is, or else how far apart two are."""

    def __init__(self, context: int, relative: bool, cross: bool) -> None:
        super().__init__()
        self.positions = None if relative else nn.Embedding(context, WIDTH)
        self.offsets = RelativeBias(context) if relative else None
        self.blocks = nn.ModuleList(Block(cross) for _ in range(LAYERS))

    def forward(self, x: Tensor, mask: Tensor, source: Source | None = None) -> Tensor:
        length = x.shape[1]
        if self.positions:
            x = x + self.positions(torch.arange(length))
        bias = self.offsets(length) if self.offsets else None
        for block in self.blocks:
            x = block(x, mask, bias, source)
        return norm(x)  # B, T, D


class Transformer(nn.Module):
    def __init__(self, vocabulary_size: int, encoder: bool, relative: bool = False) -> None:
        super().__init__()
        self.encoder = Stack(CONTEXT, relative, cross=False) if encoder else None
        self.stack = Stack(TARGET_CONTEXT if encoder else CONTEXT, relative, cross=encoder)
        self.embedding = nn.Embedding(vocabulary_size, WIDTH)

    def forward(self, tokens: Tensor, prefix: Tensor, source: Tensor | None = None) -> Tensor:
        """For each position of `tokens` (B, T), a logit for each token of the vocabulary."""
        encoded = None
        if self.encoder and source is not None:
            mask = padding_mask(source)
            encoded = Source(self.encoder(self.embedding(source), mask), mask)
        features = self.stack(self.embedding(tokens), prefix_mask(prefix, tokens.shape[1]), encoded)
        return functional.linear(features, self.embedding.weight)  # B, T, V: the embedding serves both ends


def total_loss(logits: Tensor, labels: Tensor, scored: Tensor) -> Tensor:
    """Cross-entropy in nats, summed over the positions that have a label."""
    losses = functional.cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="none")
    return (losses * scored.flatten()).sum()
