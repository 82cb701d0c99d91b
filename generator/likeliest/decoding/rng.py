"""Seeds, and the two generators of uniform numbers. Nothing here is global: a sampler is handed its own."""

import random
import re
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MULTIPLIER = 1664525
INCREMENT = 1013904223
MODULUS = 2**32


def seed_from(seed: int | str) -> int:
    """Up to 15 digits are the integer itself. Other text is hashed, so "seat:1" and "seat:2" start apart."""
    text = str(seed)
    if re.fullmatch("[0-9]{1,15}", text):
        return int(text)
    mixed = 0x811C9DC5
    for byte in text.encode(errors="replace"):  # FNV-1a
        mixed = (mixed ^ byte) * 0x01000193 % MODULUS
    mixed = (mixed ^ mixed >> 16) * 0x85EBCA6B % MODULUS  # MurmurHash3's finaliser
    mixed = (mixed ^ mixed >> 13) * 0xC2B2AE35 % MODULUS
    return mixed ^ mixed >> 16


@lru_cache
def jump(steps: int) -> tuple[int, int]:
    """The multiplier and increment of one step that goes as far as `steps` ordinary ones."""
    multiplier = pow(MULTIPLIER, steps, (MULTIPLIER - 1) * MODULUS)
    geometric_sum = (multiplier - 1) // (MULTIPLIER - 1)
    return multiplier % MODULUS, INCREMENT * geometric_sum % MODULUS


@cache
def _jumps(stride: int, bits: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """`jump` for 0, stride, 2 * stride and so on, 2**bits of them. uint32 wraps, which is the modulus."""
    if bits == 0:
        return np.ones(1, np.uint32), np.zeros(1, np.uint32)
    multipliers, increments = _jumps(stride, bits - 1)
    multiplier, increment = map(np.uint32, jump(stride << (bits - 1)))
    return (
        np.concatenate([multipliers, multipliers * multiplier]),
        np.concatenate([increments, increments * multiplier + increment]),
    )


class Lcg:
    """The linear congruential generator: state = (MULTIPLIER * state + INCREMENT) mod 2**32."""

    def __init__(self, seed: int) -> None:
        self.state = seed % MODULUS

    def random(self) -> float:
        self.state = (MULTIPLIER * self.state + INCREMENT) % MODULUS
        return self.state / MODULUS

    def skip(self, count: int) -> None:
        multiplier, increment = jump(count)
        self.state = (multiplier * self.state + increment) % MODULUS

    def uniforms(self, count: int) -> NDArray[np.float64]:
        """What `count` calls of `random` would give, a block at a time."""
        uniforms = np.empty(count)
        for start in range(0, count, 2**16):
            block = uniforms[start : start + 2**16]
            multipliers, increments = _jumps(1, len(block).bit_length())
            steps = slice(1, len(block) + 1)
            block[:] = multipliers[steps] * np.uint32(self.state) + increments[steps]
            self.state = int(block[-1])
        uniforms /= MODULUS
        return uniforms

    def tickets(self, samples: int, depth: int) -> NDArray[Any]:
        """Set `depth` uniforms aside for each sample. Here a ticket is just the state before them."""
        multipliers, increments = _jumps(depth, (samples - 1).bit_length())
        states = multipliers[:samples] * np.uint32(self.state) + increments[:samples]
        self.skip(samples * depth)
        return states

    def uniforms_at(self, tickets: NDArray[Any], step: int) -> NDArray[np.float64]:
        multipliers, increments = _jumps(1, (step + 1).bit_length())
        states = tickets * multipliers[step + 1]
        states += increments[step + 1]
        return np.asarray(states * (1 / MODULUS))


class MersenneTwister:
    """The numbers of CPython's `random.Random(seed).random()`, drawn by numpy from the same state."""

    def __init__(self, seed: int) -> None:
        *words, position = random.Random(seed).getstate()[1]
        self._twister = np.random.RandomState(0)
        self._twister.set_state(("MT19937", np.array(words, np.uint32), position, 0, 0.0))

    def random(self) -> float:
        return self._twister.random_sample()

    def uniforms(self, count: int) -> NDArray[np.float64]:
        return self._twister.random_sample(count)

    def tickets(self, samples: int, depth: int) -> NDArray[Any]:
        return self.uniforms(samples * depth).reshape(samples, depth)

    def uniforms_at(self, tickets: NDArray[Any], step: int) -> NDArray[np.float64]:
        return tickets[:, step]


Generator = Lcg | MersenneTwister
GENERATORS: dict[str, type[Generator]] = {"lcg": Lcg, "mt": MersenneTwister}
