"""The network of all four models. GPT, prefix LM and BERT differ only in their mask; T5 adds an encoder.

Shapes: B windows, T tokens, S source tokens, H heads, D = WIDTH, V vocabulary size.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from likeliest.objectives.recipe import CONTEXT, HEADS, LAYERS, TARGET_CONTEXT, WIDTH
from likeliest.objectives.tokenizer import PAD

HIDDEN = -1e9  # added to a score, it makes that attention weight exactly zero
HEAD_WIDTH = WIDTH // HEADS


def prefix_mask(prefix: Tensor, length: int) -> Tensor:
    """Position i sees j when j <= i or j < prefix. A prefix of 0 is causal; the whole length is both ways."""
    position = torch.arange(length, dtype=torch.float32)
    last_seen = torch.maximum(position, prefix[:, None] - 1.0)  # B, T
    return HIDDEN * (position - last_seen[:, None, :, None]).relu()  # B, 1, T, T


def padding_mask(source: Tensor) -> Tensor:
    """Every position sees every token of the source."""
    return HIDDEN * (source == PAD).float()[:, None, None, :]  # B, 1, 1, S


def norm(x: Tensor) -> Tensor:
    """Scale each token's vector to a root mean square of 1. It has nothing to learn."""
    return functional.rms_norm(x, [WIDTH], eps=1e-6)


def linear(inputs: int, outputs: int) -> nn.Linear:
    return nn.Linear(inputs, outputs, bias=False)


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (linear(WIDTH, WIDTH) for _ in range(4))

    def forward(self, x: Tensor, seen: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Each token of `x` gathers from the tokens of `seen`, which is `x` itself but in cross-attention."""
        query, key, value = (
            part.unflatten(-1, (HEADS, HEAD_WIDTH)).transpose(1, 2)  # B, H, T or S, D / H
            for part in (self.query(x), self.key(seen), self.value(seen))
        )
        scores = (query * HEAD_WIDTH**-0.5) @ key.transpose(2, 3)  # B, H, T, S
        attention = (scores + mask).softmax(-1)
        return self.out((attention @ value).transpose(1, 2).flatten(2)), attention


class Block(nn.Module):
    def __init__(self, cross: bool) -> None:
        super().__init__()
        self.attention = Attention()
        self.cross = Attention() if cross else None
        self.up, self.down = linear(WIDTH, 4 * WIDTH), linear(4 * WIDTH, WIDTH)

    def attend(
        self, x: Tensor, mask: Tensor, source: Tensor | None, source_mask: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        """The first half of a block, in which positions look at each other."""
        normed = norm(x)
        gathered, attention = self.attention(normed, normed, mask)
        x, cross_attention = x + gathered, None
        if self.cross:
            gathered, cross_attention = self.cross(norm(x), source, source_mask)
            x = x + gathered
        return x, attention, cross_attention

    def feed_forward(self, x: Tensor) -> Tensor:
        """The second half, in which each position is on its own."""
        change: Tensor = self.down(self.up(norm(x)).relu())
        return x + change


class Reading(NamedTuple):
    features: Tensor  # B, T, D
    attention: list[Tensor]  # for each layer B, H, T, T
    cross_attention: list[Tensor]  # for each layer B, H, T, S, if there is a source


class Stack(nn.Module):
    def __init__(self, context: int, cross: bool) -> None:
        super().__init__()
        self.positions = nn.Embedding(context, WIDTH)
        self.blocks: Any = nn.ModuleList(Block(cross) for _ in range(LAYERS))

    def forward(
        self,
        x: Tensor,
        mask: Tensor,
        source: Tensor | None = None,
        source_mask: Tensor | None = None,
        wanted: Tensor | None = None,
    ) -> Reading:
        x = x + self.positions(torch.arange(x.shape[1]))
        maps = []
        for block in self.blocks:
            x, *attention = block.attend(x, mask, source, source_mask)
            maps.append(attention)
            if wanted is not None and block is self.blocks[-1]:
                x = x.flatten(0, 1)[wanted]  # no attention follows, so the other positions no longer matter
            x = block.feed_forward(x)
        return Reading(norm(x), *map(list, zip(*maps, strict=True)))


class Transformer(nn.Module):
    def __init__(self, vocabulary_size: int, encoder: bool) -> None:
        super().__init__()
        self.encoder = Stack(CONTEXT, cross=False) if encoder else None
        self.stack = Stack(TARGET_CONTEXT if encoder else CONTEXT, cross=encoder)
        self.embedding = nn.Embedding(vocabulary_size, WIDTH)  # last, as its size alone depends on the text

    def forward(
        self, tokens: Tensor, prefix: Tensor, source: Tensor | None = None, wanted: Tensor | None = None
    ) -> tuple[Tensor, Reading, Reading | None]:
        """The logits (B, T, V) for `tokens` (B, T), with what the stack and the encoder computed.

        Given the flat indices of the `wanted` positions, it works out logits for those alone.
        """
        encoded, cross = None, []
        if self.encoder and source is not None:
            source_mask = padding_mask(source)
            encoded = self.encoder(self.embedding(source), source_mask)
            cross = [encoded.features, source_mask]
        read = self.stack(self.embedding(tokens), prefix_mask(prefix, tokens.shape[1]), *cross, wanted=wanted)
        return functional.linear(read.features, self.embedding.weight), read, encoded  # tied embeddings


def mean_loss(logits: Tensor, labels: Tensor, scored: Tensor) -> Tensor:
    """Cross-entropy in nats, averaged over the scored positions."""
    losses = functional.cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="none")
    return (losses * scored.flatten()).sum() / scored.sum().clamp(min=1)
