"""The one grammar of arithmetic and formulas: tokens in, a tree out. Nothing is run as Python."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Literal, NamedTuple

from study.errors import StudyError

MAX_NESTING = 40
NUMERAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
KEYWORDS = ("and", "or", "not")
# The sign between two factors that stand side by side.
BESIDE = " "
INDICES = ("[i]", "[j]", "[k]")
# A sum or a product over the whole term that follows.
BIG_SIGNS = {"∑": "sum", "∏": "prod"}

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_PRODUCTS = ("*", "/", "@", "·", "⊙")
_SUFFIXES = ("'", ".T", "[:,None]", *INDICES)
_BARS = {"|": "abs", "‖": "norm"}


class BadArithmetic(StudyError):
    """Its text says why, as a clause in the learner's language."""


class UnknownName(BadArithmetic):
    def __init__(self, name: str) -> None:
        super().__init__(f"“{name}” is not a known name", f"无法识别“{name}”")


class Node(NamedTuple):
    """A chain or a comparison has a sign between each two of its parts."""

    kind: Literal["number", "name", "call", "chain", "comparison"]
    text: str = ""
    parts: "tuple[Node, ...]" = ()
    signs: tuple[str, ...] = ()

    def walk(self) -> "Iterator[Node]":
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def is_sum(self) -> bool:
        """Whether it is a sum, a mean or a product of many terms."""
        return self.kind == "call" and self.text in ("sum", "mean", "prod")

    @property
    def has_loose_index(self) -> bool:
        """Whether it has a subscript that no sum or diag within it runs over."""
        if self.is_sum or self.text == "diag":
            return False
        return self.text in INDICES or any(part.has_loose_index for part in self.parts)


def parse(tokens: Sequence[str], functions: Container[str], *, tight: bool = False) -> Node:
    """With `tight`, 1/2x is 1/(2x), e^2x is e^(2x), ln a/b is ln(a/b) and ∑a + b is ∑(a + b)."""
    parser = _Parser(tokens, functions, tight)
    tree = parser.either()
    parser.expect("")
    return tree


def out_of_place(token: str) -> BadArithmetic:
    if not token:
        return BadArithmetic("it ends too soon", "算式不完整")
    return BadArithmetic(f"“{token}” is out of place", f"“{token}”不应出现在这里")


def _call(name: str, *arguments: Node) -> Node:
    return Node("call", name, arguments)


def _chain(parts: Sequence[Node], signs: Sequence[str]) -> Node:
    return Node("chain", "", tuple(parts), tuple(signs)) if signs else parts[0]


class _Parser:
    """Recursive descent, from the loosest binding to the tightest."""

    def __init__(self, tokens: Sequence[str], functions: Container[str], tight: bool) -> None:
        self._tokens = ["", "", *reversed(tokens)]
        self._functions, self._tight = functions, tight
        self._depth = 0
        # The bar that would close the innermost bracket, if that is a bar.
        self._bar = ""

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._next in wanted else ""

    def expect(self, token: str) -> None:
        if self._next != token:
            raise out_of_place(self._next)
        self._tokens.pop()

    def either(self) -> Node:
        return self._joined("or", lambda: self._joined("and", self._condition))

    def _joined(self, word: str, operand: Callable[[], Node]) -> Node:
        operands = [operand()]
        while self._take(word):
            operands.append(operand())
        return _call(word, *operands) if len(operands) > 1 else operands[0]

    def _condition(self) -> Node:
        if self._take("not"):
            return _call("not", self._nested(self._condition))
        sides, signs = [self._sum()], []
        while sign := self._take(*_COMPARISONS):
            signs.append(sign)
            sides.append(self._sum())
        return Node("comparison", "", tuple(sides), tuple(signs)) if signs else sides[0]

    def _sum(self) -> Node:
        terms, signs = [self._product()], []
        while sign := self._take("+", "-"):
            signs.append(sign)
            terms.append(self._product())
        return _chain(terms, signs)

    def _product(self) -> Node:
        return _chain(*self._factors())

    def _factors(self) -> tuple[list[Node], list[str]]:
        factors, signs = [self._factor()], []
        while self._next in _PRODUCTS or self._factor_follows():
            signs.append(self._take(*_PRODUCTS) or BESIDE)
            factors.append(self._factor())
        return factors, signs

    def _big_sign(self, name: str) -> Node:
        """It reaches to the last factor with a subscript, or else to the term's next sum."""
        if self._tight:
            return _call(name, self._sum())
        factors, signs = self._factors()
        ends = [at + 1 for at, factor in enumerate(factors) if factor.has_loose_index]
        sums = (at for at, each in enumerate(factors) if at and any(n.is_sum for n in each.walk()))
        end = ends[-1] if ends else next(sums, len(factors))
        whole = _call(name, _chain(factors[:end], signs[: end - 1]))
        return _chain([whole, *factors[end:]], signs[end - 1 :])

    def _factor_follows(self) -> bool:
        """2 ln 2 and 2(1 + e) multiply. Two numbers side by side do not."""
        token = self._next
        opens = token == "(" or token in BIG_SIGNS or (token in _BARS and token != self._bar)
        return opens or _is_name(token)

    def _factor(self) -> Node:
        factors = [self._signed()]
        while self._tight and self._factor_follows():
            if self._next in self._functions or self._next in BIG_SIGNS:
                break
            factors.append(self._signed())
        return _chain(factors, [BESIDE] * (len(factors) - 1))

    def _signed(self) -> Node:
        if sign := self._take("-", "+"):
            operand = self._nested(self._signed)
            return operand if sign == "+" else _call("-", operand)
        base = self._suffixed(self._atom())
        if self._take("%"):
            base = _chain([base, Node("number", "100")], ["/"])
        if sign := self._take("^", "**"):
            return _chain([base, self._nested(self._factor)], [sign])
        return base

    def _suffixed(self, base: Node) -> Node:
        if suffix := self._take(*_SUFFIXES):
            base = _call(suffix, base)
        elif self._next.startswith(".") and self._next[1:] in self._functions:
            base = _call(self._tokens.pop()[1:], base, *self._arguments())
        else:
            return base
        return self._nested(lambda: self._suffixed(base))

    def _atom(self) -> Node:
        if self._take("("):
            return self._until(")")
        if bar := self._take(*_BARS):
            return _call(_BARS[bar], self._until(bar))
        if sign := self._take(*BIG_SIGNS):
            return self._nested(lambda: self._big_sign(BIG_SIGNS[sign]))
        if self._take("\\frac"):
            return _chain([self._nested(self._atom), self._nested(self._atom)], ["/"])
        if self._next in self._functions:
            return self._function(self._tokens.pop())
        if re.fullmatch(NUMERAL, self._next):
            return Node("number", self._tokens.pop())
        if _is_name(self._next):
            return Node("name", self._tokens.pop())
        raise out_of_place(self._next)

    def _until(self, closer: str) -> Node:
        outer, self._bar = self._bar, closer
        inner = self._nested(self.either)
        self._bar = outer
        self.expect(closer)
        return inner

    def _function(self, name: str) -> Node:
        # sin^2 x is a square. sin^-1 x is no reciprocal, so it is refused.
        if self._next == "^" and self._tokens[-2].isdigit():
            self._tokens.pop()
            power = Node("number", self._tokens.pop())
            return _chain([self._nested(lambda: self._function(name)), power], ["**"])
        if self._next == "(":
            return _call(name, *self._arguments())
        argument = self._nested(self._factor)
        if self._tight and self._next == "/" and self._tokens[-2] not in self._functions:
            argument = _chain([argument, self._nested(self._divisor)], ["/"])
        return _call(name, argument)

    def _divisor(self) -> Node:
        self.expect("/")
        return self._factor()

    def _arguments(self) -> list[Node]:
        self.expect("(")
        outer, self._bar = self._bar, ""
        arguments = [] if self._next == ")" else [self._nested(self.either)]
        while self._take(","):
            arguments.append(self._nested(self.either))
        self._bar = outer
        self.expect(")")
        return arguments

    def _nested(self, rule: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise BadArithmetic("it is nested too deeply", "嵌套过深")
        tree = rule()
        self._depth -= 1
        return tree


def _is_name(token: str) -> bool:
    return token == "\\frac" or (token.isidentifier() and token not in KEYWORDS)
