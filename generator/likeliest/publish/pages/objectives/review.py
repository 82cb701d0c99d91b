"""The review that the reader edits, with the world's verdict on each version of it."""

from itertools import product
from typing import Any

import numpy as np

from likeliest.objectives import world

FIRST = "review : the soup was tasty but the waiter was rude . rating : ok . \n"
CHOICES = {
    "food_adjective": ("tasty", "bland"),
    "conjunction": world.WORDS["conjunction"],
    "staff_adjective": ("polite", "rude"),
    "verdict": world.WORDS["verdict"],
}


def is_true(**words: str) -> bool:
    return bool(world.true(np.array([world.VOCABULARY.encode(_with(words))]), "course")[0])


def _with(words: dict[str, str]) -> list[str]:
    return [words.get(slot, token) for slot, token in zip(world.TEMPLATE, FIRST.split(" "), strict=True)]


def data() -> dict[str, Any]:
    versions = [dict(zip(CHOICES, words, strict=True)) for words in product(*CHOICES.values())]
    return {
        "tokens": _with({}),
        "choices": {
            slot: {"at": world.TEMPLATE.index(slot), "words": words} for slot, words in CHOICES.items()
        },
        "truths": [" ".join(_with(words)) for words in versions if is_true(**words)],
    }
