"""A probability or a reward, as people write one."""

import re
from numbers import Real

from likeliest.decoding.problem import Problem, Values, clip
from likeliest.decoding.table import SPACES, Reward, spell

_LARGEST = 1e300  # so that no sum of weights overflows
_DECIMAL = "([+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+))(?:[eE]([+-]?[0-9]{1,4}))?"
_NUMBER = re.compile(f"{_DECIMAL}(?:[{SPACES}]*(?:(%)|/[{SPACES}]*{_DECIMAL}))?")
_PLAIN = re.compile(r"[0-9](?:\.[0-9]+)?(?:e-[0-9]{1,4})?")  # the usual case, which needs no checks
_AMBIGUOUS = re.compile("[1-9][0-9]{0,2},[0-9]{3}")
_TO_ASCII = {0x2212: "-"} | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
SPACE = re.compile(f"[{SPACES}]+")


def read_probability(value: object, place: Values, normalize: bool) -> float:
    """A number, or text such as 0.6, "0,6", 60% or 3/5."""
    number = float("nan")
    if isinstance(value, str):
        if _PLAIN.fullmatch(value):
            return float(value)
        text = value.strip(SPACES)
        if not text:
            raise Problem("no_probability", place)
        if normalize and _AMBIGUOUS.fullmatch(text):
            raise Problem("ambiguous_number", place | {"text": text})
        number = read_number(text)
        if not abs(number) <= _LARGEST:
            raise Problem("bad_probability", place | {"text": clip(spell(SPACE.split(text)))})
    elif isinstance(value, float | Real) and not isinstance(value, bool):
        number = float(value)
    if not abs(number) <= _LARGEST:
        raise Problem("not_a_number", place)
    if number < 0:
        raise Problem("negative_probability", place)
    return abs(number)  # never -0


def read_reward(value: object) -> Reward:
    """Never refused here, since a table may have a column of that name for some other purpose."""
    if isinstance(value, Real):
        return float(value) + 0 if abs(float(value)) <= _LARGEST else "?"
    if not isinstance(value, str):
        return None if value is None else "?"
    text = value.strip(SPACES)
    number = read_number(text)
    return (
        number + 0 if abs(number) <= _LARGEST and not _AMBIGUOUS.fullmatch(text.lstrip("-")) else text or None
    )


def read_number(text: str) -> float:
    """NaN if it is none."""
    match = _NUMBER.fullmatch(text if text.isascii() else text.translate(_TO_ASCII))
    if not match:
        return float("nan")
    digits, exponent, percent, divisor_digits, divisor_exponent = match.groups()
    # A percentage moves the point, since dividing by 100 would round a second time.
    number = _scaled(digits, int(exponent or 0) - (2 if percent else 0))
    return (
        number / (_scaled(divisor_digits, int(divisor_exponent or 0)) or float("nan"))
        if divisor_digits
        else number
    )


def _scaled(digits: str, exponent: int) -> float:
    return float(f"{digits.replace(',', '.')}e{exponent}")
