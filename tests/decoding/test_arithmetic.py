import math
import random

import mpmath
import numpy as np
import pytest

from likeliest.decoding import arithmetic
from tests.decoding.cases import bits

rng = random.Random(0)
INPUTS = {
    "exp": [
        *(rng.uniform(low, high) for low, high in [(-760, 709), (-746, -707), (-2, 2)] for _ in range(2000)),
        *(-(10 ** rng.uniform(-320, 0)) for _ in range(500)),
        *((k + 0.5) * math.log(2) for k in range(-1076, 1022, 3)),
    ],
    "log": [
        *(10 ** rng.uniform(-323, 308) for _ in range(2000)),
        *(rng.uniform(0.5, 2) for _ in range(4000)),
        *(1 + rng.uniform(-1, 1) * 10 ** rng.uniform(-16, -1) for _ in range(1000)),
        *(5e-324, 2.0**-1022, math.sqrt(0.5), math.nextafter(math.sqrt(0.5), 0), 1.7976931348623157e308),
    ],
}


@pytest.mark.parametrize("name", INPUTS)
def test_within_two_ulp_of_mpmath(name):
    with mpmath.workprec(120):
        for x, ours in zip(INPUTS[name], getattr(arithmetic, name)(INPUTS[name]).tolist(), strict=True):
            true = getattr(mpmath, name)(x)
            assert abs(ours - true) <= 2 * math.ulp(float(true)), x


@pytest.mark.parametrize("name", INPUTS)
def test_the_port_has_the_same_bits(name, port):
    assert port(name, INPUTS[name], as_bits=True) == bits(getattr(arithmetic, name)(INPUTS[name]).tolist())


def test_exact_values():
    assert arithmetic.exp([0, -np.inf, -1e300]).tolist() == [1, 0, 0]
    assert arithmetic.log([1, 0, 0.5]).tolist() == [0, -np.inf, -math.log(2)]


def test_sums_run_from_left_to_right():
    values = np.array([1.0] + [1e-16] * 999)  # any other order would count the small terms
    assert arithmetic.total(values) == 1 < math.fsum(values)
    assert set(arithmetic.row_sum(values, np.zeros(1000, np.intp))) == {1}
