"""Arithmetic on exact fractions where possible and floats otherwise, within size limits."""

import math
from collections.abc import Callable
from fractions import Fraction

from study.language import tr

Number = Fraction | float

# Enough for every double and then some. Past it, working out could take for ever.
_MAX_BITS = 4096
_ROUNDING_ERROR = 1e-13


class BadArithmetic(Exception):
    """Its text says why, as a clause in the learner's language."""

    def __init__(self, en: str, zh: str) -> None:
        super().__init__(tr(en, zh))

    def quoting(self, formula: str) -> "BadArithmetic":
        return BadArithmetic(f"{formula}: {self}", f"{formula}: {self}")


def literal(numeral: str) -> Number:
    if abs(int(numeral.lower().partition("e")[2] or 0)) > 1000:
        raise OverflowError
    return settled(Fraction(numeral))


def settled(value: Number) -> Number:
    """A float that is a simple fraction but for rounding, like exp(ln 2), as that fraction."""
    if isinstance(value, Fraction):
        size = value.numerator.bit_length(), value.denominator.bit_length()
        if max(size) > _MAX_BITS or size[0] - size[1] > 1000:
            raise OverflowError
        return value
    if not abs(value) < 2.0**1000:
        raise OverflowError
    if abs(value) < 1e6:
        simple = Fraction(value).limit_denominator(10_000)
        if math.isclose(simple, value, rel_tol=_ROUNDING_ERROR / 10):
            return simple
    return value


def add(left: Number, right: Number) -> Number:
    """ln 6 - ln 2 - ln 3 is zero, whatever rounding leaves over."""
    return Fraction(0) if compare(left, -right) == 0 else left + right


def compare(left: Number, right: Number) -> int:
    inexact = isinstance(left, float) or isinstance(right, float)
    if inexact and math.isclose(left, right, rel_tol=_ROUNDING_ERROR):
        return 0
    return (left > right) - (left < right)


def power(base: Number, exponent: Number) -> Number:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
        if bits * abs(exponent) <= _MAX_BITS // 2:
            return base**exponent.numerator
    value = math.pow(base, exponent)
    if base and not value:
        raise OverflowError
    return value


def _sigmoid(z: Number) -> float:
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


CONSTANTS: dict[str, Number] = {"e": math.e, "pi": math.pi}
FUNCTIONS: dict[str, Callable[..., Number]] = {
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sigmoid": _sigmoid,
    "logit": lambda p: math.log(p / (1 - p)),
}
