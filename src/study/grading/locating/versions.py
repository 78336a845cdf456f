"""A solution after some edits, and how far those edits can be believed."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import cache, cached_property, partial

import numpy as np

from study.grading.api.calls import Array, Call
from study.grading.locating.divergence import Divergence
from study.grading.locating.experiments import Bench, Case, Score
from study.grading.locating.program import Program
from study.grading.locating.tracing import Key, Trace, key_of
from study.grading.locating.transplants import Reference, Transplant
from study.grading.mutation.splicing import Edit, expressions, variable
from study.grading.mutation.variables import assigned, reads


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
        self.cost = 0.0
        self.case, self.call = score.failure or (bench.cases[0], Call(bench.function, ()))
        self.trace_on = cache(partial(Trace, bench, program))

    def rank(self) -> tuple[list[int], float]:
        """Least for the version that gets furthest with the plainest edits."""
        detours = sum(len(step.dropped) for step in self.steps)
        return [-count for count in self.score.progress()], self.cost + detours

    @property
    def trace(self) -> Trace:
        """On the first case that it fails, like `reference`."""
        return self.trace_on(self.case)

    @cached_property
    def lacking(self) -> set[Key]:
        """The reference's values that none of its variables holds."""
        held = (self.trace.variables(statement) for statement, _ in self.program.statements)
        return self.reference.keys.difference(*(keys for pairs in held for *_, keys in pairs))

    @property
    def reference(self) -> Reference:
        return self.reference_on(self.case)

    @cached_property
    def divergence(self) -> Divergence:
        return Divergence(self.trace, self.reference)

    def is_idle(self, line: int) -> bool:
        """Whether the line only renames a value that is set once, so it may have lost a step."""
        match self.program.statement_at(line):
            case ast.Assign([ast.Name(new)], ast.Name(old)), owner:
                statements = self.program.statements
                names = [name for s, home in statements if home is owner for name in assigned(s)]
                return names.count(new) == 1 >= names.count(old)
        return False

    def hands_on(self, line: int) -> bool:
        """Whether the line gives only values that it was given."""
        program, trace = self.program, self.trace
        read = [node for node in expressions(program.statement_at(line)[0]) if variable(node)]
        taken = {key_of(v) for node in read for v in trace.values.get(program.span(node), ())}
        given = [value for _, value in trace.outputs.get(line, ()) if value.any()]
        return bool(given) and all(key_of(value) in taken for value in given)

    @cache  # noqa: B019
    def blow_up(self, case: Case) -> tuple[int, str, Array] | None:
        """Where a result that should be finite gets an inf or a nan, if one does on this case."""
        made = self.bench.run(self.program.compiled(), case)
        pairs = zip(made.results or (), case.right, strict=False)
        if any(np.isfinite(right).all() and not np.isfinite(got).all() for got, right in pairs):
            return Trace(self.bench, self.program, case, whole=True).blow_up
        return None


class Step(Version):
    def __init__(self, parent: Version, edit: Edit, score: Score) -> None:
        super().__init__(parent.bench, parent.reference_on, parent.program.edited(edit), score)
        self.parent = parent
        self.edit = edit
        self.steps = [*parent.steps, self]
        statement, _ = parent.program.statement_at(edit.line)
        # The first line of the edited statement, in the parent.
        self.line = statement.lineno
        # The same line in the code that the learner wrote.
        self.origin = parent.program.origins[self.line - 1]
        self.cost = parent.cost + edit.cost
        before = parent.score
        # Right on one more set of random data may be luck. A whole result or a special case is not.
        self.is_proven = score.progress()[:2] > before.progress()[:2] or (
            score.passed > before.passed and self.case.stage != "random"
        )
        # Any edit that gets past an error lets the other results through.
        if parent.call.error and score.failure and self.case.stage == "random":
            self.is_proven = False
        old = parent.program.code[edit.start : edit.end]
        self._is_one_expression = isinstance(edit, Transplant) or "\n" not in old + edit.text
        # Whether it keeps the expression and puts something around it.
        self.wraps = bool(old) and old in edit.text and not old[0].isdigit()

    @property
    def after(self) -> Trace:
        """Its trace on the case that its parent fails."""
        return self.trace_on(self.parent.case)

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
        return set() if isinstance(new, ast.Pass) else (reads(old) - reads(new)) & own

    @cached_property
    def unused(self) -> list[int]:
        """Lines of the parent that the edited line no longer depends on."""
        if not self._is_one_expression or self.edit.text == "pass":
            return []
        kept = self.after.behind(self.moved(self.line))
        return [at for at in self.parent.trace.behind(self.line) if self.moved(at) not in kept]


def sets_epsilon(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(_, ast.Constant(float(value))):
            return 0 < value < 1e-5
    return False
