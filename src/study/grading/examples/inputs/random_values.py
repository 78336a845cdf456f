"""Draws arguments of a given kind and shape, so that those of one call fit together."""

import re
from collections.abc import Callable
from enum import Enum
from importlib import import_module
from string import ascii_letters
from typing import Any

import numpy as np

Shape = tuple[int, ...]
Numbers = np.ndarray[Any, Any]

# n counts rows, m the rows of a second table, d features, k classes and h hidden units. They differ
# within a call, since equal lengths hide a confusion of axes.
_SIZES = [
    dict(zip("nmdkh", sizes, strict=True))
    for sizes in (
        *((13, 7, 4, 3, 6), (4, 5, 2, 3, 6), (5, 4, 3, 2, 6), (7, 9, 2, 3, 4), (9, 6, 3, 5, 2)),
        *((20, 11, 4, 2, 3), (31, 8, 3, 4, 5), (11, 6, 5, 2, 4), (44, 15, 2, 3, 5)),
    )
]
# The numbers of the draws that are made only to show a slip which ordinary ones hide.
UNUSUAL_DRAWS = range(46, 58)
_COLUMNS = ascii_letters
_WORDS = ("the", "cat", "dog", "sat", "ran", "on", "a", "mat", "Big", "red")


class Layout(Enum):
    """How notes arrange their data."""

    ROWS = "rows"
    # Vectors have the shape (n, 1).
    COLUMNS = "columns"
    # Each example is a column.
    TRANSPOSED = "transposed"
    LISTS = "lists"
    PANDAS = "pandas"
    # As np.matrix, with the weights in a row or in a column.
    MATRIX = "matrix"
    MATRIX_COLUMNS = "matrix-columns"


class Draw:
    """What the arguments of one call share: their sizes, and what each row is like."""

    def __init__(self, number: int, features: int | None = None) -> None:
        self.number = number
        self.rng = np.random.default_rng(number)
        self.sizes = dict(_SIZES[number % len(_SIZES)])
        if features:
            self.sizes["d"] = features
            self.sizes["n"] += features * (self.sizes["n"] <= features)
        self.spread = (1, 1, 0.4, 2.5, 1)[number % 5]
        # Long enough for a loop to reach what it does every hundred steps.
        self.is_long = number % 7 == 5
        is_unusual = number in UNUSUAL_DRAWS
        self.sets_every_option = is_unusual
        self.repeats_a_row = is_unusual and number % 2 == 0
        # Large numbers, such as a demo's house prices, can leave a sigmoid at 0 or 1 throughout.
        self.is_small = is_unusual and number % 4 < 2
        # By the parameter's name.
        self.values: dict[str, Any] = {}
        self._scores: dict[int, Numbers] = {}
        self._labelled: set[int] = set()

    def size(self, length: str) -> int:
        """The value of a length such as "n", "3" or "d+1"."""
        return sum(
            int(sign + "1") * (self.sizes.get(term) or int(term))
            for sign, term in re.findall(r"([+-]?)(\w+)", length)
        )

    def scores(self, rows: int) -> Numbers:
        """A number for each row, which its features reveal and its label follows."""
        if rows not in self._scores:
            signs = np.where(np.arange(rows) < rows * self.rng.uniform(0.3, 0.7), -1, 1)
            self._scores[rows] = self.rng.permutation(signs * self.rng.uniform(0.4, 2, rows))
        return self._scores[rows]

    def labels(self, rows: int, classes: int) -> Numbers:
        """Every class occurs. In most draws the first labels are separable; later ones are not."""
        scores = self.scores(rows)
        if classes == 2:
            labels = (scores > 0).astype(int)
        else:
            labels = ((scores.argsort().argsort() / max(1, rows)) ** 1.2 * classes).astype(int)
        if rows in self._labelled or self.number % 3 == 2:
            changed = self.rng.random(rows) < (0.4 if rows in self._labelled else 0.15)
            labels = np.where(changed, self.rng.integers(classes, size=rows), labels)
        self._labelled.add(rows)
        return labels

    def uniform(self, low: float, high: float, shape: Shape = ()) -> Numbers:
        """With few digits, so that a report can show them in full."""
        digits = 2 - min(0, int(np.floor(np.log10(abs(high - low) or 1) + 0.5))) + (len(shape) > 0)
        return np.round(self.rng.uniform(low, high, shape), digits)

    def reals(self, shape: Shape, scale: float = 1) -> Numbers:
        magnitudes = self.uniform(0.05 * scale, 2 * scale, shape)
        return np.asarray(magnitudes * self.rng.choice([-1, 1, 1][: 2 + self.number % 2], shape))


# Makes one argument.
Maker = Callable[[Draw, Layout], Any]


def _features(draw: Draw, shape: Shape) -> Numbers:
    table = draw.reals(shape)
    if len(shape) == 2:
        direction = np.cos(2.0 * np.arange(shape[1]))
        direction /= np.linalg.norm(direction)
        table += np.outer(draw.scores(shape[0]) - table @ direction, direction)
    return np.round(table * draw.spread, 3)


def _one_each(make: Callable[[Draw, int], Numbers]) -> Callable[[Draw, Shape], Numbers]:
    return lambda draw, shape: make(draw, int(np.prod(shape))).reshape(shape)


def _distribution(draw: Draw, shape: Shape) -> Numbers:
    weights = draw.rng.uniform(0.3, 3, shape)
    shares = np.round(weights / weights.sum(-1, keepdims=True), 3)
    shares[..., -1] = np.round(1 - shares[..., :-1].sum(-1), 3)
    return np.asarray(shares)


def _covariance(draw: Draw, shape: Shape) -> Numbers:
    root = np.round(draw.reals(shape, 0.5), 1)
    return np.round(root @ root.swapaxes(-1, -2) + 0.5 * np.eye(shape[-1]), 2)


def _categories(draw: Draw, shape: Shape) -> Numbers:
    return np.asarray(draw.rng.integers(0, 2 + draw.number % 2, shape))


def _with_labels(make: Callable[[Draw, Shape], Numbers]) -> Callable[[Draw, Shape], Numbers]:
    def table(draw: Draw, shape: Shape) -> Numbers:
        labels = draw.labels(shape[0], min(3, draw.sizes["k"]))
        return np.column_stack([make(draw, (shape[0], shape[1] - 1)), labels])

    return table


def _child_labels(draw: Draw, side: int) -> Numbers:
    """One side of a split of the labels that were drawn first."""
    rows = draw.sizes["n"]
    whole = next((v for v in draw.values.values() if np.shape(v)[:1] == (rows,)), None)
    return np.split(draw.labels(rows, 2) if whole is None else np.ravel(whole), [rows // 3])[side]


def _member(draw: Draw, _: Shape) -> Any:
    """A value that stands twice in the array that was drawn first, such as a mark for a gap."""
    array = next(each for each in draw.values.values() if isinstance(each, np.ndarray))
    array.flat[-1] = array.flat[1]
    return array.flat[1]


KINDS: dict[str, Callable[[Draw, Shape], Any]] = {
    "real": lambda draw, shape: draw.reals(shape, draw.spread),
    "weight": lambda draw, shape: draw.reals(shape, 0.5),
    "positive": lambda draw, shape: draw.uniform(0.3, 3, shape),
    "probability": lambda draw, shape: draw.uniform(0.1, 0.9, shape),
    "rate": lambda draw, shape: draw.uniform(0.02, 0.15, shape),
    "tiny": lambda draw, shape: np.full(shape, 1e-6),
    "percent": lambda draw, shape: draw.rng.integers(5, 45, shape),
    "price": lambda draw, shape: np.round(
        100 * np.exp(np.atleast_1d(draw.reals(shape, 0.03)).cumsum(0)), 2
    ).reshape(shape),
    "return": lambda draw, shape: draw.reals(shape, 0.04),
    "count": lambda draw, shape: draw.rng.integers(2, 5, shape),
    "odd": lambda draw, shape: draw.rng.choice([3, 3, 5, 1], shape),
    "whole": lambda draw, shape: draw.rng.integers(1, 10, shape),
    "steps": lambda draw, shape: draw.rng.integers(
        *(101, 220) if draw.is_long else (1, 2) if draw.number % 5 == 3 else (3, 15), shape
    ),
    "index": lambda draw, shape: draw.rng.integers(0, 2, shape),
    "rows": lambda draw, shape: draw.rng.permutation(draw.sizes["n"])[: shape[0]],
    "plus-or-minus": lambda draw, shape: draw.rng.choice([-1, 1], shape),
    "flag": lambda draw, shape: draw.rng.random(shape) < 0.5,
    "category": _categories,
    "features": _features,
    "incomplete": lambda draw, shape: np.where(
        draw.rng.random(shape) < 0.2, np.nan, _features(draw, shape)
    ),
    "design": lambda draw, shape: np.insert(_features(draw, (shape[0], shape[1] - 1)), 0, 1, 1),
    "table": _with_labels(_features),
    "label-first-table": lambda draw, shape: np.roll(KINDS["table"](draw, shape), 1, axis=1),
    "classes": lambda draw, shape: np.arange(shape[0]),
    "category-table": _with_labels(_categories),
    "target": _one_each(lambda draw, n: np.round(draw.scores(n) + draw.reals((n,), 0.4) + 0.5, 2)),
    "binary": _one_each(lambda draw, n: draw.labels(n, 2)),
    "sign": _one_each(lambda draw, n: 2 * draw.labels(n, 2) - 1),
    "label": _one_each(lambda draw, n: draw.labels(n, draw.sizes["k"])),
    "label-from-1": _one_each(lambda draw, n: draw.labels(n, draw.sizes["k"]) + 1),
    "member": _member,
    "left": lambda draw, shape: _child_labels(draw, 0),
    "right": lambda draw, shape: _child_labels(draw, 1),
    "one-hot": lambda draw, shape: np.eye(shape[1], dtype=int)[draw.labels(*shape)],
    "distribution": _distribution,
    "covariance": _covariance,
    "orthogonal": lambda draw, shape: np.linalg.qr(draw.reals(shape))[0],
    "ascending": lambda draw, shape: np.sort(draw.uniform(0.05, 0.95, shape)),
    "named-weights": lambda draw, shape: {"W": draw.reals(shape), "b": draw.reals(shape[1:])},
    "layers": lambda draw, shape: [draw.sizes[length] for length in "dhk"],
    "word": lambda draw, shape: draw.rng.choice(_WORDS, shape).tolist(),
    "vocabulary": lambda draw, shape: sorted(draw.rng.choice(_WORDS, 8, replace=False).tolist()),
    "text": lambda draw, shape: np.apply_along_axis(
        lambda words: np.array(" ".join(words), object),
        -1,
        draw.rng.choice(_WORDS, (*shape, draw.rng.integers(4, 9))),
    ).tolist(),
    "column": lambda draw, shape: _COLUMNS[draw.number % 2],
    "columns": lambda draw, shape: list(_COLUMNS[:2]),
    "last-column": lambda draw, shape: "label",
}


def maker_of(kind: str, lengths: list[str]) -> Maker:
    """The lengths are those of the rows layout. A "size" is the value of its one length."""

    def make(draw: Draw, layout: Layout) -> Any:
        shape = tuple(map(draw.size, lengths))
        value = shape[0] if kind == "size" else KINDS[kind](draw, shape)
        if not isinstance(value, np.ndarray | np.generic):
            return value
        if not value.ndim:
            return value.item()
        made = _arranged(np.asarray(value), layout, lengths[0][0] in "nm", kind.endswith("table"))
        if kind in ("price", "return") and hasattr(made, "iloc"):
            made.index = pandas().date_range("2024-10-01", periods=len(made), freq="12D")
        return made

    return make


def _arranged(array: Numbers, layout: Layout, by_row: bool, is_labelled: bool) -> Any:
    if layout is Layout.LISTS:
        return array.tolist()
    if layout is Layout.ROWS or array.ndim > 2:
        return array
    if layout is Layout.PANDAS:
        if not by_row:
            return array
        if array.ndim == 1:
            return pandas().Series(array)
        names = [*_COLUMNS[: array.shape[1] - is_labelled], *["label"] * is_labelled]
        return pandas().DataFrame(array, columns=names)
    if array.ndim == 2:
        array = array.T.copy() if layout is Layout.TRANSPOSED else array
    elif layout is (Layout.TRANSPOSED if by_row else Layout.MATRIX):
        array = array[None, :]
    else:
        array = array[:, None]
    return np.asmatrix(array) if layout in (Layout.MATRIX, Layout.MATRIX_COLUMNS) else array


def pandas() -> Any:
    """Only notes that import pandas need it, and it may not be installed."""
    return import_module("pandas")
