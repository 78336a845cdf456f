"""Which parts of an outcome are compared, and each as numbers without its harmless details."""

import inspect
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from study.grading.api.calls import Arguments, Array, Results, error_size
from study.grading.examples.running.scripts import Outcome, Script, restored

# Ways of looking at a result, the strictest first. An eigenvector has no sign, a set no order.
VIEWS: dict[str, Callable[[Array], Array]] = {
    "as it is": lambda numbers: numbers,
    "unsigned": np.abs,
    "unordered": lambda numbers: np.sort(numbers, axis=None),
    "unsigned and unordered": lambda numbers: np.sort(np.abs(numbers), axis=None),
}
_MISSING = -987654.0
_DEEPEST = 40
_MOST_RESULTS = 8
_PROBES = np.array([[0.3, -0.7, 0.5], [0.9, 0.2, -0.4], [0.6, 0.8, 0.1]])


class Part(NamedTuple):
    """One compared value: what a step returned, or one `among` several results that it returned."""

    key: str
    place: int = 0
    among: int = 0
    view: str = "as it is"
    # Its usual size if that is below 1, so that small results are compared as closely as others.
    scale: float = 1.0
    # The notes give nan here on purpose, as a moving average does at its start.
    has_gaps: bool = False

    @property
    def is_attribute(self) -> bool:
        return self.key.startswith("self.")

    def of(self, outcome: Outcome) -> Any:
        value: Any = outcome.get(self.key)
        is_sequence = isinstance(value, tuple | list | np.ndarray) and np.iterable(value)
        return value[self.place] if is_sequence and len(value) == self.among > 0 else value

    def numbers(self, outcome: Outcome) -> Array:
        numbers = as_numbers(self.of(outcome)) / self.scale
        if self.has_gaps:
            numbers = np.where(np.isnan(numbers), _MISSING, numbers)
        return VIEWS[self.view](numbers)


def results_of(parts: Sequence[Part], outcome: Outcome) -> Results:
    return tuple(part.numbers(outcome) for part in parts)


def returned_numbers(outcome: Outcome) -> Results:
    """What each step returned, for a comparison before the parts are chosen."""
    keys = (key for key in outcome if not key.startswith(("self.", "argument ")))
    return tuple(as_numbers(outcome[key]) for key in keys)


def distance(got: Results, right: Results) -> float:
    """The largest error: absolute near 0, and relative beyond 1."""
    largest = 0.0
    for mine, theirs in zip(got, right, strict=True):
        if mine.shape != theirs.shape:
            return np.inf
        if (differs := mine != theirs).any():
            error = float(error_size(mine, theirs).max(initial=0, where=differs))
            largest = max(largest, error) if error == error else np.inf
    return largest


def as_numbers(value: Any, depth: int = 0) -> Array:
    """Lists, arrays, tables and columns with the same numbers give the same array. Any other
    structure becomes one row of numbers, in which a string is its checksum."""
    if depth > _DEEPEST:
        raise RecursionError("the result holds itself")
    if hasattr(value, "toarray"):
        value = value.toarray()
    elif hasattr(value, "iloc"):
        value = value[sorted(value.columns, key=str)] if value.ndim == 2 else value
        value = value.to_numpy(na_value=np.nan) if value.isna().any(axis=None) else value.to_numpy()
    if isinstance(value, int | float | np.number | np.bool_ | np.ndarray | list | tuple | range):
        try:
            array = np.asarray(value)
        except ValueError:
            array = np.asarray(None)
        if array.dtype.kind == "c":
            array = array.real + np.pi * array.imag
        if array.dtype.kind in "biuf":
            return array.astype(float).squeeze()
    pieces = [as_numbers(piece, depth + 1).ravel() for piece in _pieces(value, depth)]
    return np.concatenate(pieces).squeeze() if pieces else np.zeros(0)


def _pieces(value: Any, depth: int) -> Iterator[Any]:
    def in_order(items: Any) -> list[Any]:
        return sorted(items, key=lambda item: as_numbers(item, depth + 1).ravel().tolist())

    if isinstance(value, Mapping):
        yield from (piece for key in in_order(value) for piece in (key, value[key]))
    elif isinstance(value, Set):
        yield from in_order(value)
    elif isinstance(value, np.ndarray) and not value.ndim:
        yield value.item()
    elif isinstance(value, int):
        yield float(value)
    elif np.iterable(value) and not isinstance(value, str | bytes):
        for item in value.flat if isinstance(value, np.ndarray) else value:
            yield item
            # Marks where an inner list ends, when they are not all of one length.
            yield [-1] * isinstance(item, list)
    elif inspect.isfunction(value):
        needed = value.__code__.co_argcount - len(value.__defaults__ or ())
        yield value(*_PROBES[:needed])
    elif hasattr(value, "__dict__") and not callable(value) and not isinstance(value, str):
        yield {name: each for name, each in vars(value).items() if not callable(each)}
    else:
        yield zlib.crc32(str(value).encode(errors="replace")) % 1_000_000


def parts_to_compare(script: Script, runs: Sequence[tuple[Arguments, Outcome]]) -> list[Part]:
    """What was returned or, with nothing returned, the arguments that were changed. An object's
    attributes count too where its methods give only labels, which hide small errors."""
    outcomes = [outcome for _, outcome in runs]
    keys = [key for key in outcomes[0] if any(each.get(key) is not None for each in outcomes)]
    parts = [
        part
        for key in keys
        if not key.startswith(("self.", "argument "))
        for part in _split(key, [each[key] for each in outcomes])
    ]
    if not parts:
        for name, at in {slot.name: at for at, slot in enumerate(script.slots)}.items():
            part = Part(f"argument {name}")
            before = [(as_numbers(restored(arguments[at])),) for arguments, _ in runs]
            after = [(part.numbers(outcome),) for outcome in outcomes]
            parts += [part] * any(map(_differs, before, after))
    if len(script.methods) > 1 and all(
        _is_coarse(part, each) for part in parts for each in outcomes
    ):
        attributes = [Part(key, view="unordered") for key in keys if key.startswith("self.")]
        parts += [part for part in attributes if all(_is_learnt(part, each) for each in outcomes)]
    return [_measured(part, outcomes) for part in parts]


def _differs(one: Results, other: Results) -> bool:
    return not np.array_equal(one[0], other[0], equal_nan=True)


def _split(key: str, values: list[Any]) -> list[Part]:
    """Several results come in a tuple, or in a list whose items differ in shape."""

    def count_of(value: Any) -> int:
        return len(value) if isinstance(value, tuple | list) else 0

    count = count_of(values[0])
    if not 1 < count <= _MOST_RESULTS or any(count_of(value) != count for value in values):
        return [Part(key)]
    shapes = ({as_numbers(item).shape for item in value} for value in values)
    if isinstance(values[0], tuple) or any(len(each) > 1 for each in shapes):
        return [Part(key, index, count) for index in range(count)]
    return [Part(key)]


def _is_coarse(part: Part, outcome: Outcome) -> bool:
    """Whether it holds labels, or the share of them that are right."""
    numbers = as_numbers(part.of(outcome))
    return bool(re.search("score|accura", part.key) or (numbers == numbers.round()).all())


def _is_learnt(part: Part, outcome: Outcome) -> bool:
    """Whether an attribute holds plain numbers that were not simply given."""
    value = outcome.get(part.key)
    if not isinstance(value, float | np.ndarray | list) or hasattr(value, "iloc"):
        return False
    try:
        size = np.asarray(value, dtype=float).size
    except (TypeError, ValueError):
        return False
    given = [each for key, each in outcome.items() if key.startswith("argument ")]
    is_data = any(
        np.ndim(each) == 2 and np.size(each) == size for each in given if hasattr(each, "ndim")
    )
    return not is_data and not any(each is value for each in given)


def _measured(part: Part, outcomes: Sequence[Outcome]) -> Part:
    values = [part.numbers(outcome) for outcome in outcomes]
    gaps = [np.isnan(numbers).any() for numbers in values]
    is_table = hasattr(part.of(outcomes[0]), "iloc")
    sizes = [abs(v).max(initial=0, where=np.isfinite(v)) for v in values]
    usual = np.median([size for size in sizes if size > 1e-7] or [1])
    return part._replace(
        scale=min(1, float(usual)), has_gaps=is_table or float(np.mean(gaps)) > 0.7
    )
