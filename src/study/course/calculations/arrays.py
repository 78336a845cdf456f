"""Small vectors and matrices of floats, with NumPy's rules for shapes.

NumPy itself takes longer to load than the whole app, and these have a few dozen entries.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from study.course.calculations.syntax import BadArithmetic
from study.language import tr

MAX_SIZE = 12


class ShapeMismatch(BadArithmetic):
    """The formula can be read, but the shapes in it do not go together."""

    def __init__(self) -> None:
        super().__init__("the shapes in it do not fit together", "式中各部分的形状不匹配")


class NumberArray(NamedTuple):
    """A number has the shape (). The entries go row by row."""

    shape: tuple[int, ...]
    entries: tuple[float, ...]

    @property
    def rows(self) -> list[tuple[float, ...]]:
        """A vector is one row."""
        width = self.shape[-1] if self.shape else 1
        return [self.entries[at : at + width] for at in range(0, len(self.entries), width)]

    @property
    def squeezed(self) -> "NumberArray":
        """A row or a column as a plain vector."""
        return NumberArray(tuple(size for size in self.shape if size > 1), self.entries)

    @property
    def is_square(self) -> bool:
        return len(self.shape) == 2 and self.shape[0] == self.shape[1]


def number(value: float) -> NumberArray:
    return NumberArray((), (value,))


def vector(entries: Sequence[float]) -> NumberArray:
    return NumberArray((len(entries),), tuple(entries))


def matrix(rows: Sequence[Sequence[float]]) -> NumberArray:
    return NumberArray((len(rows), len(rows[0])), tuple(entry for row in rows for entry in row))


def column(array: NumberArray) -> NumberArray:
    if len(array.squeezed.shape) != 1:
        raise ShapeMismatch
    return NumberArray((len(array.entries), 1), array.entries)


def entrywise(function: Callable[..., float], *arrays: NumberArray) -> NumberArray:
    """Applies the function to each entry, broadcasting the arrays to one shape."""
    padded = [(1, 1, *array.shape)[-2:] for array in arrays]
    height, width = (max(sizes) for sizes in zip(*padded, strict=True))
    if any(rows not in (1, height) or columns not in (1, width) for rows, columns in padded):
        raise ShapeMismatch
    pairs = list(zip(arrays, padded, strict=True))
    entries = tuple(
        function(*(array.entries[i % rows * wide + j % wide] for array, (rows, wide) in pairs))
        for i in range(height)
        for j in range(width)
    )
    return NumberArray((height, width)[2 - max(len(array.shape) for array in arrays) :], entries)


def transposed(array: NumberArray) -> NumberArray:
    """A vector counts as a column, so its transpose is a row."""
    if not array.shape:
        raise BadArithmetic("a number has no transpose", "标量不能转置")
    if len(array.shape) == 1:
        return NumberArray((1, *array.shape), array.entries)
    return matrix(list(zip(*array.rows, strict=True)))


def product(left: NumberArray, right: NumberArray) -> NumberArray:
    """The matrix product. Two vectors give their inner product; a vector and a row, their outer."""
    if not (left.shape and right.shape):
        return entrywise(float.__mul__, left, right)
    if len(left.shape) == 1 and len(right.shape) == 2 and right.shape[0] == 1:
        left = column(left)
    if left.shape[-1] != right.shape[0]:
        raise ShapeMismatch
    columns = transposed(right).rows
    entries = tuple(
        math.fsum(map(float.__mul__, row, each)) for row in left.rows for each in columns
    )
    return NumberArray((*left.shape[:-1], *right.shape[1:]) if len(entries) > 1 else (), entries)


def diagonal(array: NumberArray) -> NumberArray:
    """The diagonal matrix of a vector, or the diagonal of a square matrix."""
    if array.is_square:
        return vector(array.entries[:: array.shape[0] + 1])
    entries = column(array).entries
    places = range(len(entries))
    return matrix([[entries[i] if i == j else 0.0 for j in places] for i in places])


def ones(size: NumberArray) -> NumberArray:
    if size.shape or size.entries[0] not in range(1, MAX_SIZE + 1):
        raise ShapeMismatch
    return vector([1.0] * int(size.entries[0]))


def inverse(array: NumberArray) -> NumberArray:
    """Gauss-Jordan elimination, with the largest pivot at each step."""
    if not array.is_square:
        raise ShapeMismatch
    size = array.shape[0]
    identity = diagonal(vector([1.0] * size))
    rows = [[*row, *unit] for row, unit in zip(array.rows, identity.rows, strict=True)]
    for at in range(size):
        rows[at:] = sorted(rows[at:], key=lambda row: -abs(row[at]))
        pivot = [entry / rows[at][at] for entry in rows[at]]
        rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return matrix([row[size:] for row in rows])


def reduced(
    combine: Callable[[Sequence[float]], float], array: NumberArray, axis: NumberArray | None = None
) -> NumberArray:
    """Combines all entries, or those along one axis."""
    if axis is None:
        return number(combine(array.entries))
    rank = len(array.shape)
    if axis.shape or axis.entries[0] not in range(-rank, rank):
        raise ShapeMismatch
    lines = array.rows if axis.entries[0] % rank else transposed(array).rows
    return vector([combine(line) for line in lines]).squeezed


def kind_of(array: NumberArray) -> str:
    kinds = tr("a number", "标量"), tr("a vector", "向量"), tr("a matrix", "矩阵")
    return kinds[len(array.squeezed.shape)]
