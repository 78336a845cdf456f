"""Chooses a slip that the checks are proved to catch: if it can, one of the known mistakes."""

import random
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from msgspec.structs import replace

from study.grading.api.suite import Suite, run_check
from study.grading.locating.containment import (
    OutOfTime,
    contain,
    discard_written_files,
    time_limit,
)
from study.grading.report import PlantedBug
from study.grading.source_code import reference_code, solution_text, starter_code
from study.grading.worker.loading import Solution
from study.grading.worker.planting.slips import slips, written_functions
from study.grading.worker.verdict import grade_loaded

# A check that fails on so many sets of random inputs is taken to fail on any.
_SEEDS = 8
# So many proved bugs are looked through for a known mistake, if the CPU seconds allow.
_LOOKED_AT, _PATIENCE = 6, 1.0
_SLOWEST = 5


def plant_bug(suite: Suite, seed: int, used: Collection[str], seconds: float) -> PlantedBug | None:
    """Plants one bug in the solution. The lines and mistakes in `used` are tried last.

    The process is of no other use afterwards: see `contain`.
    """
    start = time.process_time()
    proved: list[PlantedBug] = []
    for bug in _proved_bugs(suite, seed, used, start + seconds):
        if proved and bug.source in used:
            break
        if bug.mistake and bug.mistake not in used:
            return bug
        proved.append(bug)
        if len(proved) == _LOOKED_AT or time.process_time() > start + _PATIENCE:
            break
    return next(iter(proved), None)


def _proved_bugs(
    suite: Suite, seed: int, used: Collection[str], deadline: float
) -> Iterator[PlantedBug]:
    reference, path = reference_code(suite.folder), suite.folder / "reference.py"
    start = time.process_time()
    if not grade_loaded(suite, Solution(reference, path, suite), seed).passed:
        return
    # An edit can make a loop endless.
    limit = 1 + _SLOWEST * (time.process_time() - start)
    candidates = slips(reference, written_functions(starter_code(suite.folder)))
    random.Random(seed).shuffle(candidates)
    # Nor should the learner find the bug by looking where the last one was.
    repairs = {bug.repair for bug in candidates if bug.source in used}
    # What is borrowed from another exercise, and not graded here, is that one's to practise.
    own = solution_text(path.read_bytes()) + "".join(
        f"def {each.name}(" for each in suite.functions
    )
    candidates.sort(
        key=lambda bug: (
            bug.source in used,
            f"def {bug.function}(" not in own,
            bug.repair in repairs,
        )
    )
    contain()
    discard_written_files()
    for candidate in candidates:
        if time.process_time() > deadline:
            return
        try:
            with time_limit(limit):
                bug = _proved(suite, candidate, path, seed)
        except (Exception, OutOfTime):
            continue
        if bug:
            yield bug


def _proved(suite: Suite, bug: PlantedBug, path: Path, seed: int) -> PlantedBug | None:
    """The bug, if it gives wrong results. One that raises is too easy to find, and gives None."""
    solution = Solution(bug.code, path, suite)
    for check in suite.checks():
        for other_seed in range(seed, seed + _SEEDS):
            failures = run_check(check, solution, other_seed).failures
            if any(failure.problem for failure in failures):
                return None
            if not failures:
                break
        else:
            report = grade_loaded(suite, solution, seed)
            if report.passed or report.problem:
                return None
            return replace(bug, mistake=next((each.id for each in report.mistakes), ""))
    return None
