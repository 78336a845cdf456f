"""Finds out, by running it, whether a right function only hands its work to ready-made code."""

import builtins
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from study.grading.api.calls import Array, Call, as_results, call, close
from study.grading.api.function import Function
from study.grading.problems import messages
from study.grading.worker.error_messages import is_own
from study.grading.worker.loading import Solution


def ready_made_remark(function: Function, solution: Solution) -> str | None:
    """A remark if the function runs a reference, or a library's version of itself.

    A library function is that if it is given the arguments and nothing else, returns the answer,
    and the learner's answer changes when its does. One that is a building block, or that only
    serves to check the learner's own answer, does not meet all three. Classes cannot be tried in
    that way, so the exercise names them.
    """
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        experiment = _Experiment(function, solution)
        honest = experiment.run()
        if experiment.ran_reference:
            return messages.text("used-reference", name=function.name)
        if experiment.ran_named:
            return messages.text("used-library", name=function.name, library=experiment.ran_named)
        answer = np.sort(np.concatenate(honest.results or (), axis=None))
        for library, (given, returned) in experiment.calls.items():
            if (
                given == experiment.numbers
                and close(np.sort(np.concatenate(returned, axis=None)), answer, function.tolerance)
                and library.rpartition(".")[2] not in _names_in(function.reference)
                and _differs(_Experiment(function, solution, library).run(), honest)
            ):
                return messages.text("used-library", name=function.name, library=library)
    return None


def _names_in(reference: Any) -> tuple[str, ...]:
    """The names that the reference uses. A solution may call these without a remark."""
    return reference.__code__.co_names if hasattr(reference, "__code__") else ()


def _differs(falsified: Call, honest: Call) -> bool:
    pairs = zip(falsified.results or (), honest.results or (), strict=False)
    return any(not close(a, b, honest.function.tolerance) for a, b in pairs)


def _numbers(value: object) -> set[float]:
    return {number for array in as_results(value, 1) or () for number in array.ravel().tolist()}


class _Experiment:
    """One call of the learner's function, with a stand-in for each library that it can reach."""

    def __init__(self, function: Function, solution: Solution, falsified: str = "") -> None:
        self._function, self._solution, self._falsified = function, solution, falsified
        size = function.sizes[len(function.sizes) // 2]
        self._arguments = function.example(np.random.default_rng(0), size)
        self.numbers = set[float]().union(*map(_numbers, self._arguments))
        # By library function: the numbers that it was given, and what it returned.
        self.calls: dict[str, tuple[set[float], list[Array]]] = {}
        self._building_blocks: set[str] = set()
        self.ran_reference = False
        # The first to run of those that the exercise names as ready-made.
        self.ran_named = ""

    def run(self) -> Call:
        with self._standing_in():
            implementation = getattr(self._solution.module, self._function.name)
            return call(self._function, implementation, self._arguments)

    def observe(self, name: str, real: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
        if name in self._building_blocks:
            return real(*args, **options)
        inputs = [*args, *options.values()]
        # A whole number, such as an axis, may be a setting and need not come from the arguments.
        data = [_numbers(value) for value in inputs if not isinstance(value, int | str | None)]
        given = set[float]().union(*data)
        runs_other_code = any(
            callable(v) and all(v is not a for a in self._arguments) for v in inputs
        )
        returned = real(*args, **options)
        results = as_results(returned, 1)
        if runs_other_code or not results or not given <= self.numbers:
            self._building_blocks.add(name)
            return returned
        seen = self.calls.setdefault(name, (set(), []))
        seen[0].update(given)
        seen[1].extend(results)
        return returned + 1 if name == self._falsified else returned

    def stand_in(self, value: Any, name: str) -> Any:
        """Wraps a library's module or function, but not its classes or NumPy's arithmetic."""
        if isinstance(value, ModuleType):
            return _StandIn(value, value.__name__, self)
        arithmetic = name.startswith("numpy.") and (isinstance(value, np.ufunc) or value is np.dot)
        if not callable(value) or isinstance(value, type) or arithmetic:
            return value
        return _StandIn(value, name, self)

    @contextmanager
    def _standing_in(self) -> Iterator[None]:
        real_import, tracer = builtins.__import__, sys.gettrace()
        saved: list[tuple[dict[str, Any], dict[str, Any]]] = []
        entered: set[str] = set()

        def enter(names: dict[str, Any]) -> None:
            saved.append((names, names.copy()))
            for key, value in saved[-1][1].items():
                if name := self._library_name(value, key):
                    names[key] = self.stand_in(value, name)

        def on_call(frame: FrameType, *_: object) -> None:
            file = frame.f_code.co_filename
            owner = frame.f_code.co_qualname.partition(".")[0]
            if owner in self._function.ready_made and not is_own(file, self._solution.path):
                package = frame.f_globals["__name__"].partition(".")[0]
                self.ran_named = self.ran_named or f"{owner} ({package})"
            if file not in entered:
                entered.add(file)
                if frame.f_code.co_name == "<module>":
                    entered.remove(file)
                elif self._is_reference(file):
                    self.ran_reference = True
                elif is_own(file, self._solution.path) and all(
                    frame.f_globals is not names for names, _ in saved
                ):
                    enter(frame.f_globals)

        def import_stand_in(name: str, importer: Any = None, *rest: Any, **options: Any) -> Any:
            module = real_import(name, importer, *rest, **options)
            ours = any(importer is names for names, _ in saved) and self._library_name(module, "")
            return self.stand_in(module, name) if ours else module

        try:
            enter(vars(self._solution.module))
            builtins.__import__ = import_stand_in  # type: ignore[assignment]
            sys.settrace(on_call)
            yield
        finally:
            sys.settrace(tracer)
            builtins.__import__ = real_import
            for names, before in saved:
                names.update(before)

    def _is_reference(self, file: str) -> bool:
        path = Path(file)
        in_an_exercise = path.name == "reference.py" and path.with_name("checks.py").exists()
        return in_an_exercise and path != self._solution.path

    def _library_name(self, value: Any, key: str) -> str | None:
        """The shortest dotted name under which an installed library offers the value."""
        if isinstance(value, ModuleType):
            return value.__name__ if self._is_library(value) else None
        name = getattr(value, "__name__", key) if callable(value) else None
        if not isinstance(name, str) or getattr(value, "__module__", "") == "__solution__":
            return None
        homes = [
            home
            for home, module in list(sys.modules.items())
            if type(module) is ModuleType and vars(module).get(name) is value
        ]
        homes = [home for home in homes if self._is_library(sys.modules[home])]
        return f"{min(homes, key=len)}.{name}" if homes else None

    def _is_library(self, module: ModuleType) -> bool:
        file = getattr(module, "__file__", None) or ""
        return not is_own(file, self._solution.path) and not module.__name__.startswith("folder:")


class _StandIn:
    """Behaves like a library's module or function, and shows the experiment each call."""

    def __init__(self, real: Any, name: str, experiment: _Experiment) -> None:
        self.__real, self.__name, self.__experiment = real, name, experiment

    def __getattr__(self, name: str) -> Any:
        value = self.__experiment.stand_in(getattr(self.__real, name), f"{self.__name}.{name}")
        setattr(self, name, value)
        return value

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        return self.__experiment.observe(self.__name, self.__real, *args, **options)
