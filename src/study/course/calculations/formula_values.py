"""Works out a formula's tree on numbers, vectors and matrices."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

from study.course.calculations import arrays
from study.course.calculations.arithmetic import REAL_FUNCTIONS
from study.course.calculations.arrays import (
    NumberArray,
    ShapeMismatch,
    entrywise,
    number,
    product,
    reduced,
)
from study.course.calculations.syntax import BESIDE, INDICES, BadArithmetic, Node, out_of_place

Values = Mapping[str, NumberArray]
CONSTANTS = {"e": number(math.e), "pi": number(math.pi)}

_MAX_NESTED_SUMS = 2


class SignMeanings(NamedTuple):
    """What the signs mean on which NumPy and written mathematics differ."""

    # `*` goes entry by entry, and `.T` leaves a vector as it is.
    numpy: bool = False
    # `·` between two vectors is their inner product.
    inner: bool = False


def _mean(entries: Sequence[float]) -> float:
    return math.fsum(entries) / len(entries)


def _extreme(pick: Callable[..., float], first: NumberArray, *others: NumberArray) -> NumberArray:
    return entrywise(pick, first, *others) if others else reduced(pick, first)


def _softmax(scores: NumberArray) -> NumberArray:
    powers = entrywise(math.exp, arrays.column(scores).squeezed)
    return entrywise(operator.truediv, powers, reduced(math.fsum, powers))


def _trace(square: NumberArray) -> NumberArray:
    if not square.is_square:
        raise ShapeMismatch
    return reduced(math.fsum, arrays.diagonal(square))


def _length(array: NumberArray) -> NumberArray:
    if not array.shape:
        raise ShapeMismatch
    return number(float(array.shape[0]))


_ENTRYWISE: dict[str, Callable[..., float]] = {
    **REAL_FUNCTIONS,
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "arcsin": math.asin,
    "arccos": math.acos,
    "arctan": math.atan,
    "log1p": math.log1p,
    "expm1": math.expm1,
    "power": math.pow,
    "multiply": operator.mul,
    "sec": lambda x: 1 / math.cos(x),
    "relu": lambda x: max(x, 0.0),
    "square": lambda x: x * x,
    "softplus": lambda z: math.log1p(math.exp(z)),
    "logaddexp": lambda a, b: math.log(math.exp(a) + math.exp(b)),
}
_REDUCTIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "mean": _mean,
    "prod": math.prod,
}
FUNCTIONS: dict[str, Callable[..., NumberArray]] = {
    **{name: partial(entrywise, function) for name, function in _ENTRYWISE.items()},
    **{name: partial(reduced, combine) for name, combine in _REDUCTIONS.items()},
    "max": partial(_extreme, max),
    "min": partial(_extreme, min),
    "norm": lambda array: number(math.hypot(*array.entries)),
    "softmax": _softmax,
    "diag": arrays.diagonal,
    "transpose": arrays.transposed,
    "dot": product,
    "outer": lambda a, b: product(arrays.column(a), arrays.transposed(arrays.column(b))),
    "inv": arrays.inverse,
    "solve": lambda a, b: product(arrays.inverse(a), b),
    "trace": _trace,
    "ones": arrays.ones,
    "eye": lambda size: arrays.diagonal(arrays.ones(size)),
    "len": _length,
}
_SIGNS: dict[str, Callable[..., NumberArray]] = {
    "-": partial(entrywise, operator.neg),
    "'": arrays.transposed,
    ".T": arrays.transposed,
    "[:,None]": arrays.column,
}
_OPERATORS = {"+": operator.add, "-": operator.sub, "/": operator.truediv, "⊙": operator.mul}


def value_of(tree: Node, values: Values, reading: SignMeanings) -> NumberArray | None:
    """None where it has no real value. Raises BadArithmetic, or ShapeMismatch for shapes."""
    try:
        result = _Evaluation({**CONSTANTS, **values}, reading).value(tree, {})
    except (ArithmeticError, ValueError):
        return None
    return result if all(map(math.isfinite, result.entries)) else None


class _Evaluation(NamedTuple):
    values: Values
    reading: SignMeanings

    def value(self, node: Node, places: Mapping[str, int], depth: int = 0) -> NumberArray:
        """`places` says which row each index stands for, inside so deep a nest of sums."""
        if node.kind == "number":
            return number(float(node.text))
        if node.kind == "name":
            return self.values[node.text]
        if node.text in _REDUCTIONS and (indexed := _indexed(node.parts[:1], places)):
            return self._over_index(node, indexed, places, depth)
        parts = [self.value(part, places, depth) for part in node.parts]
        if node.kind == "call":
            return self._called(node.text, parts, places)
        if node.kind == "comparison":
            raise out_of_place(node.signs[0])
        result = parts[0]
        for sign, operand in zip(node.signs, parts[1:], strict=True):
            result = self._joined(result, sign, operand)
        return result

    def _over_index(
        self, node: Node, indexed: Node, places: Mapping[str, int], depth: int
    ) -> NumberArray:
        if depth == _MAX_NESTED_SUMS:
            raise BadArithmetic("its sums are nested too deeply", "求和嵌套过深")
        whole = self.value(indexed.parts[0], places, depth + 1)
        terms = [
            self.value(node.parts[0], {**places, indexed.text: place}, depth + 1)
            for place in range(whole.shape[0] if whole.shape else 1)
        ]
        return entrywise(lambda *entries: _REDUCTIONS[node.text](entries), *terms)

    def _called(
        self, name: str, arguments: list[NumberArray], places: Mapping[str, int]
    ) -> NumberArray:
        if name in INDICES:
            return _row(arguments[0], places.get(name))
        if name == ".T" and self.reading.numpy and len(arguments[0].shape) < 2:
            return arguments[0]
        function = FUNCTIONS.get(name) or _SIGNS.get(name)
        if function is None:
            raise out_of_place(name)
        try:
            return function(*arguments)
        except (TypeError, ValueError) as error:
            if arguments and isinstance(error, ValueError):
                raise
            raise BadArithmetic(
                f"{name} has the wrong number of arguments", f"{name} 的参数个数不对"
            ) from None

    def _joined(self, left: NumberArray, sign: str, right: NumberArray) -> NumberArray:
        if sign in _OPERATORS:
            return entrywise(_OPERATORS[sign], left, right)
        if sign in ("^", "**"):
            of_matrix = left.is_square and sign == "^"
            return _matrix_power(left, right) if of_matrix else entrywise(math.pow, left, right)
        vectors = len(left.shape) == len(right.shape) == 1
        by_entry = {
            BESIDE: vectors,
            "*": vectors or self.reading.numpy,
            "·": vectors and not self.reading.inner,
            "@": False,
        }
        return entrywise(operator.mul, left, right) if by_entry[sign] else product(left, right)


def _indexed(terms: Sequence[Node], places: Mapping[str, int]) -> Node | None:
    """The subscript that a sum runs over: the first that no outer sum has taken, or else any."""
    found = [node for term in terms for node in term.walk() if node.text in INDICES]
    return min(found, key=lambda node: node.text in places, default=None)


def _row(array: NumberArray, place: int | None) -> NumberArray:
    """Outside a sum, p_i stands for all of p, as in diag(p_i)."""
    if place is None or not array.shape:
        return array
    if place >= array.shape[0]:
        raise ShapeMismatch
    if len(array.shape) == 1:
        return number(array.entries[place])
    return arrays.vector(array.rows[place]).squeezed


def _matrix_power(base: NumberArray, exponent: NumberArray) -> NumberArray:
    times = exponent.entries[0]
    if exponent.shape or abs(times) not in range(1, arrays.MAX_SIZE):
        raise BadArithmetic(
            "a matrix can only be raised to a small whole power", "矩阵只能取较小的整数次幂"
        )
    return reduce(product, [base if times > 0 else arrays.inverse(base)] * int(abs(times)))
