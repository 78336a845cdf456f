"""Tries an exercise's checks on its starter, its reference and its wrong implementations."""

from collections.abc import Iterator

from study.grading.api.calls import Implementation
from study.grading.api.function import Function
from study.grading.api.suite import Suite
from study.grading.report import Report
from study.grading.source_code import reference_code, starter_code
from study.grading.worker.loading import Solution
from study.grading.worker.verdict import grade_code, grade_loaded
from study.language import tr


def exercise_faults(suite: Suite, seed: int = 0) -> Iterator[str]:
    """A sentence for each of those that gets the wrong verdict or the wrong diagnosis."""
    path = suite.folder / "reference.py"
    starter = grade_code(suite, starter_code(suite.folder), suite.folder / "starter.py", seed)
    if starter.passed:
        yield tr(
            "starter.py passes the checks: it should fail.", "starter.py 不应通过检查，却通过了。"
        )
    elif starter.problem and starter.problem.kind in ("syntax", "full-width"):
        yield f"starter.py: {starter.problem.message}"
    code = reference_code(suite.folder)
    reference = grade_code(suite, code, path, seed)
    if not reference.passed:
        why = _first_failure(reference)
        yield tr(f"reference.py fails the checks: {why}", f"reference.py 没有通过检查：{why}")
        return
    for function in suite.functions:
        alone = Suite(suite.folder, [function], [])
        solution = Solution("", path, alone)
        for label, id, implementation in _known_wrong(function):
            setattr(solution.module, function.name, implementation)
            report = grade_loaded(alone, solution, seed)
            named = sorted({mistake.id for mistake in report.mistakes})
            if report.passed:
                yield tr(
                    f"The wrong implementation {label} passes. Add a check that catches it.",
                    f"错误实现 {label} 通过了检查。请补充一项能发现它的检查。",
                )
            elif named != [id]:
                yield tr(
                    f"The wrong implementation {label} should be named {[id]}, not {named}.",
                    f"错误实现 {label} 应被诊断为 {[id]}，实际却是 {named}。",
                )


def _known_wrong(function: Function) -> Iterator[tuple[str, str, Implementation]]:
    for wrong in function.wrongs:
        name = wrong.implementation.__name__
        if wrong.mistake:
            id = wrong.mistake if isinstance(wrong.mistake, str) else wrong.mistake.id
            yield name, id, wrong.implementation
        else:
            for switch, pitfall in wrong.switches.items():
                yield f"{name}({switch}=True)", pitfall.id, wrong.variant(switch)


def _first_failure(report: Report) -> str:
    if report.problem:
        return report.problem.message
    return next(f"{check.name}: {check.message}" for check in report.checks if not check.passed)
