"""Choosing the lines to show, from the edits that a search has found to help."""

import ast
import time
from functools import cache

from msgspec.structs import replace

from study.grading.locating.blame import culprits, edges, narrowing, parting
from study.grading.locating.observations import (
    blown_up,
    observed,
    raised_at,
    raises,
    repair,
    stored,
    traced,
)
from study.grading.locating.program import Program
from study.grading.locating.versions import Step, Version
from study.grading.report import FaultyLine

# Another mend is shown too if it is at most this much more doubtful than the best.
_NEARLY_AS_LIKELY = 1.8
_AS_LIKELY = 0.25
_MAKES_UP = 0.8
_FAR_FETCHED = 3.7
# In CPU seconds, for trying extreme inputs.
_GLANCE = 0.03


def conclusions(solution: Version, gains: list[Step]) -> list[FaultyLine]:
    """A line for each edit of the mend that gets furthest with least doubt, then close rivals."""
    believable = [mend for mend in gains if is_believable(mend)]
    best = min(
        [solution, *believable],
        key=lambda mend: ([-n for n in mend.score.progress()], sum(map(_doubt, mend.steps))),
    )
    shown: dict[int, FaultyLine] = {}
    suspects = []
    for step in best.steps:
        rivals = list({step, *filter(step.is_rival_of, believable)})
        rivals.sort(key=lambda rival: (_doubt(rival), rival.calls_helper, -rival.line))
        limit = _doubt(rivals[0]) + _NEARLY_AS_LIKELY
        # A rival's own edit of a line says more of it than an edit elsewhere does.
        editors = {rival.line: rival for rival in reversed(rivals)}
        first, *others = [
            _faulty_line(editors.get(line, rival), line)
            for rival in rivals
            if rival in (rivals[0], step)
            or (_doubt(rival) <= limit and not _is_innocent(rival, rivals[0]))
            for line in culprits(rival)
            if line == culprits(rival)[0] or rival in (rivals[0], step)
        ]
        # Of two edits of one line, the later holds the whole repair.
        shown[first.line] = replace(first, observed=shown.get(first.line, first).observed)
        suspects += others
    if best.score.failure:
        for line in _plainly_broken(best):
            shown.setdefault(line.line, line)
    if not shown and best.score.failure:
        return _settled_by_tracing(best)
    for line in [line for line in suspects if line.line not in shown][:1]:
        shown[line.line] = line
    return list(shown.values())


def is_believable(mend: Step) -> bool:
    """Whether its edits say where the faults are, and do not just work round them."""
    steps = mend.steps
    if not mend.is_proven or not all(map(culprits, steps)):
        return False
    if not all(step.is_proven for step in steps) and any(step.bypassed for step in steps):
        return False
    # Short of a whole mend, only plain edits of different lines will do, each of which helps.
    origins = {step.parent.program.origins[step.line - 1] for step in steps}
    is_plain = all(step.edit.cost < _FAR_FETCHED for step in steps)
    is_plain &= all(step.is_proven or step.parent.call.error for step in steps)
    return not mend.score.failure or (is_plain and len(origins) == len(steps))


def _is_innocent(rival: Step, best: Step) -> bool:
    """Whether the best edit's line goes wrong, while the rival's is right or only hands on."""
    trace, reference = best.parent.trace, best.parent.reference
    if trace.output_keys(best.line) <= reference.named | reference.transposed:
        return False
    # A right value may still lack a step, and then the two edits are hard to tell apart.
    if best.parent.is_idle(rival.line) or _doubt(rival) < _doubt(best) + _AS_LIKELY:
        return False
    match best.parent.program.statement_at(line := culprits(rival)[0])[0]:
        case ast.Return(value):
            return all(isinstance(result, ast.Name) for result in getattr(value, "elts", [value]))
    return reference.agrees(trace, line)


def _doubt(step: Step) -> float:
    return round(step.doubt + _MAKES_UP * (culprits(step)[0] != step.line), 6)


@cache
def _plainly_broken(version: Version) -> list[FaultyLine]:
    """The line that raises, has an edge, or makes an inf or a nan. These need no mend."""
    if line := raised_at(version):
        error, trace = version.call.error, version.trace
        # Shapes and indices that do not fit often come from an earlier line.
        fed = trace.sources(line) if isinstance(error, ValueError | IndexError) else []
        odd = {at for at in trace.outputs if at in fed and not version.reference.agrees(trace, at)}
        lines = [_line_of(version, line, raises(type(error).__name__, version))]
        lines += [_line_of(version, at, traced(version, at)) for at in odd - {line}]
        return lines if len(lines) <= 2 else []
    if edges(version) and not version.blow_up(version.case):
        return [_line_of(version, line, traced(version, line)) for line in edges(version)[:2]]
    deadline = time.thread_time() + _GLANCE
    for case in version.case, *(case for case in version.bench.cases if case.stage == "extreme"):
        if (blow_up := version.blow_up(case)) and not version.hands_on(blow_up[0]):
            return [_line_of(version, blow_up[0], blown_up(version, case, *blow_up[1:]))]
        if time.thread_time() > deadline:
            break
    return []


@cache
def _settled_by_tracing(version: Version) -> list[FaultyLine]:
    """The lines that tracing settles. Those where values part must do so on a second input too."""
    if lines := narrowing(version):
        return [_line_of(version, lines[0], stored(version, lines[0]) or "")]
    if version.case.stage != "random" or not (lines := parting(version, version.case)):
        return []
    others = [c for c in version.bench.cases if c.stage == "random" and c is not version.case]
    if not any(parting(version, case) == lines for case in others[:2]):
        return []
    # Counts and positions agree by chance, and in a loop the fault may lie in what steers it.
    trace = version.trace
    near = {*lines, *(source for line in lines for source in trace.sources(line))}
    values = [value for line in near for _, value in trace.outputs.get(line, ())]
    if any(trace.runs[line] > 1 for line in near) or any(v.ndim == 0 == v % 1 for v in values):
        return []
    return [_line_of(version, line, traced(version, line)) for line in lines]


@cache
def _faulty_line(step: Step, line: int) -> FaultyLine:
    # An edit that leaves other special inputs of the same kind failing has only moved a cut-off.
    falls_short = step.score.failure and step.case.stage == step.parent.case.stage != "random"
    if line != step.line:
        return _line_of(step.parent, line, observed(step, line))
    mended = "" if falls_short else repair(step)
    return _line_of(step.parent, step.edit.line, observed(step, line), mended)


def _line_of(version: Version, line: int, seen: str, mended: str = "") -> FaultyLine:
    written = (version.steps[0].parent if version.steps else version).program
    return line_in(written, version.program.origins[line - 1], seen, mended)


def line_in(written: Program, line: int, seen: str, mended: str) -> FaultyLine:
    statement, owner = written.statement_at(line)
    function = getattr(statement, "name", None) or getattr(owner, "name", "")
    return FaultyLine(line, function, written.lines[line - 1].strip(), seen, mended)
