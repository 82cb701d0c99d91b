from collections import Counter

import numpy as np
import pytest

from likeliest.objectives import world
from likeliest.objectives.measures import probes
from likeliest.objectives.tokenizer import MASK, UNKNOWN
from likeliest.objectives.world import CONJUNCTION, RATING, VOCABULARY, WORLDS, make_world
from likeliest.publish.pages.objectives.findings import baselines


def line(text):
    return np.array([VOCABULARY.encode([*text.split(), "\n"])])


def contents(reviews):
    return {tuple(row) for row in np.delete(reviews, CONJUNCTION, axis=1)}


def test_the_course_world_has_the_published_sizes():
    course = make_world("course")
    reviews = np.vstack([course.train, course.unseen])
    assert course.train.shape == (1897, 17)
    assert len(contents(reviews)) == len(reviews) == 4096
    assert world.true(reviews, "course").all()


@pytest.mark.parametrize(
    ("middle", "rating", "valid", "in_course", "in_control"),
    [
        ("tasty and the chef was polite", "good", True, True, True),
        ("bland and the chef was rude", "bad", True, True, True),
        ("tasty but the chef was rude", "ok", True, True, True),
        ("tasty and the chef was rude", "ok", True, False, True),
        ("bland but the chef was polite", "good", True, False, False),
        ("polite and the chef was tasty", "good", False, False, False),
    ],
)
def test_valid_and_true(middle, rating, valid, in_course, in_control):
    lines = line(f"review : the soup was {middle} . rating : {rating} .")
    found = world.valid(lines), world.true(lines, "course"), world.true(lines, "control")
    assert [bool(flags[0]) for flags in found] == [valid, in_course, in_control]


@pytest.mark.parametrize("name", WORLDS)
def test_no_evaluation_review_is_a_training_review_even_with_another_conjunction(name):
    data = make_world(name)
    for reviews in (data.held_out, data.unseen, probes.probe_reviews(data)):
        assert not contents(reviews) & contents(data.train)
    assert len(contents(data.held_out)) == len(contents(data.seen)) == 200
    assert contents(data.seen) <= contents(data.train)


def test_in_the_control_world_the_conjunction_says_nothing_about_the_rating():
    data = make_world("control")
    for reviews, slack in ((data.held_out, 0), (data.train, 2)):  # an odd count cannot be halved
        pairs = Counter(map(tuple, reviews[:, [CONJUNCTION, RATING]]))
        both, but = VOCABULARY.encode(["and", "but"])
        for rating in world.SLOTS[RATING]:
            assert pairs[both, rating] > 0
            assert abs(pairs[both, rating] - pairs[but, rating]) <= slack


def test_baselines_and_floors_are_the_published_ones():
    course, control = baselines("course"), baselines("control")
    assert (course["always_ok"], course["conjunction"], control["conjunction"]) == (0.5, 0.75, 0.5)
    assert (round(course["floor"], 3), round(control["floor"], 3)) == (0.489, 0.530)


@pytest.mark.parametrize("slot", [world.FOOD_ADJECTIVE, CONJUNCTION, world.STAFF_ADJECTIVE])
def test_a_flip_changes_one_word_to_its_opposite(slot):
    reviews = make_world("course").held_out
    changed = world.flipped(reviews, slot)
    assert set(np.nonzero(changed != reviews)[1]) == {slot}
    assert (world.positive(changed, slot) != world.positive(reviews, slot)).all()
    assert world.valid(changed).all()


def test_probes_are_tested_on_other_adjectives_than_they_learn_from():
    reviews = probes.probe_reviews(make_world("course"))
    pool, test = reviews[: probes.POOL], reviews[probes.POOL :]
    assert (len(pool), len(test)) == (600, 400)
    words = [set(part[:, world.FOOD_ADJECTIVE]) for part in (pool, test)]
    assert len(words[0]) == len(words[1]) == 8
    assert not words[0] & words[1]
    assert [world.positive(part, world.FOOD_ADJECTIVE).mean() for part in (pool, test)] == [0.5, 0.5]


def test_typed_text_never_becomes_a_special_token():
    assert VOCABULARY.decode([MASK]) == ["[M]"]
    assert VOCABULARY.encode(["[M]", "sushi"]) == [UNKNOWN, UNKNOWN]
