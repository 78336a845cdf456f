"""A solution after some edits, and how far those edits can be believed."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial

from msgspec.structs import replace

from study.grading.api.calls import Call
from study.grading.locating.experiments import Bench, Case, Score
from study.grading.locating.program import Program
from study.grading.locating.tracing import Key, Trace
from study.grading.locating.transplants import Reference
from study.grading.mutation.splicing import Edit, expressions, variable
from study.grading.mutation.variables import assigned

_FAR_FETCHED = 3.7


class Version:
    """The solution as it was written, or as the edit of a `Step` left it."""

    def __init__(
        self,
        bench: Bench,
        reference_on: Callable[[Case], Reference],
        program: Program,
        score: Score,
    ) -> None:
        self.bench = bench
        self.reference_on = reference_on
        self.program = program
        self.score = score
        self.steps: list[Step] = []
        self.case, self.call = score.failure or (bench.cases[0], Call(bench.function, ()))
        self.trace_on = cache(partial(Trace, bench, program))

    @property
    def trace(self) -> Trace:
        """On the first case that it fails, like `reference`."""
        return self.trace_on(self.case)

    @cached_property
    def lacking(self) -> set[Key]:
        """The reference's values that none of its variables holds."""
        held = (self.trace.variables(statement) for statement, _ in self.program.statements)
        return self.reference.keys.difference(*(keys for pairs in held for _, keys in pairs))

    @property
    def reference(self) -> Reference:
        return self.reference_on(self.case)


class Step(Version):
    def __init__(self, parent: Version, edit: Edit, score: Score) -> None:
        super().__init__(parent.bench, parent.reference_on, parent.program.edited(edit), score)
        self.parent = parent
        self.edit = edit
        self.steps = [*parent.steps, self]
        # The first line of the edited statement, in the parent.
        self.line = parent.program.statement_at(edit.line)[0].lineno
        before = parent.score
        # Right on one more set of random data may be luck. A whole result or a special case is not.
        self.is_proven = score.progress()[:2] > before.progress()[:2] or (
            score.passed > before.passed and parent.case.stage != "random"
        )

    @property
    def after(self) -> Trace:
        """Its trace on the case that its parent fails."""
        return self.trace_on(self.parent.case)

    def is_rival_of(self, other: Step) -> bool:
        return self.parent is other.parent and self.score.progress() == other.score.progress()

    def is_believable(self) -> bool:
        """Whether the edits so far say where the faults are, and do not just work round them."""
        allowed = 1 if all(step.is_proven for step in self.steps) else 0
        if not self.is_proven or any(len(step.bypassed) > allowed for step in self.steps):
            return False
        # Short of a whole mend, only plain edits of different lines will do.
        origins = {step.parent.program.origins[step.line - 1] for step in self.steps}
        is_plain = all(step.edit.cost < _FAR_FETCHED for step in self.steps)
        return not self.score.failure or (is_plain and len(origins) == len(self.steps))

    def has_no_need_of_parent(self) -> bool:
        """Whether the edit gets as far without the one before it, which then proves nothing."""
        first = self.parent
        if not isinstance(first, Step):
            return False
        growth = len(first.program.code) - len(first.parent.program.code)
        start, end = self.edit.start, self.edit.end
        if start >= first.edit.end + growth:
            start, end = start - growth, end - growth
        elif end > first.edit.start:
            # It overlaps the earlier edit, and may have wiped it out.
            return (
                start <= first.edit.start
                and end >= first.edit.end + growth
                and self.edit.cost > 2.4
            )
        with suppress(SyntaxError):
            alone = first.parent.program.compiled(replace(self.edit, start=start, end=end))
            score = self.bench.score(alone, {}, first.score.passed + 2)
            return score.progress() >= self.score.progress()
        return False

    def moved(self, line: int) -> int:
        """Where a line of the parent is now, or 0 if it is gone."""
        origin, origins = self.parent.program.origins[line - 1], self.program.origins
        return origins.index(origin) + 1 if origin in origins else 0

    @cached_property
    def dropped(self) -> set[str]:
        """The variables and functions of the solution's own that the edited line no longer uses."""
        old, _ = self.parent.program.statement_at(self.line)
        new, _ = self.program.statement_at(self.moved(self.line))
        own = {
            name
            for statement, _ in self.program.statements
            if not sets_epsilon(statement)
            for name in (*assigned(statement), getattr(statement, "name", ""))
        }
        gone = set() if isinstance(new, ast.Pass) else _reads(old) - _reads(new)
        return {name for name in gone if name in own or name.removeprefix("self.") in own}

    @cached_property
    def bypassed(self) -> list[int]:
        """Lines of the parent that the edit stops using, and whose values the reference lacks.

        The edit may only be working round a fault in one of them.
        """
        parent, reference = self.parent, self.parent.reference
        _, owner = parent.program.statement_at(self.line)
        still_read = _reads(self.program.statement_at(self.moved(self.line))[0])
        pending = [(name, owner) for name in sorted(self.dropped)]
        found: list[int] = []
        for name, scope in pending:
            for statement, home in parent.program.statements:
                line = statement.lineno
                if isinstance(statement, ast.Return):
                    gives = name.rpartition(".")[2] == getattr(home, "name", None)
                else:
                    gives = name in assigned(statement) and (home is scope or "." in name)
                if (
                    gives
                    and line in parent.trace.outputs
                    and line not in (self.line, *found)
                    and not reference.agrees(parent.trace, line)
                    and not reference.agrees(self.after, self.moved(line))
                ):
                    found.append(line)
                    pending += [(read, home) for read in sorted(_reads(statement) - still_read)]
        return found

    def rank(self) -> tuple[float, int, int]:
        """Among equally doubtful edits, a helper's comes before its caller's, and a later line's
        before an earlier one's."""
        program = self.parent.program
        owner = program.statement_at(self.line)[1]
        owners = [program.statement_at(line)[1] for line in self.parent.trace.outputs]
        finished = max((at for at, other in enumerate(owners) if other is owner), default=0)
        return round(self.doubt, 6), finished, -self.line

    @cached_property
    def doubt(self) -> float:
        """Low for a likely edit that brings many lines into step with the reference."""
        reference = self.parent.reference

        def agreement(trace: Trace) -> float:
            keys = [trace.output_keys(line) for line in trace.outputs]
            return (
                sum(
                    (own <= reference.keys) + (own <= reference.named | reference.transposed)
                    for own in keys
                )
                / 2
            )

        gained = agreement(self.after) - agreement(self.parent.trace)
        growth = sum(map(str.isalnum, self.program.code)) - sum(
            map(str.isalnum, self.parent.program.code)
        )
        detours = len(self.bypassed) + 0.3 * len(self.dropped)
        return 1 + self.edit.cost + detours - gained / 2 - 0.35 * (growth < -3 and not self.dropped)


def sets_epsilon(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Constant(float(value))):
            return 0 < value < 1e-5
    return False


def _reads(statement: ast.stmt) -> set[str]:
    """The variables that it reads and the functions that it calls."""
    parts = (getattr(part, "func", part) for part in expressions(statement))
    return set(filter(None, map(variable, parts)))
