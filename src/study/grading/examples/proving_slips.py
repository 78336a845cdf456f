"""Everyday slips in a note's code. Inputs that cannot tell them from it are too weak."""

import ast
import random
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest

from study.grading.api.calls import Implementation
from study.grading.examples.running.parsed_note import called_name
from study.grading.examples.running.subject import Subject
from study.grading.mutation.rewrites import rewrites
from study.grading.mutation.splicing import Edit, ParsedCode, parse

_TRANSPOSE_OR_AXIS = re.compile(
    r"\.T$|(?:, *)?axis *= *-?\d(?=\)$)|(\.(?:sum|mean|std|var|(?:arg)?m(?:ax|in))\()-?\d(?=\)$)"
)
_COMPUTING = ast.Assign | ast.AugAssign | ast.Return | ast.If | ast.For
# The costs of the edits that are everyday slips, and of those that are less likely.
EVERYDAY, RARER = (0, 1.25), (1.25, 2)


def computing_statements(subject: Subject, reached: Collection[int]) -> list[ast.stmt]:
    """Those of the definition that compute something, in the methods that were reached."""
    code = subject.parsed
    own = next(n for n in reversed(code.tree.body) if getattr(n, "name", "") == subject.name)
    return [
        node
        for node, owner in code.statements
        if isinstance(node, _COMPUTING)
        and own.lineno <= node.lineno <= (own.end_lineno or 0)
        and isinstance(owner, ast.FunctionDef)
        and any(owner.lineno <= line <= (owner.end_lineno or 0) for line in reached)
        and not _is_never_read(node, owner)
        # What a constructor sets to a constant is mostly replaced before it is read.
        and not (owner.name == "__init__" and isinstance(getattr(node, "value", 0), ast.Constant))
    ]


def _is_never_read(statement: ast.stmt, function: ast.FunctionDef) -> bool:
    """Whether it sets a variable that is set again, or left, before anything reads it."""
    match statement:
        case ast.Assign([ast.Name(name)]) if statement in function.body:
            for later in function.body[function.body.index(statement) + 1 :]:
                uses = [n for n in ast.walk(later) if isinstance(n, ast.Name) and n.id == name]
                if uses:
                    return isinstance(later, ast.Assign) and uses == later.targets
            return True
    return False


def slips_of(
    subject: Subject, reached: Collection[int], costs: tuple[float, float]
) -> Iterator[Implementation]:
    """Versions with one slip each, taken from each line in turn, starting from the last."""
    code = subject.parsed
    statements = computing_statements(subject, reached)
    by_line = [_edits(code, each, *costs) for each in reversed(statements)]
    return _versions(subject, (edit for edits in zip_longest(*by_line) for edit in edits if edit))


def slips_of_shape(subject: Subject) -> Iterator[Implementation]:
    """Versions with a transpose too many in a product, or a transpose or an axis too few."""
    code = subject.parsed
    edits = []
    for statement in computing_statements(subject, range(1, subject.code.count("\n") + 1)):
        for node in code.sites(statement):
            is_product = isinstance(getattr(node, "op", None), ast.MatMult)
            factors = [node.left, node.right] if isinstance(node, ast.BinOp) and is_product else []
            if isinstance(node, ast.Call) and called_name(node) in ("dot", "matmul"):
                # In `a.dot(b)`, the first factor stands before the dot.
                owner = getattr(node.func, "value", None)
                factors = [owner, *node.args] if owner and len(node.args) == 1 else node.args
            edits += [code.edit(each, f"({code.text(each)}).T", 0) for each in factors]
            shorter = re.sub(_TRANSPOSE_OR_AXIS, r"\1", code.text(node))
            edits += [code.edit(node, shorter, 0)] * (shorter != code.text(node))
    return _versions(subject, edits)


def _versions(subject: Subject, edits: Iterable[Edit]) -> Iterator[Implementation]:
    for edit in edits:
        with suppress(SyntaxError):
            if slip := subject.version(parse(edit.apply(subject.code))):
                yield slip


def _edits(code: ParsedCode, statement: ast.stmt, above: float, up_to: float) -> list[Edit]:
    edits = [
        code.edit(node, f"({text})", cost)
        for node in code.sites(statement)
        if not _is_epsilon(node)
        for cost, text in rewrites(code, node)
        if above < cost <= up_to
        and _strict(text) != _strict(code.text(node))
        # Nothing can interrupt Python while it raises one huge number to another.
        and text.count("**") <= code.text(node).count("**")
    ]
    random.Random(statement.lineno).shuffle(edits)
    return edits


def _is_epsilon(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, float) and node.value < 1e-3


def _strict(code: str) -> str:
    """The same for `a < b` and `(a) <= b`, which differ only in a tie."""
    return re.sub(r"(?<=[<>])=|[() ]", "", code)
