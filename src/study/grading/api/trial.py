"""One run of one check: it calls the solution, and keeps what was tried, expected and got."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from functools import wraps
from inspect import signature
from types import ModuleType
from typing import Any, Protocol

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from study.grading.api.calls import (
    Arguments,
    Call,
    Implementation,
    Results,
    Specification,
    as_results,
    call,
    error_size,
    far,
    right_results,
)
from study.grading.api.display import (
    FEWEST_DIGITS,
    distinguishing_digits,
    shape_text,
    show,
    show_named,
    spaced,
    without_noise,
)
from study.grading.cells import CodePlace
from study.grading.messages import Pitfall, fill
from study.grading.report import Mistake, Problem
from study.language import tr
from study.plot import Plot


class Submission(Protocol):
    """The learner's loaded code, as the checks see it. The worker's `Solution` is one."""

    module: ModuleType

    def find(self, name: str) -> Implementation | Problem: ...
    def explain(self, error: BaseException) -> Problem: ...
    def noting_warnings(self) -> AbstractContextManager[None]: ...


class CaseResult(Struct, frozen=True):
    """One input of a check: what was tried, expected and got."""

    message: str
    tried: str = ""
    expected: str = ""
    got: str = ""
    problem: Problem | None = None
    call: Call | None = None


class CheckAbandoned(Exception):
    """The check cannot go on. The reason is among the trial's failures."""


class Trial:
    def __init__(self, solution: Submission, rng: np.random.Generator) -> None:
        self.rng = rng
        self.plots: list[Plot] = []
        # Rows of text, the header first.
        self.table: list[Sequence[str]] = []
        self.failures: list[CaseResult] = []
        self.remarks: list[str] = []
        # A sentence that the report shows whether or not the check passes.
        self.finding = ""
        # Those that the check's own experiments have shown.
        self.mistakes: list[Mistake] = []
        # What to show if the check passes, in place of its first case.
        self.summary: CaseResult | None = None
        self._solution = solution
        self._first_pass: CaseResult | None = None
        self._passes = 0
        self._latest: Call | None = None

    def compare(
        self, function: Specification, *arguments: Any, tolerance: float | None = None
    ) -> None:
        """The solution must agree with the reference. Try small cases first: the first failure is
        the one shown, while the rest go on to inform the diagnosis."""
        self._judge(self._call(function, arguments), tolerance or function.tolerance)

    def compare_in_turn(self, function: Specification, first: Arguments, second: Arguments) -> None:
        """Compares on the first, the second and the first again, refilling the same arrays."""
        given: Arguments = deepcopy(first)
        earlier = None
        for arguments in first, second, first:
            given = tuple(map(_refilled, given, arguments))
            made = self._call(function, arguments, given)
            self._judge(made, function.tolerance)
            if earlier and _overwritten(earlier, given):
                message = tr(
                    "A later call overwrote the array that an earlier call had returned.",
                    "后一次调用改写了前一次调用返回的数组。",
                )
                now = as_results(earlier.returned, len(function.returns)) or ()
                self._fail(earlier, message, earlier.results or (), now)
            earlier = made

    def call(
        self, function: Specification, *arguments: Any, shapes: Sequence[tuple[int, ...]] = ()
    ) -> Any:
        """The solution's result, or a tuple of them. Ends the check if any has the wrong shape.

        Giving the right `shapes` saves a run of the reference, where that is slow.
        """
        made = self._call(function, arguments)
        fits = made.results and [result.shape for result in made.results] == list(shapes)
        right = (
            made.results
            if made.results and fits and not made.changed
            else right_results(function, arguments)
        )
        if not self._is_well_formed(made, right):
            raise CheckAbandoned
        assert made.results
        return made.results if len(made.results) > 1 else made.results[0]

    def calls_to(self, name: str, function: Specification, *arguments: Any) -> list[Arguments]:
        """What the solution passed, call by call, to the function given as its parameter `name`."""
        at = list(function.parameters).index(name)
        seen: list[Arguments] = []

        @wraps(arguments[at])
        def recording(*values: Any, **named: Any) -> Any:
            seen.append(deepcopy(signature(arguments[at]).bind(*values, **named).args))
            return arguments[at](*values, **named)

        given = deepcopy((*arguments[:at], recording, *arguments[at + 1 :]))
        made = self._call(function, arguments, given)
        if not self._is_well_formed(made, right_results(function, arguments)):
            raise CheckAbandoned
        return seen

    def expect(self, holds: object, message: str, *, tried: str, expected: str, got: str) -> None:
        """Fails the check with this message unless the condition holds."""
        case = CaseResult(message, tried, expected, got, None, self._latest)
        if holds:
            self._pass(case)
        else:
            self.failures.append(case)

    def blame(self, mistake: Pitfall, **fields: object) -> None:
        """Names a mistake that this check has shown, and fills in its message's {fields}."""
        message = spaced(fill(tr(mistake.en, mistake.zh), fields))
        self.mistakes.append(Mistake(mistake.id, message, mistake.card))

    def call_unaided(
        self,
        function: Specification,
        arguments: Arguments,
        shapes: Sequence[tuple[int, ...]],
        earlier: Call | None,
    ) -> Call:
        """Makes a call, or takes an `earlier` one, and checks only `shapes` and finite results."""
        made = self._latest = earlier or self._call(function, arguments)
        if self._is_well_formed(made, tuple(map(np.zeros, shapes))):
            pairs = zip(function.returns, made.results or (), strict=True)
            if not (name := next((n for n, got in pairs if not np.isfinite(got).all()), None)):
                return made
            message = tr(f"Your {name} holds a nan or an inf.", f"你的{name}中有 nan 或 inf。")
            self._fail(made, message, (), made.results or ())
        forms = zip(function.returns, map(shape_text, shapes), strict=True)
        expected = "; ".join(f"{name}: {form}" for name, form in forms)
        self.failures[-1] = replace(self.failures[-1], expected=expected)
        raise CheckAbandoned

    def verdict(self) -> tuple[bool, CaseResult]:
        """Whether the check passed, and the case to show in the report."""
        if self.failures:
            return False, self.failures[0]
        if self.summary:
            return True, self.summary
        if self._first_pass is None:
            raise ValueError("a check must call trial.compare or trial.expect")
        message = tr("As expected.", "符合预期。")
        if self._passes > 1:
            message = tr(f"Right in all {self._passes} cases.", f"{self._passes} 个用例全部正确。")
        return True, replace(self._first_pass, message=message)

    def implementation(self, function: Specification) -> Implementation:
        """The solution's own function. Ends the check if there is none."""
        implementation = self._solution.find(function.name)
        if isinstance(implementation, Problem):
            signature = f"{function.name}({', '.join(function.parameters)})"
            shown = signature, tr("a definition", "已定义"), tr("none", "未定义")
            self.failures.append(CaseResult(implementation.message, *shown, implementation))
            raise CheckAbandoned
        return implementation

    def _call(self, function: Specification, arguments: Arguments, given: Arguments = ()) -> Call:
        implementation = self.implementation(function)
        with self._solution.noting_warnings():
            self._latest = call(function, implementation, arguments, given)
        return self._latest

    def _judge(self, made: Call, tolerance: float) -> None:
        right = right_results(made.function, made.arguments)
        if not made.function.gives_nan and any(np.isnan(result).any() for result in right):
            tried = show_named(made.function.parameters, made.arguments)
            raise ValueError(f"the reference gives nan for {tried}, and gives_nan is not set")
        if not self._is_well_formed(made, right):
            return
        assert made.results
        for name, got, expected in zip(made.function.returns, made.results, right, strict=True):
            if (wrong := far(got, expected, tolerance)).any():
                # A nan counts as the largest.
                worst = np.where(wrong, error_size(got, expected), 0).argmax()
                at = tuple(map(int, np.unravel_index(worst, got.shape)))
                where = f"{name}{list(at) or ''}"
                pair = without_noise(np.array([got[at], expected[at]]))
                digits = distinguishing_digits(pair)
                yours, true = (show(number, digits) for number in pair)
                message = tr(
                    f"Your {where} is {yours}, and should be {true}.",
                    f"你的{where}是 {yours}，应为 {true}。",
                )
                self._fail(made, message, right, made.results, digits)
                return
        self._pass(self._first_pass or _described(made, "", right, made.results))

    def _is_well_formed(self, made: Call, right: Results) -> bool:
        """Records a failure if the call raised, gave wrong shapes or changed an argument."""
        if made.error:
            problem = self._solution.explain(made.error)
            got = type(made.error).__name__
            if problem.line:
                place = CodePlace(problem.line, problem.cell)
                got += tr(f" at {place}", f"（{place}）")
            case = _described(made, problem.message, right, ())
            self.failures.append(replace(case, got=got, problem=problem))
            return False
        if message := _fault_of_form(made, right):
            self._fail(made, message, right, made.results or ())
        return not message

    def _pass(self, case: CaseResult) -> None:
        self._passes += 1
        self._first_pass = self._first_pass or case

    def _fail(
        self, made: Call, why: str, right: Results, got: Results, digits: int = FEWEST_DIGITS
    ) -> None:
        # Only the first is shown, so the rest are not worth putting into words.
        if self.failures:
            self.failures.append(CaseResult(why, call=made))
        else:
            self.failures.append(_described(made, why, right, got, digits))


def _described(
    made: Call, message: str, right: Results, got: Results, digits: int = FEWEST_DIGITS
) -> CaseResult:
    function = made.function
    return CaseResult(
        message,
        tried=show_named(function.parameters, made.arguments),
        expected=show_named(function.returns, map(without_noise, right), digits),
        got=show_named(function.returns, map(without_noise, got), digits) or show(made.returned),
        call=made,
    )


def _fault_of_form(made: Call, right: Results) -> str | None:
    function = made.function
    if made.results is None:
        names = ", ".join(map(str, function.returns))
        if made.returned is None:
            return tr(
                f"{function.name} returned None. Is a return statement missing?",
                f"{function.name} 返回了 None。是不是漏了 return？",
            )
        return tr(
            f"{function.name} must give numbers or arrays of numbers, and just these: {names}.",
            f"{function.name} 应给出数值或数值数组，且只有这几项：{names}。",
        )
    for name, got, expected in zip(function.returns, made.results, right, strict=True):
        if got.shape != expected.shape:
            yours, asked = shape_text(got.shape), shape_text(expected.shape)
            return tr(
                f"Your {name} is {yours}, and should be {asked}.",
                f"你的{name}是{yours}，应为{asked}。",
            )
    if made.changed:
        return tr(
            f"The call modified its argument {made.changed[0]}.",
            f"这次调用修改了参数 {made.changed[0]}。",
        )
    return None


def _refilled(old: Any, new: Any) -> Any:
    if isinstance(old, np.ndarray) and old.shape == np.shape(new) and old.flags.writeable:
        old[...] = new
        return old
    return deepcopy(new)


def _overwritten(earlier: Call, given: Arguments) -> bool:
    if earlier.results is None:
        return False
    values: Any = earlier.returned if len(earlier.results) > 1 else [earlier.returned]
    return any(
        isinstance(now, np.ndarray)
        # A view of an argument was overwritten by the refill, not by the solution.
        and not any(np.may_share_memory(now, arg) for arg in given if isinstance(arg, np.ndarray))
        and not np.array_equal(now.astype(float), then, equal_nan=True)
        for now, then in zip(values, earlier.results, strict=False)
    )
