"""One call of an implementation, with its results as arrays of floats."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from inspect import Parameter
from itertools import islice
from typing import Any, Protocol

import numpy as np
from msgspec import Struct

from study.language import Phrase

Array = np.ndarray[Any, np.dtype[np.float64]]
Results = tuple[Array, ...]
Arguments = tuple[Any, ...]
Implementation = Callable[..., Any]


class Specification(Protocol):
    """The part of a `Function` that says how to call an implementation and judge its results."""

    name: str
    parameters: Mapping[str, Parameter]
    returns: Sequence[Phrase]
    tolerance: float
    gives_nan: bool
    via: Implementation | None

    @property
    def reference(self) -> Implementation: ...


class Call(Struct, frozen=True):
    function: Specification
    arguments: Arguments
    returned: object = None
    # None if it raised, or did not return as many numbers or arrays as it should.
    results: Results | None = None
    error: BaseException | None = None
    # The names of the arguments that it modified.
    changed: tuple[str, ...] = ()


def call(
    function: Specification,
    implementation: Implementation,
    arguments: Arguments,
    given: Arguments | None = None,
) -> Call:
    """Calls the implementation with copies of the arguments: fresh ones, or those `given`."""
    given = given or tuple(map(_copied, arguments))
    started = time.process_time()  # noqa: F841 (`overrun` reads it from the stack.)
    try:
        returned = function.via(implementation, *given) if function.via else implementation(*given)
        results = as_results(returned, len(function.returns))
    except (MemoryError, SystemExit):
        raise
    except BaseException as error:
        return Call(function, arguments, error=error)
    changed = tuple(
        name
        for name, before, after in zip(function.parameters, arguments, given, strict=False)
        if isinstance(before, np.ndarray | list | dict | set) and not _same(before, after)
    )
    return Call(function, arguments, returned, results, changed=changed)


def _copied(value: Any) -> Any:
    """A deep copy. The short cut for arrays of numbers is several times faster."""
    plain = type(value) is np.ndarray and not value.dtype.hasobject
    return value.copy("K") if plain else deepcopy(value)


def right_results(function: Specification, arguments: Arguments) -> Results:
    with np.errstate(all="ignore"):
        right = call(function, function.reference, arguments)
    if right.results is None:
        raise right.error or TypeError(f"{function.name} does not return what `returns` lists")
    return right.results


def as_results(returned: object, count: int) -> Results | None:
    values = [returned]
    if count > 1 and isinstance(returned, Iterable) and not isinstance(returned, Mapping):
        values = list(islice(returned, count + 1))
    results = tuple(array for value in values if (array := _as_array(value)) is not None)
    return results if len(results) == len(values) == count else None


def close(got: Array, right: Array, tolerance: float) -> bool:
    """Same shape, and each number within the tolerance: absolute near 0, relative beyond 1."""
    return got.shape == right.shape and not far(got, right, tolerance).any()


def far(got: Array, right: Array, tolerance: float) -> np.ndarray[Any, np.dtype[np.bool]]:
    same = (got == right) | (np.isnan(got) & np.isnan(right))
    return np.asarray(~((error_size(got, right) <= tolerance) | same))


def error_size(got: Array, right: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(got - right) / np.maximum(1, np.abs(right)))


class Inconclusive(Exception):
    """The solution raised or returned no numbers, so an experiment shows nothing."""


class Probe:
    """The learner's function, for a symptom to experiment on."""

    def __init__(self, function: Specification, implementation: Implementation) -> None:
        self._function = function
        self._implementation = implementation

    def __call__(self, *arguments: Any) -> Any:
        """Its result, or a tuple of them. Axes of length 1 are dropped, so a column will do."""
        return _unpacked(self._results(arguments))

    def expected(self, *arguments: Any) -> Any:
        """The reference's result, in the same form."""
        return _unpacked(right_results(self._function, arguments))

    def error(self, *arguments: Any) -> BaseException | None:
        """What it raises, if anything."""
        return call(self._function, self._implementation, arguments).error

    def is_right(self, *arguments: Any) -> bool:
        pairs = zip(self._results(arguments), right_results(self._function, arguments), strict=True)
        return all(close(a.squeeze(), b.squeeze(), self._function.tolerance) for a, b in pairs)

    def _results(self, arguments: Arguments) -> Results:
        made = call(self._function, self._implementation, arguments)
        if made.results is None:
            raise Inconclusive from made.error
        return made.results


def _unpacked(results: Results) -> Any:
    squeezed = tuple(result.squeeze() for result in results)
    return squeezed if len(squeezed) > 1 else squeezed[0]


def _as_array(value: object) -> Array | None:
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":
            numbers = all(hasattr(item, "__float__") for item in array.flat)
        else:
            numbers = array.dtype.kind in "biuf"
        return array.astype(float) if numbers else None
    except (TypeError, ValueError, OverflowError):
        return None


def _same(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return bool(before.shape == after.shape and before.tobytes() == after.tobytes())
    # A copy of a set may list its items in another order, and nan is not equal to itself.
    with suppress(Exception):
        if before == after:
            return True
    return repr(before) == repr(after)
