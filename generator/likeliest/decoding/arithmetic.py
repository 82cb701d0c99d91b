"""exp, log and sums that give the same bits everywhere.

The built-in ones differ in the last bit between numpy, Python and each browser. These use only operations
that IEEE 754 defines exactly, in a fixed order, and are good to 2 ulp.
"""

from math import factorial

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

TIE = 1e-12  # this close to the best value, or to a cut, counts as equal to it
LN2 = 0.6931471805599453
_LN2_HIGH = 2977044471 / 2**32  # so few bits that its product with an exponent is exact
_LN2_LOW = 1.9082149292705877e-10
_EXP_SERIES = [1 / factorial(n) for n in range(13, 1, -1)]
_LOG_SERIES = [2 / n for n in range(23, 1, -2)]


def _horner(coefficients: list[float], x: Floats) -> Floats:
    value = np.zeros_like(x)
    for coefficient in coefficients:
        value *= x
        value += coefficient
    return value


def exp(x: ArrayLike) -> Floats:
    """e^x = 2^k e^r, with r small enough for a short Taylor series. For x up to 709."""
    x = np.maximum(x, -750.0)  # e^x has already rounded to zero
    k = np.floor(x / LN2 + 0.5)
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    near_one = 1 + (r + r * r * _horner(_EXP_SERIES, r))
    half = k.astype(np.int32) >> 1  # 2^k itself may be too small for a float
    return np.asarray(np.ldexp(near_one, half) * np.ldexp(1.0, k.astype(np.int32) - half))


def log(x: ArrayLike) -> Floats:
    """ln x = k ln 2 + ln(1 + f), the last by the series of 2 atanh(f / (2 + f)). For finite x >= 0."""
    mantissa, exponent = np.frexp(np.asarray(x, np.float64))
    small = mantissa < 0.7071067811865476
    k = exponent - small
    f = np.where(small, 2 * mantissa, mantissa) - 1
    s = f / (2 + f)
    tail = s * s * _horner(_LOG_SERIES, s * s)
    return np.where(mantissa == 0, -np.inf, k * _LN2_HIGH + (f - (s * (f - tail) - k * _LN2_LOW)))


def log1p(x: Floats) -> Floats:
    """ln(1 + x), for -1 <= x <= 0. Dividing by what was really added undoes the rounding of 1 + x."""
    added = (1 + x) - 1
    return np.where(added == 0, x, log(1 + x) * (x / np.where(added == 0, 1, added)))


def expm1(x: Floats) -> Floats:
    """e^x - 1, for x <= 0, by the same device."""
    x = np.maximum(x, -50.0)
    power = exp(x)
    return np.where(power == 1, x, (power - 1) * (x / np.where(power == 1, 1, log(power))))


def log_running_sum(logs: Floats) -> Floats:
    """The log of each running sum of e^logs, which are finite."""
    sums = np.cumsum(exp(logs))
    tiny, reach = logs[sums < 1e-290], 1  # these sums have lost digits, so they are made in logs, by doubling
    while reach < len(tiny):
        here, before = tiny[reach:], tiny[:-reach]
        tiny[reach:] = np.maximum(here, before) + log(1 + exp(-abs(here - before)))
        reach *= 2
    return np.append(tiny, log(sums[len(tiny) :]))


def total(values: Floats) -> float:
    """The sum from left to right. numpy's `sum` pairs terms up, and Python's compensates since 3.12."""
    return float(np.cumsum(values)[-1]) if len(values) else 0.0


# The rest work on many rows laid end to end. `row` numbers each value's row, in rising order,
# and every value gets its own row's answer.


def row_sum(values: Floats, row: Ints) -> Floats:
    row = row - row[0]
    return np.asarray(np.bincount(row, values)[row])  # bincount adds from left to right


def row_max(values: Floats, row: Ints) -> Floats:
    row = row - row[0]
    largest = np.full(row[-1] + 1, -np.inf)
    np.maximum.at(largest, row, values)
    return np.asarray(largest[row])


def softmax(log_weights: Floats, row: Ints) -> tuple[Floats, Floats, Floats]:
    """Probabilities, their logs, and the log of the row's total weight."""
    largest = row_max(log_weights, row)
    weights = exp(log_weights - largest)
    weight = row_sum(weights, row)
    log_weight = log(weight)
    return weights / weight, log_weights - largest - log_weight, largest + log_weight
