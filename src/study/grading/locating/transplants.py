"""Edits that put an expression of the reference into the solution, in the solution's variables."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from study.grading.api.calls import Array
from study.grading.locating.experiments import Bench, Case
from study.grading.locating.program import Program
from study.grading.locating.tracing import Key, Trace, as_numbers, key_of, loose_keys
from study.grading.mutation.splicing import Edit, expressions, variable
from study.grading.mutation.variables import assigned, variables_at

COST = 2.4
_MOST_ROWS = 12
_HOLE = "\0"
_LONGEST_OPERATION = 44


class Transplant(Edit, frozen=True):
    """An edit whose text comes from the reference."""


class Operation(NamedTuple):
    """One step of the reference, with a hole for the value that it acts on."""

    form: str
    operand: Array
    result: Key

    def cost_around(self, value: Array, code: str) -> float | None:
        """Of taking this step on a value of the solution. None if there is no reason to."""
        is_same = key_of(self.operand) in loose_keys(value)
        is_new = any(word not in code for word in re.findall(r"[a-z]\w+|::-1|\*\*", self.form))
        if not is_same and not is_new and self.operand.shape != value.shape:
            return None
        return 2.7 - 0.6 * is_same - 0.6 * is_new + len(self.form) / 80


class Reference:
    """What the reference computes on one case."""

    def __init__(self, bench: Bench, program: Program, case: Case) -> None:
        trace = Trace(bench, program, case)
        self.translator = _Translator(program, trace)
        # Its arguments and all the values that it computes.
        named = {key for line in trace.outputs for key in trace.output_keys(line)}
        named |= {key_of(v) for v in map(as_numbers, case.arguments) if v is not None}
        self.keys = named | trace.keys
        self._whole = set(self.keys)
        self._has: dict[Key, bool] = {}
        # A solution that loops over the rows meets the same values one at a time.
        firsts = [values[0] for values in trace.values.values() if values]
        self.keys |= {key for first in firsts for keys in _slices(first) for key in keys}
        # One that keeps its examples in columns meets them transposed.
        transposed = {key_of(v.T) for pairs in trace.outputs.values() for _, v in pairs}
        self.keys |= transposed | {key_of(first.squeeze()) for first in firsts}

    def has(self, value: Array) -> bool:
        """Whole, or row by row or column by column as a loop meets it."""
        if (own := key_of(value)) not in self._has:
            self._has[own] = not self.keys.isdisjoint(loose_keys(value)) or (
                bool((value % 1).all() if value.ndim == 1 else (value % 1).any())
                and any(len(keys) > 1 and keys <= self._whole for keys in _slices(value))
            )
        return self._has[own]


def _slices(value: Array) -> list[set[Key]]:
    """The keys of its first rows, and those of its first columns."""
    return [{*map(key_of, rows[:_MOST_ROWS])} for rows in (value, value.T)[: value.ndim]]


def transplants(
    program: Program, trace: Trace, reference: Reference, line: int, is_right_here: bool
) -> Iterator[Edit]:
    """For the statement that starts on the line, from a trace on ordinary data.

    If the solution `is_right_here`, only special inputs show its fault. An expression then gives
    way only to one with the same value, which is another way to compute the same thing.
    """

    def put(site: ast.expr, text: str, cost: float) -> Edit:
        return Transplant(*program.span(site), f"({text})", site.lineno, cost)

    statement, owner = program.statement_at(line)
    sites = {site: trace.values.get(program.span(site)) for site in program.sites(statement)}
    held: dict[str, set[Key]] = {name: set() for name in variables_at(program, statement, owner)}
    for other, home in program.statements:
        for name, text, keys in trace.variables(other):
            if name in held and (home is owner or "." in name):
                held.setdefault(text, set()).update(keys)
    donors, operations = reference.translator.written_with(held) if sites else ({}, [])
    # The reference's operations whose results the solution never reaches, or all on special inputs.
    operations = [each for each in operations if is_right_here or each.result not in trace.keys]
    equals: dict[Key, list[str]] = {}
    for donor, seen in donors.items() if is_right_here else ():
        for value in seen:
            forms = {"{}": value, "-({})": -value}
            if value.ndim:
                forms |= {"np.sum({})": value.sum(), "-np.sum({})": -value.sum()}
            for form, result in forms.items():
                equals.setdefault(key_of(np.asarray(result)), []).append(form.format(donor))
    whole = getattr(statement, "value", None)
    loops = [statement, *(loop for site in sites for loop in getattr(site, "generators", ()))]
    # These may be of the wrong shape. Deeper in a line, that would have raised an error.
    tops = {whole, *getattr(whole, "elts", ()), *(getattr(loop, "iter", None) for loop in loops)}
    tops.update(statement.args.defaults if isinstance(statement, ast.FunctionDef) else ())
    for site, values in sites.items():
        own = program.operand(site)
        if values and not isinstance(site, ast.Constant):
            for donor in dict.fromkeys(equals.get(key_of(values[-1]), ())):
                yield put(site, donor, COST - 0.8 + len(donor) / 100 + 0.3 * (donor not in donors))
        outermost, is_felt = site in tops, not values or any(map(np.any, values))
        if isinstance(site, ast.Constant):
            # A constant may stand where an argument was meant, even one that is not passed down.
            for name in trace.settings if outermost else ():
                yield put(site, name, COST - 0.3)
        elif values:
            for operation in operations:
                if cost := operation.cost_around(values[0], program.code):
                    text = operation.form.replace(_HOLE, own)
                    yield Edit(
                        *program.span(site), f"({text})", site.lineno, cost + 0.3 * (not outermost)
                    )
        if not outermost and is_right_here:
            continue
        # A value that the reference has too is wrong only if it stands for another simple one.
        is_known = not outermost and bool(values and key_of(values[0]) in reference.keys)
        for donor, (value, *_) in donors.items():
            # In place of a starting value, a whole formula would make up for any fault.
            if (is_known or isinstance(site, ast.Constant)) and len(donor) > 25:
                continue
            fits = not values or values[0].shape == value.shape
            if outermost and values and values[0].shape == (*value.shape, 1):
                yield put(site, f"({donor})[:, None]", COST + len(donor) / 60)
            cost = COST + len(donor) / 60 + min(len(own), 80) / 200
            if fits or outermost:
                yield put(site, donor, cost + 0.5 * (not fits) + 0.3 * is_known)
            # Added to zeros, any formula would do.
            if outermost and (fits or not value.ndim) and not is_right_here and is_felt:
                for symbol in "+-*":
                    yield put(site, f"{own} {symbol} ({donor})", cost + 0.6)


class _Translator:
    """Writes the reference's expressions with the variables that hold the same values."""

    def __init__(self, program: Program, trace: Trace) -> None:
        self._program = program
        self._values: dict[ast.expr, list[Array]] = {}
        self._owners: dict[ast.expr, ast.AST] = {}
        self._definitions: dict[tuple[ast.AST, str], list[ast.expr]] = {}
        for statement, owner in program.statements:
            for node in expressions(statement):
                self._owners[node] = owner
                if values := trace.values.get(program.span(node)):
                    self._values[node] = values
            for argument in ast.walk(getattr(statement, "args", ast.Pass())):
                if isinstance(argument, ast.arg):
                    self._definitions[statement, argument.arg] = []
            for name, value in _definitions(statement):
                self._definitions.setdefault((owner, name), []).extend(value)

    def written_with(
        self, variables: Mapping[str, set[Key]]
    ) -> tuple[dict[str, list[Array]], list[Operation]]:
        """The expressions that these variables can write, with their values, and the operations."""
        written: dict[ast.expr, str | None] = {}

        def write(node: ast.expr) -> str | None:
            if node not in written:
                written[node] = None
                written[node] = holder(node) or spelt_out(node)
            return written[node]

        def holder(node: ast.expr) -> str | None:
            # As numbers, a mask equals the labels that it was made from, but it indexes otherwise.
            if isinstance(node, ast.Constant | ast.Compare):
                return None
            keys = set(map(key_of, self._values.get(node, ())))
            own = variable(node)
            # In a loop's first round many values coincide, so one match is enough only for a name.
            enough = 1 if own else max(1, min(2, len(keys)))
            ranked = [
                (len(keys & held), name == own, -len(name), name)
                for name, held in variables.items()
                if len(keys & held) >= enough
            ]
            return max(ranked)[-1] if ranked else None

        def spelt_out(node: ast.expr, hole: str = "") -> str | None:
            if name := variable(node):
                definitions = self._definitions.get((self._owners[node], name))
                if definitions is None and isinstance(node, ast.Name):
                    return name
                if definitions and len(definitions) == 1 and (text := write(definitions[0])):
                    return f"({text})"
                return name if name in variables else None
            at, end = self._program.span(node)
            text = ""
            for part in sorted(expressions(node), key=lambda part: (part.lineno, part.col_offset)):
                first, last = self._program.span(part)
                if first >= at:
                    own = self._program.text(part)
                    inner = (
                        _HOLE
                        if own == hole
                        else spelt_out(part, hole)
                        if hole and hole in own and not variable(part)
                        else write(part)
                    )
                    if inner is None:
                        return None
                    text, at = text + self._program.code[at:first] + inner, last
            return " ".join((text + self._program.code[at:end]).split())

        donors, operations = {}, {}
        for node, values in self._values.items():
            if not variable(node) and (text := spelt_out(node)):
                donors[text] = values
            for part in () if isinstance(node, ast.Tuple | ast.List) else _operands(node):
                form = part in self._values and spelt_out(node, self._program.text(part))
                if form and len(form) <= _LONGEST_OPERATION and not variable(node):
                    operand, result = self._values[part][0], key_of(values[0])
                    operations[form, result] = Operation(form, operand, result)
        return donors, list(operations.values())


def _operands(node: ast.expr) -> list[ast.expr]:
    """Its outermost parts, but for constants."""
    inner = {deeper for part in expressions(node) for deeper in expressions(part)}
    return [p for p in expressions(node) if p not in inner and not isinstance(p, ast.Constant)]


def _definitions(statement: ast.stmt) -> Iterator[tuple[str, Sequence[ast.expr]]]:
    """Each variable that it sets with the expression for it, or twice over if there is none."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            yield from ((variable(t) or "", [v]) for t, v in zip(targets, values, strict=True))
        case ast.Assign([target], value) if name := variable(target):
            yield name, [value]
        case _:
            yield from ((name, [ast.Constant(None)] * 2) for name in assigned(statement))
