"""Choosing the lines to show, from the edits that a search has found to help."""

import time
from functools import cache

from study.grading.locating.observations import blown_up, observed, repair, seen_unmended
from study.grading.locating.program import Program
from study.grading.locating.ranking import Candidate, ranked
from study.grading.locating.versions import Step, Version
from study.grading.report import FaultyLine

# The least chance that one of the two likeliest lines is at fault, and that the second is.
SURE = 0.5
WORTH_SHOWING = 0.03
# In CPU seconds, for trying extreme inputs.
_GLANCE = 0.03


def conclusions(solution: Version, gains: list[Step]) -> list[FaultyLine]:
    """The likeliest line for each fault that the best mend passes through, then the runners-up."""
    best = min([solution, *(mend for mend in gains if mend.is_proven)], key=Version.rank)
    faulty = [solution, *(step for step in best.steps if step.is_proven and step.score.failure)]
    firsts, seconds = [], []
    for version in faulty:
        likeliest = ranked(version, gains)[:2]
        # Code that computes none of the reference's values may be another thing altogether.
        is_known = version.divergence.cleared or any(each.is_tested() for _, each in likeliest)
        if is_known and sum(chance for chance, _ in likeliest) >= SURE:
            lines = [_shown(version, each) for chance, each in likeliest if chance > WORTH_SHOWING]
            firsts += [lines[0], *map(_edited_line, likeliest[0][1].partners)]
            seconds += lines[1:]
    if best.score.failure:
        firsts += _overflowing(best)
    shown: dict[int, FaultyLine] = {}
    for line in firsts + seconds:
        shown.setdefault(line.line, line)
    return list(shown.values())


def _shown(version: Version, candidate: Candidate) -> FaultyLine:
    if candidate.step:
        return _edited_line(candidate.step)
    return _unmended_line(version, version.program.origins.index(candidate.line) + 1)


@cache
def _edited_line(step: Step) -> FaultyLine:
    # An edit that leaves other special inputs of the same kind failing has only moved a cut-off.
    falls_short = step.score.failure and step.case.stage == step.parent.case.stage != "random"
    mended = repair(step) if step.is_proven and not falls_short else ""
    # Of two edits of one line, the later holds the whole repair, and the earlier shows the fault.
    first = next(each for each in step.steps if each.origin == step.origin)
    return _line_of(step.parent, step.edit.line, observed(first), mended)


@cache
def _unmended_line(version: Version, line: int) -> FaultyLine:
    return _line_of(version, line, seen_unmended(version, line))


@cache
def _overflowing(version: Version) -> list[FaultyLine]:
    """A line that makes an inf or a nan on extreme inputs, whatever else is wrong."""
    deadline = time.thread_time() + _GLANCE
    for case in version.bench.cases:
        if case.stage == "extreme" and case is not version.case and time.thread_time() < deadline:
            blow_up = version.blow_up(case)
            if blow_up and not version.hands_on(blow_up[0]):
                return [_line_of(version, blow_up[0], blown_up(version, case, *blow_up[1:]))]
    return []


def _line_of(version: Version, line: int, seen: str, mended: str = "") -> FaultyLine:
    written = (version.steps[0].parent if version.steps else version).program
    return line_in(written, version.program.origins[line - 1], seen, mended)


def line_in(written: Program, line: int, seen: str, mended: str) -> FaultyLine:
    statement, owner = written.statement_at(line)
    function = getattr(statement, "name", None) or getattr(owner, "name", "")
    return FaultyLine(line, function, written.lines[line - 1].strip(), seen, mended)
