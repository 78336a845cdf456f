"""Arithmetic as authors and learners write it, worked out without eval.

Values are exact fractions where possible and floats otherwise, within size limits.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from study.course.calculations.syntax import (
    BESIDE,
    KEYWORDS,
    NUMERAL,
    BadArithmetic,
    Node,
    UnknownName,
    out_of_place,
    parse,
)
from study.patterns import regex

MAX_LENGTH = 1000
# Enough for every double and then some. Past it, working out could take for ever.
_MAX_BITS = 4096
_ROUNDING_ERROR = 1e-13

Number = Fraction | float
Names = Mapping[str, Number]

_TOKEN = regex(rf"{NUMERAL}|[^\W\d]\w*|\*\*|[<>=!]=|\S")


def _simplified(value: Number) -> Number:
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


def _add(left: Number, right: Number) -> Number:
    """ln 6 - ln 2 - ln 3 is zero, whatever rounding leaves over."""
    return Fraction(0) if _compare(left, -right) == 0 else left + right


def _compare(left: Number, right: Number) -> int:
    inexact = isinstance(left, float) or isinstance(right, float)
    if inexact and math.isclose(left, right, rel_tol=_ROUNDING_ERROR):
        return 0
    return (left > right) - (left < right)


def _power(base: Number, exponent: Number) -> Number:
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


_CONSTANTS: dict[str, Number] = {"e": math.e, "pi": math.pi}
REAL_FUNCTIONS: dict[str, Callable[..., float]] = {
    "ln": lambda x: math.log(x),
    "log": lambda x: math.log(x),
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "sigmoid": _sigmoid,
    "logit": lambda p: math.log(p / (1 - p)),
}
_EXTREMES = {"min": min, "max": max}
_FUNCTIONS = {*REAL_FUNCTIONS, *_EXTREMES}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": _add,
    "-": lambda a, b: _add(a, -b),
    "*": operator.mul,
    BESIDE: operator.mul,
    "/": operator.truediv,
    "^": _power,
    "**": _power,
}
RESERVED = frozenset({*KEYWORDS, *_FUNCTIONS})


def evaluate(text: str, names: Names) -> Number:
    """The value, exact where it can be. A condition is 1 or 0. Raises BadArithmetic."""
    try:
        return _value(_parse(text), {**_CONSTANTS, **names})
    except KeyError as unknown:
        raise UnknownName(unknown.args[0]) from None
    except ZeroDivisionError:
        raise BadArithmetic("it divides by zero", "除数为零") from None
    except OverflowError:
        raise BadArithmetic("a number is too large or too small", "数值过大或过小") from None
    except ValueError:
        raise BadArithmetic("it has no real value", "结果不是实数") from None


@lru_cache(maxsize=4096)
def _parse(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise BadArithmetic("it is too long", "算式过长")
    return parse(_TOKEN.findall(text), _FUNCTIONS)


def _value(node: Node, names: Names) -> Number:
    if node.kind == "number":
        return _literal(node.text)
    if node.kind == "name":
        return names[node.text]
    # Lazily, since one side of an `and` may keep the other from dividing by zero.
    parts = (_value(part, names) for part in node.parts)
    if node.kind == "call":
        return _called(node, parts)
    value = next(parts)
    for sign, operand in zip(node.signs, parts, strict=True):
        if node.kind == "comparison":
            if not _COMPARISONS[sign](_compare(value, operand), 0):
                return Fraction(0)
            value = operand
        elif sign in _OPERATORS:
            value = _simplified(_OPERATORS[sign](value, operand))
        else:
            raise out_of_place(sign)
    return Fraction(1) if node.kind == "comparison" else value


def _called(node: Node, arguments: Iterator[Number]) -> Number:
    name = node.text
    if not node.parts:
        raise out_of_place(")")
    if name in KEYWORDS:
        truth = any(arguments) if name == "or" else all(arguments)
        return Fraction(truth != (name == "not"))
    if name in _EXTREMES:
        return _simplified(_EXTREMES[name](arguments))
    if name == "-":
        return -next(arguments)
    if name not in REAL_FUNCTIONS or len(node.parts) > 1:
        raise out_of_place("," if name in REAL_FUNCTIONS else name)
    return _simplified(REAL_FUNCTIONS[name](next(arguments)))


@lru_cache(maxsize=4096)
def _literal(numeral: str) -> Number:
    if abs(int(numeral.lower().partition("e")[2] or 0)) > 1000:
        raise OverflowError
    return _simplified(Fraction(numeral))
