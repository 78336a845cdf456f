"""Runs an exercise's checks on a solution, and makes the report."""

import ast
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from study.grading.api.display import spaced
from study.grading.api.function import Check
from study.grading.api.suite import Suite, run_check
from study.grading.api.trial import Trial
from study.grading.problems import problem_of
from study.grading.protocol import CheckDone, Loaded, Message, ReportSoFar
from study.grading.report import CheckResult, Report
from study.grading.worker.error_messages import explain
from study.grading.worker.loading import Solution
from study.grading.worker.ready_made import ready_made_remark

Listener = Callable[[Message], None]


def grade_code(
    suite: Suite, code: str, path: Path, seed: int, tell: Listener = lambda message: None
) -> Report:
    try:
        solution = Solution(code, path, suite)
    except BaseException as error:
        return Report(False, seed, problem=explain(error, path))
    tell(Loaded())
    try:
        report = grade_loaded(suite, solution, seed, tell)
    except (MemoryError, SystemExit) as error:
        return Report(False, seed, problem=explain(error, path))
    if not any(check.passed for check in report.checks) and _is_starter(code, suite.folder):
        return Report(False, seed, problem=problem_of("untouched"))
    if not report.passed:
        return report
    tell(ReportSoFar(report))
    remarks = tuple(filter(None, (ready_made_remark(f, solution) for f in suite.functions)))
    return replace(report, remarks=remarks + report.remarks, ready_made=bool(remarks))


def grade_loaded(
    suite: Suite, solution: Solution, seed: int, tell: Listener = lambda message: None
) -> Report:
    trials, results = {}, []
    for check in suite.checks():
        trials[check.name] = run_check(check, solution, seed)
        if trials[check.name].failures and check.second_chance:
            second = run_check(replace(check, body=check.second_chance), solution, seed)
            trials[check.name] = trials[check.name] if second.failures else second
        results.append(_result(check, trials[check.name]))
        tell(CheckDone(results[-1]))
    failures = [failure for trial in trials.values() for failure in trial.failures]
    report = Report(
        passed=not failures,
        seed=seed,
        checks=tuple(results),
        problem=next((failure.problem for failure in failures if failure.problem), None),
        remarks=(*(each for t in trials.values() for each in t.remarks), *solution.remarks()),
        plots=tuple(plot for trial in trials.values() for plot in trial.plots),
    )
    if report.passed:
        return report
    tell(ReportSoFar(report))
    # Deferred, like `starter_code` below: a pass needs neither, and they take 4 ms to load.
    from study.grading.diagnosis.root_causes import root_causes

    shown = {mistake.id: mistake for trial in trials.values() for mistake in trial.mistakes}
    return replace(report, mistakes=(*shown.values(), *root_causes(suite, solution, trials, seed)))


def _result(check: Check, trial: Trial) -> CheckResult:
    passed, case = trial.verdict()
    return CheckResult(
        name=check.name,
        title=str(check.title),
        passed=passed,
        message=spaced(case.message),
        tried=case.tried,
        expected=case.expected,
        got=case.got,
        table=tuple(tuple(map(str, row)) for row in trial.table),
        finding=spaced(trial.finding),
    )


def _is_starter(code: str, folder: Path) -> bool:
    """Whether the code is the untouched starter, whatever the language of its comments."""
    from study.grading.source_code import starter_code

    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        return ast.dump(ast.parse(code)) == ast.dump(ast.parse(starter_code(folder)))
    return False
