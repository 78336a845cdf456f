"""All the small edits of a piece of code, the likeliest first."""

import ast
from collections.abc import Container, Iterator
from itertools import combinations

from study.grading.mutation.additions import Ingredients, Shapes
from study.grading.mutation.rewrites import rewrites
from study.grading.mutation.splicing import Edit, ParsedCode
from study.grading.mutation.statement_edits import insertions, moves, restatements


def small_edits(
    code: ParsedCode, lines: Container[int] | None = None, shapes: Shapes | None = None
) -> list[Edit]:
    """Edits of the statements that start on the given lines, or of all.

    Known `shapes` weed out pointless edits. Even so, an edited program may not compile, may raise
    or never end, and may behave just as before. Some edits take `np` to be NumPy.
    """
    edits: dict[tuple[int, int, str], Edit] = {}
    for edit in sorted(_all_edits(code, lines, shapes or {}), key=lambda edit: edit.cost):
        if code.code[edit.start : edit.end] not in (edit.text, edit.text[1:-1]):
            edits.setdefault((edit.start, edit.end, edit.text), edit)
    return list(edits.values())


def _all_edits(code: ParsedCode, lines: Container[int] | None, shapes: Shapes) -> Iterator[Edit]:
    for statement, owner in code.statements:
        if lines is not None and statement.lineno not in lines:
            continue
        ingredients = Ingredients(code, statement, owner, shapes)
        yield from restatements(code, statement, ingredients.variables, ingredients.counters)
        yield from insertions(code, statement, ingredients.variables, shapes)
        if isinstance(statement, ast.FunctionDef):
            yield from moves(code, statement)
        alike: dict[str, list[ast.expr]] = {}
        for node in code.sites(statement):
            alike.setdefault(code.text(node), []).append(node)
        for nodes in alike.values():
            yield from _of_expression(code, statement, nodes, ingredients)
        read = [text for text in alike if text in ingredients.variables]
        for one, other in combinations(read, 2):
            exchange = dict.fromkeys(alike[one], other) | dict.fromkeys(alike[other], one)
            yield code.joint_edit(exchange, 1.3)
            for pair in ingredients.counterparts(one, other):
                both = dict.fromkeys(alike[one], pair[0]) | dict.fromkeys(alike[other], pair[1])
                yield code.joint_edit(both, 2)


def _of_expression(
    code: ParsedCode, statement: ast.stmt, nodes: list[ast.expr], ingredients: Ingredients
) -> Iterator[Edit]:
    """Edits of an expression at each of its places in a statement, and at all of them at once."""
    first = nodes[0]
    # What is left out is more often at the end of a line than deep inside it.
    whole = getattr(statement, "value", None)
    depth = 0 if first is whole or first in getattr(whole, "elts", ()) else 0.3
    options = [*rewrites(code, first, ingredients.counters), *ingredients.replacements(first)]
    options += [(cost + depth, text) for cost, text in ingredients.additions(first)]
    for node in nodes:
        start, end = code.span(node)
        yield from (Edit(start, end, f"({text})", node.lineno, cost) for cost, text in options)
    for cost, text in options if len(nodes) > 1 else ():
        if cost < 2.7:
            yield code.joint_edit(dict.fromkeys(nodes, f"({text})"), cost + 0.4)
