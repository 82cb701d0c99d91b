"""The steering lab's other methods, which run only in the page, against plain enumeration."""

import math
import random
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from likeliest.decoding import read_table
from likeliest.decoding.audit import goodness_of_fit
from tests.decoding.cases import as_json
from tests.decoding.test_steering import joints, small_rows

TABLES = [as_json([row[:3] for row in small_rows(random.Random(seed))]) for seed in range(25)]


def test_votes(port):
    assert round(port("chancesToWin", [0.702, 0.298], 0, 5)[5], 6) == 0.839556
    for seed in range(8):
        weights = np.random.default_rng(seed).random(4) * [1, 1, seed % 2, 1]
        p = (weights / weights.sum()).tolist()
        found = [port("chancesToWin", p, answer, 6) for answer in range(4)]
        for n in range(1, 7):
            wins = [0.0] * 4
            for draws in product(range(4), repeat=n):
                wins[Counter(draws).most_common(1)[0][0]] += math.prod(p[each] for each in draws)
            assert [each[n] for each in found] == pytest.approx(wins)


def test_speculation_keeps_the_target_only_with_the_residual(port):
    coin = "token,p\nA,.6\nB,.4"
    assert port("speculate", coin, 0.3, "residual")[1][1:] == pytest.approx([0.6, 0.4])
    assert port("speculate", coin, 0.3, "target")[1][1:] == pytest.approx([0.48, 0.52])
    for text, share, redraw in product(TABLES, (0, 0.3, 1), ("residual", "target")):
        table = read_table(text)
        draft, output, counts = map(np.array, port("speculate", text, share, redraw))
        expected = np.ones(len(draft))
        for node in range(1, len(draft)):
            row = table.children(table.parent[node])
            p, d = table.p[row], draft[row]
            again = p if redraw == "target" else np.maximum(p - d, 0)
            chance = 0
            for proposed in np.flatnonzero(d):
                accept = min(1, p[proposed] / d[proposed])
                redrawn = again[node - row[0]] / again.sum() if again.any() else 0
                chance += d[proposed] * (accept * (row[proposed] == node) + (1 - accept) * redrawn)
            expected[node] = expected[table.parent[node]] * chance
        assert output == pytest.approx(expected)
        assert redraw == "target" or output == pytest.approx(table.given.joint)
        assert goodness_of_fit(expected[table.leaves], counts.astype(int), 0).p_value > 1e-5


def test_the_power_chain_is_its_transition_matrix_applied(port):
    for text, temperature in product(TABLES, (0.35, 2)):
        leaves = read_table(text).leaves
        q, target = (
            np.array([*joints(text, temperature=temperature, scope=scope).values()])
            for scope in ("token", "sequence")
        )
        possible = q > 0
        weight = target[possible] / q[possible]
        moves = q[possible] * np.minimum(1, weight / weight[:, None])
        moves += np.diag(1 - moves.sum(1))
        assert target[possible] @ moves == pytest.approx(target[possible])
        for step, found in enumerate(port("power", text, temperature)):
            assert np.array(found)[leaves][possible] == pytest.approx(
                q[possible] @ np.linalg.matrix_power(moves, step)
            )


def test_the_next_character_sums_the_paths(port):
    rows = [([], "ab", 0.5), ([], "a", 0.5), (["a"], "b", 0.2), (["a"], "c", 0.8), (["a", "c"], "<eos>", 1)]
    assert port("nextCharacters", as_json(rows), "a", False) == pytest.approx({"b": 0.6, "c": 0.4})
    assert port("nextCharacters", as_json(rows), "a", True) == pytest.approx({"b": 0.2, "c": 0.8})
    assert port("nextCharacters", as_json(rows), "ac", True) == {"": 1}


@pytest.mark.parametrize("text", ["the cat sat, then the cats", "北京人爱北京🙂🙂", "aaaa aaa a", "", "x"])
def test_each_merge_joins_a_commonest_pair_and_loses_no_byte(port, text):
    stages = port("mergeStages", text)
    for stage in stages:
        assert "".join(token for word in stage["words"] for token in word).encode("latin-1") == text.encode()

    def most(words):
        written = "".join(f"<{'><'.join(word)}> " for word in words)
        return max((written.count(f"<{a}><{b}>") for word in words for a, b in pairwise(word)), default=0)

    for before, after in pairwise(stages):
        saved = sum(map(len, before["words"])) - sum(map(len, after["words"]))
        assert saved == after["merged"]["count"] == most(before["words"]) > 1
    assert most(stages[-1]["words"]) < 2
