"""Builds the checks of a prepared exercise from its plans. Its checks.py calls this."""

import inspect
import pickle
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from study.grading.api.calls import Arguments, Implementation, call, right_results
from study.grading.api.function import Check, Function
from study.grading.api.trial import CaseResult, Trial
from study.grading.examples.checking.call_text import call_lines, clipped, python_text
from study.grading.examples.checking.course_checks import course_function
from study.grading.examples.plan import PLAN_FILE, TOLERANCE, Example, GradingPlan, rows_of
from study.grading.examples.running.namespace import compiled, new_namespace, publish
from study.grading.examples.running.results import Part, distance, results_of
from study.grading.examples.running.scripts import Outcome
from study.grading.guard import Forbidden, guard
from study.grading.messages import Messages
from study.grading.report import Problem
from study.language import Phrase

messages = Messages(__file__)

_MISFITS = ValueError | TypeError | LookupError | AttributeError


def functions_of(checks_file: str) -> dict[str, Function]:
    folder, namespace = Path(checks_file).parent, new_namespace()
    code = (folder / "reference.py").read_text("utf-8")
    # Notes pause to animate a plot, and preparing did not wait for that either.
    time.sleep = lambda seconds: None
    with chdir(folder), guard():
        exec(compiled(code), namespace)
    publish(namespace)
    plans: list[GradingPlan] = pickle.loads((folder / PLAN_FILE).read_bytes())
    functions = []
    for plan in plans:
        name = plan.script.name
        notes = _NoteChecks(plan, namespace[name], code)
        if plan.course and not plan.accepted and (course := course_function(plan.course, name)):
            course.checks = [replace(each, second_chance=notes.excuse) for each in course.checks]
            functions.append(course)
        functions.append(notes.function)
    return {f"function{at}": function for at, function in enumerate(functions)}


class _NoteChecks:
    def __init__(self, plan: GradingPlan, reference: Implementation, code: str) -> None:
        self._plan, self._reference, self._code = plan, reference, code
        self._by_rows: dict[int, list[Example]] = {}
        for example in [each for each in plan.examples if not each.ties] or plan.examples:
            self._by_rows.setdefault(rows_of(example.arguments), []).append(example)
        # Of the latest call, as it was before it became numbers.
        self._outcome: Outcome = {}
        self._other_plans: dict[Implementation, GradingPlan | None] = {}

        def via(implementation: Implementation, *arguments: Any) -> Any:
            return self._perform(implementation, arguments)

        names = _parameter_names(plan)
        kind = inspect.Parameter.POSITIONAL_ONLY
        parameters = [inspect.Parameter(name, kind) for name in ("_implementation", *names)]
        via.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        columns = zip(*(example.arguments for example in plan.examples), strict=True)
        self.function = function = Function(
            reference,
            self._example,
            via=via,
            returns=[_result_name(part) for part in plan.parts],
            sizes=sorted(self._by_rows),
            tolerance=TOLERANCE,
            mean=plan.is_a_mean and min(self._by_rows) > 1,
            settings=[n for n, c in zip(names, columns, strict=True) if {*map(type, c)} == {float}],
        )
        function.name = plan.script.name
        same, finite = messages.phrases("same-results", "stays-finite")
        function.checks = [Check("notes", same, self._agree, "random", self._agree_elsewhere)]
        if plan.extremes:
            function.checks.append(Check("finite", finite, self._stay_finite, "extreme"))

    def _example(self, rng: np.random.Generator, rows: int) -> Arguments:
        examples = self._by_rows[min(self._by_rows, key=lambda size: abs(size - rows))]
        return examples[rng.integers(len(examples))].arguments

    def _perform(self, implementation: Implementation, arguments: Arguments) -> Any:
        script, parts = self._plan.script, self._plan.parts
        try:
            with guard():
                self._outcome = outcome = script.perform(implementation, arguments)
        except Forbidden as act:
            error = PermissionError(messages.text("stopped", act=act.description))
            raise error.with_traceback(sys.exc_info()[2]) from None
        results = list(results_of(parts, outcome))
        if implementation is not self._reference and any(part.is_attribute for part in parts):
            # An object may keep what it learns under other names, or in another form.
            with guard():
                right = results_of(parts, script.perform(self._reference, arguments))
            for at, part in enumerate(parts):
                is_other = part.of(outcome) is None or results[at].shape != right[at].shape
                results[at] = right[at] if part.is_attribute and is_other else results[at]
        return tuple(results) if len(results) > 1 else results[0]

    def _differing(self, trial: Trial) -> Iterator[tuple[Example, CaseResult]]:
        for at, example in enumerate(self._plan.examples):
            others = [*example.ties, *(results[at] for results in self._plan.accepted)]
            trial.compare(self.function, *example.arguments, tolerance=example.tolerance)
            failure = trial.failures.pop() if trial.failures else None
            got = failure.call.results if failure and failure.call else None
            is_right = got and any(distance(got, each) <= example.tolerance for each in others)
            if failure and not is_right:
                yield example, failure

    def _agree(self, trial: Trial) -> None:
        differing, examples = list(self._differing(trial)), self._plan.examples
        example = differing[0][0] if differing else examples[0]
        shown = self._described(example.arguments, trial, example.tolerance)
        if not differing:
            name = "agrees-or-accepted" if self._plan.accepted else "agrees"
            trial.summary = replace(shown, message=messages.text(name, count=len(examples)))
            return
        if self._plan.is_doubtful and len(differing) == len(examples):
            trial.remarks.append(messages.text("guessed-inputs", name=self._plan.script.name))
        first, *rest = (failure for _, failure in differing)
        if not first.problem:
            message = messages.text("differs", count=len(differing), total=len(examples))
            first = replace(first, message=message, got=shown.got)
        trial.failures += [replace(first, tried=shown.tried, expected=shown.expected), *rest]
        made = (failure.call.results or () for _, failure in differing if failure.call)
        is_nothing = all(self._outcome.get(part.key) is None for part in self._plan.parts)
        if is_nothing or not all(np.isfinite(each).all() for results in made for each in results):
            # A problem, like an error, is nothing that the learner can call right too.
            problem = Problem("no-number", messages.text("no-number"))
            trial.failures.append(CaseResult(problem.message, problem=problem))

    def _agree_elsewhere(self, trial: Trial) -> None:
        rewrite = trial.implementation(self.function)
        if rewrite not in self._other_plans:
            self._other_plans[rewrite] = self._other_plan(trial, rewrite)
        if plan := self._other_plans[rewrite]:
            _NoteChecks(plan, self._reference, self._code)._agree(trial)
            trial.remarks.append(messages.text("other-inputs"))
        else:
            trial.failures.append(CaseResult(""))

    def _other_plan(self, trial: Trial, rewrite: Implementation) -> GradingPlan | None:
        """For a rewrite that most inputs do not fit, or that differs on most guessed ones."""
        calls = [failure.call for _, failure in self._differing(trial) if failure.call]
        misfits = sum(isinstance(each.error, _MISFITS) for each in calls)
        differences = 0 if self._plan.is_from_demos else sum(not each.error for each in calls)
        if 2 * (misfits + differences) <= len(self._plan.examples):
            return None
        # Deferred: it takes 30 ms to load, and a right rewrite seldom needs it.
        from study.grading.examples.other_reading import plan_for_other_reading

        return plan_for_other_reading(self._plan, self._code, rewrite, differences > misfits)

    def excuse(self, trial: Trial) -> None:
        """Passes a check from the course if the rewrite is right for another kind of argument."""
        self._agree_elsewhere(trial)
        trial.remarks.clear()
        trial.summary = CaseResult(messages.text("does-not-apply"))

    def _stay_finite(self, trial: Trial) -> None:
        implementation = trial.implementation(self.function)
        for arguments, is_required in self._plan.extremes:
            with np.errstate(all="ignore"):
                made = call(self.function, implementation, arguments)
            overflowed = isinstance(made.error, ArithmeticError) or "domain" in str(made.error)
            if overflowed or any(not np.isfinite(result).all() for result in made.results or ()):
                shown = replace(self._described(arguments, trial), call=made)
                if is_required and not self._plan.accepted:
                    trial.failures.append(replace(shown, message=messages.text("not-finite")))
                elif not trial.remarks:
                    remark = messages.text("not-finite-remark", tried=shown.tried, got=shown.got)
                    trial.remarks.append(remark)
        tried, finite, not_finite = map(messages.text, ("extremes", "finite", "see-remark"))
        got = not_finite if trial.remarks else finite
        trial.summary = CaseResult(got, tried, finite, got)

    def _described(
        self, arguments: Arguments, trial: Trial, tolerance: float = TOLERANCE
    ) -> CaseResult:
        """The call and, of its results, the first on which the notes and the rewrite differ."""
        with np.errstate(all="ignore"):
            right, notes = right_results(self.function, arguments), self._outcome
            with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
                made = call(self.function, trial.implementation(self.function), arguments)
        parts = self._plan.parts
        pairs = zip(parts, right, made.results or (), strict=False)
        part = next((p for p, a, b in pairs if distance((b,), (a,)) > tolerance), parts[0])
        tried = []
        for key, lines in call_lines(self._plan.script, arguments):
            tried += lines
            if key == part.key:
                break
        is_returned = " " not in part.key.strip() and not part.is_attribute
        label = "" if is_returned else f"{part.key.removeprefix('argument ')} = "
        expected, got = (
            label + clipped(python_text(o.get(part.key))) for o in (notes, self._outcome)
        )
        return CaseResult(
            "", "; ".join(tried), expected, type(made.error).__name__ if made.error else got
        )


def _parameter_names(plan: GradingPlan) -> list[str]:
    """A name that an earlier step has too gets its own step's number."""
    names: list[str] = []
    for slot in plan.script.slots:
        names.append(f"{slot.name}_{slot.step}" if slot.name in names else slot.name)
    return names


def _result_name(part: Part) -> Phrase:
    key = part.key.strip().removeprefix("argument ")
    if part.among:
        return Phrase(f"{key} result {part.place + 1}".strip(), f"{key}第 {part.place + 1} 个结果")
    return Phrase(key or "result", key or "结果")
