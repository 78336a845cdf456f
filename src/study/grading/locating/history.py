"""Each run of a statement in a traced call, with the earlier runs that it depends on."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from types import FrameType

from study.grading.api.calls import Array
from study.grading.mutation.variables import assigned, needs

STEERING = ast.If | ast.For | ast.While | ast.Break | ast.Continue


@dataclass(eq=False)
class Run:
    statement: ast.stmt
    # The run that last set each variable that this one needs.
    setters: dict[str, "Run"]
    # The returns of the functions that it called, and the branch or loop that led to it.
    others: list["Run"]
    # The values of its expressions, and of the variables that it set or what it returned.
    values: list[tuple[ast.expr, Array]] = field(default_factory=list)
    outputs: list[Array] = field(default_factory=list)

    @property
    def inputs(self) -> list["Run"]:
        return [*self.setters.values(), *self.others]


class History:
    def __init__(self) -> None:
        # In the order in which they ended, so a call comes after the lines of the function called.
        self.runs: dict[Run, None] = {}
        # By the frame, then by a line for its latest run or by a variable for the run that set it.
        self._latest: dict[FrameType | None, dict[int | str, Run]] = defaultdict(dict)
        self._previous: dict[FrameType, Run] = {}

    def start(self, frame: FrameType, statement: ast.stmt) -> None:
        found = ((name, self._find(frame, name)) for name in _needs(statement))
        before = self._previous.get(frame)
        steering = [before] if before and isinstance(before.statement, STEERING) else []
        run = Run(statement, {name: setter for name, setter in found if setter}, steering)
        self._previous[frame], self.runs[run] = run, None
        keys: list[int | str] = [statement.lineno, *assigned(statement)]
        for key in keys:
            self._latest[frame][key] = self._latest[None][key] = run

    def note_value(self, frame: FrameType, line: int, node: ast.expr, value: Array) -> None:
        if run := self._find(frame, line):
            run.values.append((node, value))

    def note_outputs(self, frame: FrameType, line: int, values: list[Array]) -> None:
        if run := self._find(frame, line):
            run.outputs += values
            self.runs[run] = self.runs.pop(run)

    def note_return(self, frame: FrameType, line: int, caller: FrameType, at: int) -> None:
        if (run := self._find(frame, line)) and (call := self._find(caller, at)):
            call.others.append(run)

    def _find(self, frame: FrameType, key: int | str) -> Run | None:
        """A comprehension, a closure and an attribute reach beyond their own frame."""
        code = frame.f_code
        is_own = key in code.co_varnames or key in code.co_cellvars
        return self._latest[frame].get(key) or (None if is_own else self._latest[None].get(key))


_needs = cache(needs)
