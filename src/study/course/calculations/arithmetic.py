"""Arithmetic as authors and learners write it, parsed and worked out without eval."""

import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from study.course.calculations.number import (
    CONSTANTS,
    FUNCTIONS,
    BadArithmetic,
    Number,
    add,
    compare,
    literal,
    power,
    settled,
)

MAX_LENGTH = 1000
MAX_NESTING = 40

Names = Mapping[str, Number]
_Formula = Callable[[Names], Number]

NUMERAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{NUMERAL}|[^\W\d]\w*|\*\*|[<>=!]=|\S")


_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_SUMS: dict[str, Callable[[Number, Number], Number]] = {"+": add, "-": lambda a, b: add(a, -b)}
_PRODUCTS = {"*": operator.mul, "/": operator.truediv}
RESERVED = frozenset({"and", "or", "not", *FUNCTIONS})


def evaluate(text: str, names: Names) -> Number:
    """The value, exact where it can be. A condition is 1 or 0. Raises BadArithmetic."""
    try:
        return _parse(text)(names)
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
            return Fraction(all(test(compare(a(names), b(names)), 0) for test, a, b in tests))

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
            return _folded(base, [(power, self._nested(self._signed))])
        return base

    def _atom(self) -> _Formula:
        if self._take("("):
            inner = self._nested(self.either)
            self.expect(")")
            return inner
        if name := self._take(*FUNCTIONS):
            return self._call(name)
        token = self._next
        if re.fullmatch(NUMERAL, token):
            value = literal(self._tokens.pop())
            return lambda _: value
        if _is_name(token):
            self._tokens.pop()
            return lambda names: _look_up(token, names)
        raise self._surprise()

    def _call(self, name: str) -> _Formula:
        if self._take("("):
            arguments = [self._nested(self.either)]
            while name in ("min", "max") and self._take(","):
                arguments.append(self._nested(self.either))
            self.expect(")")
        else:
            arguments = [self._nested(self._signed)]
        return lambda names: settled(FUNCTIONS[name](*(each(names) for each in arguments)))

    def _nested(self, rule: Callable[[], _Formula]) -> _Formula:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise BadArithmetic("it is nested too deeply", "嵌套过深")
        formula = rule()
        self._depth -= 1
        return formula


def _folded(
    first: _Formula, steps: list[tuple[Callable[[Number, Number], Number], _Formula]]
) -> _Formula:
    def work_out(names: Names) -> Number:
        value = first(names)
        for apply, operand in steps:
            value = settled(apply(value, operand(names)))
        return value

    return work_out if steps else first


def _is_name(token: str) -> bool:
    return token.isidentifier() and token not in ("and", "or", "not")


def _look_up(name: str, names: Names) -> Number:
    if (value := names.get(name, CONSTANTS.get(name))) is None:
        raise BadArithmetic(f"“{name}” is not a known name", f"无法识别“{name}”")
    return value
