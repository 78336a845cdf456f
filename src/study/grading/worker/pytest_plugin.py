"""Lets pytest collect an exercise's checks, and opens pdb on the call that fails."""

import pdb
import sys
import traceback
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any, NoReturn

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
    parser.addoption("--step", action="store_true", help="step through the failing call in pdb")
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
            self._fail(f"{problem.message}\n{problem.trace}", partial(_post_mortem, error, path))
        passed, case = run_check(self._check, solution, seed).verdict()
        if not passed:
            lines = [
                case.message,
                tr("tried:    ", "输入：") + case.tried,
                tr("expected: ", "预期：") + case.expected,
                tr("got:      ", "得到：") + case.got,
                tr("seed:     ", "种子：") + str(seed),
            ]
            trace = [case.problem.trace] if case.problem else []
            self._fail("\n".join(lines + trace), partial(_step_through, case, solution))

    def _fail(self, why: str, debug: Callable[[], None]) -> NoReturn:
        if self.config.option.step:
            capture: Any = self.config.pluginmanager.getplugin("capturemanager")
            capture.suspend_global_capture(in_=True)
            print(f"\n✗ {self._check.title}\n{why}\n")
            debug()
            capture.resume_global_capture()
        raise CheckFailed(why) from None

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, str(self._check.title)


class LearnersPdb(pdb.Pdb):
    """Stops only in the learner's files, so that no step leads into NumPy or the grader."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def stop_here(self, frame: FrameType) -> bool:
        return is_own(frame.f_code.co_filename, self._path) and super().stop_here(frame)

    def user_call(self, frame: FrameType, argument_list: None) -> None:
        """Goes on to the function's first line, where pdb would stop at its `def`."""


def _step_through(case: CaseResult, solution: Solution) -> None:
    """Makes the failing call again, from its first line. If it raises, pdb stops there too."""
    if case.call is None:
        return
    function, debugger = case.call.function, LearnersPdb(solution.path)
    implementation = getattr(solution.module, function.name)
    with solution.noting_warnings(), suppress(SystemExit):
        made = debugger.runcall(call, function, implementation, case.call.arguments)
        if made and made.error and not isinstance(made.error, BdbQuit):
            print(solution.explain(made.error).message)
            _post_mortem(made.error, solution.path)


def _post_mortem(error: BaseException, path: Path) -> None:
    if frames := _own_frames(error, path):
        pdb.post_mortem(frames)


def _own_frames(error: BaseException, path: Path) -> TracebackType | None:
    own = None
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_own(frame.f_code.co_filename, path):
            own = TracebackType(own, frame, frame.f_lasti, line)
    return own
