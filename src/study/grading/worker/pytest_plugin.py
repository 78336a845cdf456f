"""Lets pytest collect an exercise's checks, and hands pdb the learner's frame."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any

import pytest

from study.grading.api.calls import call
from study.grading.api.function import Check
from study.grading.api.suite import Suite, load_suite, run_check
from study.grading.api.trial import CaseResult
from study.grading.source_code import read_solution, solution_text
from study.grading.worker.error_messages import explain, is_own
from study.grading.worker.loading import Solution
from study.language import LANGUAGES, tr, use_language


class CheckFailed(Exception):
    pass


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--solution", type=Path, help="the file to check")
    parser.addoption("--seed", type=int, default=0)
    parser.addoption("--lang", choices=LANGUAGES, default="en")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name != "checks.py":
        return None
    use_language(parent.config.option.lang)
    return ChecksFile.from_parent(parent, path=file_path)


class ChecksFile(pytest.File):
    @cached_property
    def suite(self) -> Suite:
        return load_suite(self.path.parent)

    @cached_property
    def solution(self) -> Solution:
        path = self.config.option.solution
        sys.argv = [str(path)]
        return Solution(solution_text(read_solution(path)), path, self.suite)

    def collect(self) -> Iterator[pytest.Item]:
        for check in self.suite.checks():
            yield CheckItem.from_parent(self, name=check.name, check=check, file=self)


class CheckItem(pytest.Item):
    def __init__(self, *, check: Check, file: ChecksFile, **rest: Any) -> None:
        super().__init__(**rest)
        self._check = check
        self._file = file

    def runtest(self) -> None:
        path, seed = self.config.option.solution, self.config.option.seed
        try:
            solution = self._file.solution
        except (Exception, SystemExit) as error:
            problem = explain(error, path)
            failed = CheckFailed(f"{problem.message}\n{problem.trace}")
            raise failed.with_traceback(_own_frames(error, path)) from None
        passed, case = run_check(self._check, solution, seed).verdict()
        if not passed:
            lines = [
                case.message,
                tr("tried:    ", "输入：") + case.tried,
                tr("expected: ", "预期：") + case.expected,
                tr("got:      ", "得到：") + case.got,
                tr("seed:     ", "种子：") + str(seed),
            ]
            raise CheckFailed("\n".join(lines)).with_traceback(_frame_to_debug(case, solution))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, str(self._check.title)


def _frame_to_debug(case: CaseResult, solution: Solution) -> TracebackType | None:
    """The learner's frames where the code raised, or where it returned the wrong answer."""
    if case.call is None:
        return None
    if case.call.error:
        return _own_frames(case.call.error, solution.path)
    returned: list[FrameType] = []

    def keep(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code.co_filename == str(solution.path):
            returned[:] = [frame]

    implementation = getattr(solution.module, case.call.function.name)
    with solution.noting_warnings(), suppress(SystemExit):
        sys.setprofile(keep)
        try:
            call(case.call.function, implementation, case.call.arguments)
        finally:
            sys.setprofile(None)
    return next((TracebackType(None, f, f.f_lasti, f.f_lineno) for f in returned), None)


def _own_frames(error: BaseException, path: Path) -> TracebackType | None:
    own = None
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_own(frame.f_code.co_filename, path):
            own = TracebackType(own, frame, frame.f_lasti, line)
    return own
