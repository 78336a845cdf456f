"""Arithmetic as authors and learners write it, parsed and worked out without eval.

Values are exact fractions where possible and floats otherwise, within size limits.
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from study.errors import StudyError
from study.patterns import regex

MAX_LENGTH = 1000
MAX_NESTING = 40
# Enough for every double and then some. Past it, working out could take for ever.
_MAX_BITS = 4096
_ROUNDING_ERROR = 1e-13

Number = Fraction | float
Names = Mapping[str, Number]
_Formula = Callable[[Names], Number]
_Operation = Callable[[Number, Number], Number]

NUMERAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = regex(rf"{NUMERAL}|[^\W\d]\w*|\*\*|[<>=!]=|\S")


class BadArithmetic(StudyError):
    """Its text says why, as a clause in the learner's language."""


def _settled(value: Number) -> Number:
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
_FUNCTIONS: dict[str, Callable[..., Number]] = {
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
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_SUMS: dict[str, _Operation] = {"+": _add, "-": lambda a, b: _add(a, -b)}
_PRODUCTS = {"*": operator.mul, "/": operator.truediv}
RESERVED = frozenset({"and", "or", "not", *_FUNCTIONS})


def evaluate(text: str, names: Names) -> Number:
    """The value, exact where it can be. A condition is 1 or 0. Raises BadArithmetic."""
    try:
        return _parse(text)({**_CONSTANTS, **names})
    except KeyError as unknown:
        name = unknown.args[0]
        raise BadArithmetic(f"“{name}” is not a known name", f"无法识别“{name}”") from None
    except ZeroDivisionError:
        raise BadArithmetic("it divides by zero", "除数为零") from None
    except OverflowError:
        raise BadArithmetic("a number is too large or too small", "数值过大或过小") from None
    except ValueError:
        raise BadArithmetic("it has no real value", "结果不是实数") from None


@lru_cache(maxsize=4096)
def _parse(text: str) -> _Formula:
    if len(text) > MAX_LENGTH:
        raise BadArithmetic("it is too long", "算式过长")
    parser = _ArithmeticParser(_TOKEN.findall(text))
    formula = parser.either()
    parser.expect("")
    return formula


class _ArithmeticParser:
    """Recursive descent, from the loosest binding to the tightest."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", *reversed(tokens)]
        self._depth = 0

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._next in wanted else ""

    def expect(self, token: str) -> None:
        if self._next != token:
            raise self._surprise()
        self._tokens.pop()

    def _surprise(self) -> BadArithmetic:
        if not self._next:
            return BadArithmetic("it ends too soon", "算式不完整")
        return BadArithmetic(f"“{self._next}” is out of place", f"“{self._next}”不应出现在这里")

    def either(self) -> _Formula:
        return self._joined("or", any, lambda: self._joined("and", all, self._condition))

    def _joined(
        self, word: str, combine: Callable[..., bool], operand: Callable[[], _Formula]
    ) -> _Formula:
        operands = [operand()]
        while self._take(word):
            operands.append(operand())
        if len(operands) == 1:
            return operands[0]
        return lambda names: Fraction(combine(each(names) for each in operands))

    def _condition(self) -> _Formula:
        if self._take("not"):
            negated = self._nested(self._condition)
            return lambda names: Fraction(not negated(names))
        first = left = self._sum()
        tests = []
        while sign := self._take(*_COMPARISONS):
            right = self._sum()
            tests.append((_COMPARISONS[sign], left, right))
            left = right

        def holds(names: Names) -> Number:
            return Fraction(all(test(_compare(a(names), b(names)), 0) for test, a, b in tests))

        return holds if tests else first

    def _sum(self) -> _Formula:
        first, steps = self._product(), []
        while sign := self._take(*_SUMS):
            steps.append((_SUMS[sign], self._product()))
        return _folded(first, steps)

    def _product(self) -> _Formula:
        first, steps = self._signed(), []
        # 2 ln 2 and 2(1 + e) multiply. Two numbers side by side do not.
        while (sign := self._take(*_PRODUCTS)) or self._next == "(" or _is_name(self._next):
            steps.append((_PRODUCTS[sign or "*"], self._signed()))
        return _folded(first, steps)

    def _signed(self) -> _Formula:
        if sign := self._take("-", "+"):
            operand = self._nested(self._signed)
            return operand if sign == "+" else lambda names: -operand(names)
        base = self._atom()
        if self._take("%"):
            base = _folded(base, [(operator.truediv, lambda _: Fraction(100))])
        if self._take("^", "**"):
            return _folded(base, [(_power, self._nested(self._signed))])
        return base

    def _atom(self) -> _Formula:
        if self._take("("):
            inner = self._nested(self.either)
            self.expect(")")
            return inner
        if name := self._take(*_FUNCTIONS):
            return self._call(name)
        if re.fullmatch(NUMERAL, self._next):
            value = _literal(self._tokens.pop())
            return lambda _: value
        if _is_name(self._next):
            return operator.itemgetter(self._tokens.pop())
        raise self._surprise()

    def _call(self, name: str) -> _Formula:
        if self._take("("):
            arguments = [self._nested(self.either)]
            while name in ("min", "max") and self._take(","):
                arguments.append(self._nested(self.either))
            self.expect(")")
        else:
            arguments = [self._nested(self._signed)]
        return lambda names: _settled(_FUNCTIONS[name](*(each(names) for each in arguments)))

    def _nested(self, rule: Callable[[], _Formula]) -> _Formula:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise BadArithmetic("it is nested too deeply", "嵌套过深")
        formula = rule()
        self._depth -= 1
        return formula


def _folded(first: _Formula, steps: list[tuple[_Operation, _Formula]]) -> _Formula:
    def work_out(names: Names) -> Number:
        value = first(names)
        for apply, operand in steps:
            value = _settled(apply(value, operand(names)))
        return value

    return work_out if steps else first


def _literal(numeral: str) -> Number:
    if abs(int(numeral.lower().partition("e")[2] or 0)) > 1000:
        raise OverflowError
    return _settled(Fraction(numeral))


def _is_name(token: str) -> bool:
    return token.isidentifier() and token not in ("and", "or", "not")
