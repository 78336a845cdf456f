"""Edits of whole statements: dropping one, moving one, or changing what it assigns and how."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from study.grading.mutation.additions import Shapes
from study.grading.mutation.rewrites import SYMBOLS, other_indices, other_operators
from study.grading.mutation.splicing import Edit, ParsedCode, Rewrite, statements, variable
from study.grading.mutation.variables import assigned, reads

_SIMPLE = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Return | ast.Break
_FURTHEST_MOVE = 4
_OTHER_KEYWORD = {"if": "while", "while": "if", "break": "continue", "continue": "break"}


def restatements(
    code: ParsedCode, node: ast.stmt, variables: Sequence[str], numbers: Sequence[str]
) -> Iterator[Edit]:
    """The `numbers` are those of the variables that might serve as an index."""
    for cost, text in _rewritten(code, node, variables):
        yield code.edit(node, text, cost)
    targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
    for one, other in combinations(getattr(targets[0], "elts", ()), 2):
        yield code.joint_edit({one: code.text(other), other: code.text(one)}, 1.2)
    if isinstance(target := targets[0], ast.Subscript):
        for cost, text in other_indices(code, target, numbers):
            yield code.edit(target, text, cost)
    start, _ = code.span(node)
    word = type(node).__name__.lower()
    if word in _OTHER_KEYWORD and code.code.startswith(word, start) and not _would_never_end(node):
        yield Edit(start, start + len(word), _OTHER_KEYWORD[word], node.lineno, 1.4)


def _would_never_end(node: ast.stmt) -> bool:
    """Whether it is an `if` whose block changes nothing that its condition reads."""
    changed = (name for inner, _ in statements(node) for name in assigned(inner))
    return isinstance(node, ast.If) and reads(node).isdisjoint(changed)


def _rewritten(code: ParsedCode, node: ast.stmt, variables: Sequence[str]) -> Iterator[Rewrite]:
    match node:
        case ast.Expr(ast.Constant()):
            return
        case ast.AugAssign(target, op, value) if symbol := SYMBOLS.get(type(op)):
            left, right = code.text(target), code.operand(value)
            yield from ((cost, f"{left} {new}= {right}") for cost, new in other_operators(symbol))
            yield 1.2, f"{left} = {right}"
            yield 1.2, f"{left} = {left} {symbol} {right}"
            # An index that comes twice is added to only once.
            if symbol == "+" and isinstance(target, ast.Subscript) and ":" not in left:
                array, index = code.text(target.value), code.operand(target.slice)
                yield 2, f"np.add.at({array}, {index}, {right})"
        case ast.Assign([target], value) if not isinstance(target, ast.Tuple | ast.List):
            left, right = code.text(target), code.operand(value)
            if (not variable(target) or left in variables) and right != "(0)":
                yield from ((1.2, f"{left} {symbol}= {right}") for symbol in "+-*/")
                yield from ((2.2, f"{left} = {best}({left}, {right})") for best in ("max", "min"))
            if f"self.{left}" in code.code:
                yield 2, f"self.{left} = {left} = {right}"
        case ast.Assign([_, _, *_] as targets, value):
            yield 1.2, "; ".join(f"{code.text(each)} = {code.text(value)}" for each in targets)
        case ast.Expr(value):
            yield 1.5, f"return {code.text(value)}"
            for name in dict.fromkeys(map(variable, ast.walk(value))):
                if name in variables:
                    yield 2, f"{name} = {code.text(value)}"
        case ast.If(_, [*_, ast.Break() | ast.Raise()], []):
            yield 1.1, "pass"
    if isinstance(node, _SIMPLE | ast.Continue | ast.Raise | ast.Assert):
        yield 1.8, "pass"


def insertions(
    code: ParsedCode, node: ast.stmt, variables: Sequence[str], shapes: Shapes
) -> Iterator[Edit]:
    """A forgotten statement: one that clears an entry or an attribute, or the last of a block."""

    def after(last: ast.stmt, text: str, cost: float) -> Edit:
        end = code.starts[last.end_lineno or 0] - 1
        margin = code.lines[last.lineno - 1][0] * last.col_offset
        return Edit(end, end, f"\n{margin}{text}", last.end_lineno or 0, cost)

    if isinstance(node, ast.Assign):
        for name in assigned(node):
            if shapes.get(name) != ():
                yield after(node, f"{name}[0] = 0", 2.2)
        if "self." in code.text(node.targets[0]):
            for other, home in code.statements:
                if isinstance(other, ast.Assign) and getattr(home, "name", "") == "__init__":
                    yield after(node, code.text(other), 1.8)
    if isinstance(node, ast.FunctionDef) and not isinstance(node.body[-1], ast.Return):
        own = [name for other, home in code.statements if home is node for name in assigned(other)]
        latest = list(dict.fromkeys(reversed(own)))[:6]
        for results in *permutations(latest, 1), *permutations(latest, 2):
            yield after(node.body[-1], f"return {', '.join(results)}", 2)
    if isinstance(node, ast.For | ast.While):
        inside = dict.fromkeys(name for other in (node, *node.body) for name in assigned(other))
        for target in variables:
            yield after(node.body[-1], f"{target} += 1", 2.4)
            for name in inside:
                if name != target and shapes.get(target, ()) == shapes.get(name, ()):
                    yield after(node.body[-1], f"{target} = {name}", 2.4)


def moves(code: ParsedCode, function: ast.FunctionDef) -> Iterator[Edit]:
    """Each simple statement a few places up or down, or into or out of a loop or a branch."""
    body = [
        node
        for node, owner in statements(function)
        if owner is function and not code.lines[node.lineno - 1][: node.col_offset].strip()
    ]
    for at, node in enumerate(body):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or not isinstance(node, _SIMPLE):
            continue
        own = range(node.lineno - 1, node.end_lineno or 0)
        near = body[max(0, at - _FURTHEST_MOVE) : at + _FURTHEST_MOVE + 1]
        places = {(other.lineno - 1, other.col_offset) for other in near}
        # The end of a block that holds it is near too, however long the block is.
        around = [other for other in body[:at] if (other.end_lineno or 0) >= own.start]
        places |= {(other.end_lineno or 0, other.col_offset) for other in near + around}
        places |= {(other.lineno - 1, other.col_offset) for other in around}
        for place, indent in sorted(places):
            in_place = own.start <= place <= own.stop
            if in_place and indent == node.col_offset:
                continue
            margin = code.lines[node.lineno - 1][0] * indent
            moved = [margin + code.lines[own.start].lstrip(), *code.lines[own.start + 1 : own.stop]]
            first, last = min(place, own.start), max(place, own.stop)
            lines = [*code.lines[first : own.start], *code.lines[own.stop : last]]
            lines = moved + lines if place <= own.start else lines + moved
            start = code.starts[first]
            end = code.starts[last] - 1
            cost = 1.2 if in_place else 1.6 + (last - first) / 10
            yield Edit(start, end, "\n".join(lines), node.lineno, cost)
