"""The part of a solution that its graded functions need, ready to be loaded with an edit."""

import __future__

import ast
import builtins
from bisect import bisect
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from types import CodeType

from study.grading.import_lines import import_line
from study.grading.mutation.splicing import Edit, ParsedCode, expressions, parse
from study.grading.mutation.variables import bound, globals_read

FILE_NAME = "<experiment>"


class Program(ParsedCode):
    def __init__(self, code: str, origins: Sequence[int] = ()) -> None:
        super().__init__(code)
        # For each line, its number in the code that the learner wrote.
        self.origins = origins or range(1, len(self.lines) + 1)
        self.functions = {s.name for s, _ in self.statements if isinstance(s, ast.FunctionDef)}
        starts = sorted({_first_line(node) for node in self.tree.body})
        self._blocks = [
            (first, self.starts[first - 1], self.starts[after - 1] - 1)
            for first, after in zip(starts, [*starts[1:], len(self.starts)], strict=False)
        ]

    @cached_property
    def expressions_by_span(self) -> dict[tuple[int, int], tuple[int, ast.expr]]:
        """Each with the line of its statement."""
        return {
            self.span(node): (statement.lineno, node)
            for statement, _ in self.statements
            for node in expressions(statement)
        }

    def compiled(self, edit: Edit | None = None) -> list[CodeType]:
        """Each top-level statement apart, so that only the edited one has to be compiled anew."""
        compiled = []
        for line, start, end in self._blocks:
            text = self.code[start:end]
            if edit and start <= edit.start <= end:
                text = self.code[start : edit.start] + edit.text + self.code[edit.end : end]
            compiled.append(_compiled("\n" * (line - 1) + text))
        return compiled

    def edited(self, edit: Edit) -> "Program":
        code = edit.apply(self.code)
        first, last = (self.code.count("\n", 0, at) for at in (edit.start, edit.end))
        old = {self.lines[at].strip(): self.origins[at] for at in range(first, last + 1)}
        new = code.split("\n")[first : first + edit.text.count("\n") + 1]
        changed = [old.get(line.strip(), self.origins[edit.line - 1]) for line in new]
        return Program(code, [*self.origins[:first], *changed, *self.origins[last + 1 :]])

    def statement_at(self, line: int) -> tuple[ast.stmt, ast.AST]:
        """The last statement to start on that line or above it, and the function it runs in."""
        return self.statements[bisect(self.statements, line, key=lambda s: s[0].lineno) - 1]

    def owner_at(self, line: int) -> ast.AST:
        return self.statement_at(line)[1]

    def missing_imports(self) -> dict[str, int]:
        """The import for each well-known name that is not defined, and the line that needs it."""
        missing = globals_read(self.code) - bound(self.tree) - {"np", *dir(builtins)}
        return {
            line: node.lineno
            for use in reversed(list(ast.walk(self.tree)))
            for node in ast.iter_child_nodes(use)
            if isinstance(node, ast.Name) and node.id in missing
            if (line := import_line(node.id, use))
        }


def without_demos(code: str, wanted: Collection[str]) -> str:
    """Blanks the statements that the wanted names do not need."""
    needed = {*wanted, "*"}
    waiting = {
        node: bound(node)
        for node in parse(code).body
        if not (isinstance(node, ast.If) and "__name__" in ast.unparse(node.test))
    }
    kept: set[int] = set()
    while found := [node for node, names in waiting.items() if names & needed]:
        for node in found:
            del waiting[node]
            kept.update(range(_first_line(node), (node.end_lineno or 0) + 1))
            needed.update(globals_read(ast.unparse(node)))
    return "\n".join(line * (at in kept) for at, line in enumerate(code.split("\n"), 1))


@lru_cache(maxsize=256)
def _compiled(text: str) -> CodeType:
    # Annotations are left unevaluated, which saves time and cannot fail.
    code: CodeType = compile(text, FILE_NAME, "exec", __future__.annotations.compiler_flag, True)
    return code


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
