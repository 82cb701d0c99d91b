"""A made-up language of restaurant reviews, small enough that every sentence can be listed.

    review : the soup was tasty but the waiter was rude . rating : ok .

In the course world the conjunction follows from the adjectives. In the control world it is a coin toss.
"""

import itertools
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from likeliest.decoding.rng import Lcg, seed_from
from likeliest.errors import InputError
from likeliest.objectives.tokenizer import Vocabulary

Ids = NDArray[np.int64]
Flags = NDArray[np.bool_]

WORLDS = ("course", "control")
TRAINING_REVIEWS, TEST_REVIEWS = 1897, 200

# In both lists of adjectives the first half is positive, and the second half holds their opposites.
WORDS = {
    "food": ("soup", "pizza", "curry", "salad", "steak", "pasta", "bread", "cake"),
    "food_adjective": (
        *("tasty", "fresh", "crisp", "juicy", "tender", "delicious", "fragrant", "light"),
        *("bland", "stale", "soggy", "dry", "tough", "awful", "burnt", "greasy"),
    ),
    "conjunction": ("and", "but"),
    "staff": ("waiter", "chef", "host", "cashier"),
    "staff_adjective": ("friendly", "polite", "quick", "careful", "grumpy", "rude", "slow", "careless"),
    "verdict": ("bad", "ok", "good"),  # by the number of positive adjectives
}
TEMPLATE = (
    *("review", ":", "the", "food", "was", "food_adjective", "conjunction"),
    *("the", "staff", "was", "staff_adjective", ".", "rating", ":", "verdict", ".", "\n"),
)
_CHOICES = [WORDS.get(slot, (slot,)) for slot in TEMPLATE]

VOCABULARY = Vocabulary(dict.fromkeys(itertools.chain(*_CHOICES)))
SLOTS = [np.array(VOCABULARY.encode(words)) for words in _CHOICES]  # the ids that each position allows
FOOD_ADJECTIVE, CONJUNCTION, STAFF_ADJECTIVE, RATING = map(
    TEMPLATE.index, ("food_adjective", "conjunction", "staff_adjective", "verdict")
)
NEWLINE = int(SLOTS[-1][0])


def positive(lines: Ids, slot: int) -> Flags:
    return np.isin(lines[:, slot], SLOTS[slot][: len(SLOTS[slot]) // 2])


def flipped(lines: Ids, slot: int) -> Ids:
    """The same lines with one adjective, or the conjunction, changed to its opposite."""
    words, changed = SLOTS[slot], lines.copy()
    changed[:, slot] = words[(lines[:, slot] - words[0] + len(words) // 2) % len(words)]
    return changed


def valid(lines: Ids) -> Flags:
    """Does each line fit the template?"""
    return np.logical_and.reduce([np.isin(lines[:, slot], words) for slot, words in enumerate(SLOTS)])  # type: ignore[no-any-return]


def true(lines: Ids, world: str) -> Flags:
    """Is each line valid, and do its adjectives imply its rating and (course world) its conjunction?"""
    food, staff = positive(lines, FOOD_ADJECTIVE), positive(lines, STAFF_ADJECTIVE)
    rating_fits = lines[:, RATING] == SLOTS[RATING][food.astype(int) + staff]
    conjunction_fits = lines[:, CONJUNCTION] == SLOTS[CONJUNCTION][(food != staff).astype(int)]
    return valid(lines) & rating_fits & (conjunction_fits | (world == "control"))  # type: ignore[no-any-return]


@cache
def valid_lines() -> Ids:
    """All 24,576 lines that fit the template, in dictionary order."""
    return np.stack([grid.ravel() for grid in np.meshgrid(*SLOTS, indexing="ij")], axis=1)


def shuffled(count: int, seed: str) -> Ids:
    return np.argsort(Lcg(seed_from(seed)).uniforms(count), kind="stable")


def polarities(lines: Ids) -> Ids:
    """Which of the four pairs of polarities each line has."""
    return 2 * positive(lines, FOOD_ADJECTIVE).astype(np.int64) + positive(lines, STAFF_ADJECTIVE)


@dataclass(frozen=True)
class World:
    name: str
    train: Ids  # reviews, one a row
    unseen: Ids  # all the others; none shares its food, staff and adjectives with a training review

    @property
    def stream(self) -> Ids:
        return self.train.ravel()

    @property
    def held_out(self) -> Ids:
        return _balanced(self.unseen)

    @property
    def seen(self) -> Ids:
        return _balanced(self.train)


@cache
def make_world(name: str) -> World:
    """Both worlds hold the same reviews in the same order, but for their conjunctions."""
    if name not in WORLDS:
        raise InputError(f"there is no world {name!r}. Choose from {', '.join(WORLDS)}.")
    reviews = valid_lines()[true(valid_lines(), "course")]
    reviews = reviews[shuffled(len(reviews), "world")]
    if name == "control":
        # The order is random, so taking turns within each kind of review is an exactly fair coin.
        for kind in range(4):
            rows = np.flatnonzero(polarities(reviews) == kind)
            reviews[rows, CONJUNCTION] = SLOTS[CONJUNCTION][np.arange(len(rows)) % 2]
    return World(name, reviews[:TRAINING_REVIEWS], reviews[TRAINING_REVIEWS:])


def _balanced(reviews: Ids) -> Ids:
    """The first reviews of each kind, equally many, so that the baselines are exact."""
    rows = [np.flatnonzero(polarities(reviews) == kind)[: TEST_REVIEWS // 4] for kind in range(4)]
    return reviews[np.sort(np.concatenate(rows))]
