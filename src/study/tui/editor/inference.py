"""Works out what the learner's names stand for, without running their code.

A library's name stands for the real object, and a variable for an empty sample of its type.
Reading NumPy's type stubs instead, as jedi does, takes seconds and misses `np.zeros` and `np.exp`.
"""

import ast
import builtins
from collections import ChainMap
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from study.tui.editor.unfinished_code import statements

# Nothing else is imported, so neither the learner's modules nor a reference can be reached.
LIBRARIES = {"numpy", "scipy", "matplotlib", "sklearn", "math", "random", "statistics", "time"}
LIBRARIES |= {"collections", "copy", "dataclasses", "functools", "heapq", "itertools", "operator"}
LIBRARIES |= {"csv", "json", "os", "pathlib", "re", "string", "sys", "typing", "warnings"}

Scope = ChainMap[str, Any]
_ARRAY, _GENERATOR = np.empty((0, 0)), np.random.default_rng(0)
_SAMPLES = (_ARRAY, _GENERATOR, "", 0, 0.0, (), list[Any](), dict[Any, Any](), set[Any]())
_RESULTS = {"default_rng": _GENERATOR, "tolist": [], "sorted": []}
_ARRAY_MODULES = ("numpy", "scipy.special", "scipy.linalg")


@dataclass
class OwnDefinition:
    """A function or class of the learner's. A class also stands for its instances."""

    parameters: str | None = None
    result: Any = None
    members: dict[str, Any] = field(default_factory=dict)


def library(name: str) -> Any:
    if name.partition(".")[0] in LIBRARIES and "._" not in name:
        with suppress(ImportError):
            return import_module(name)
    return None


def scope_at(before: str, after: str) -> Scope:
    """The names in reach of the cursor. Each statement is read alone, and a broken one skipped."""
    blocks: list[tuple[int, Scope, OwnDefinition | None]] = [(-1, ChainMap(), None)]

    def read(code: str, cursor: int) -> None:
        for statement in statements(code):
            masked, depth = statement.masked.rstrip(), len(statement.indent)
            at_cursor = statement.start + len(statement.masked) == cursor
            while (masked or at_cursor) and depth <= blocks[-1][0]:
                blocks.pop()
            _, scope, owner = blocks[-1]
            text = code[statement.start + depth : statement.start + len(masked)]
            for node in [] if at_cursor else _parse(text):
                if isinstance(node, ast.FunctionDef):
                    outer = scope.parents if owner else scope
                    blocks.append((depth, outer.new_child(_define(node, scope, owner)), None))
                elif isinstance(node, ast.ClassDef):
                    own = scope[node.name] = OwnDefinition()
                    own.result = own
                    blocks.append((depth, scope.new_child(own.members), own))
                else:
                    _bind(node, scope)

    read(before, len(before))
    scope = blocks[-1][1]
    so_far = dict(scope)
    read(after.partition("\n")[2], -1)
    return ChainMap(so_far, *scope.maps, vars(builtins))


def _parse(text: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError):
        return ast.parse(f"{text} pass" if text.endswith(":") else text).body
    return []


def _define(node: ast.FunctionDef, scope: Scope, owner: OwnDefinition | None) -> dict[str, Any]:
    """Adds the function to the scope, and returns its parameters. Unannotated ones are arrays."""
    parameters = {}
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            parameters[argument.arg] = _annotated(argument.annotation, scope)
            argument.annotation = None
    if owner and node.args.args:
        parameters[node.args.args.pop(0).arg] = owner
    scope[node.name] = OwnDefinition(ast.unparse(node.args), _annotated(node.returns, scope))
    if owner and node.name == "__init__":
        owner.parameters = scope[node.name].parameters
    return parameters


def _bind(statement: ast.stmt, scope: Scope) -> None:
    for node in ast.walk(statement):
        match node:
            case ast.Import(names):
                for alias in names:
                    library(alias.name)
                    module = alias.name if alias.asname else alias.name.partition(".")[0]
                    scope[alias.asname or module] = library(module)
            case ast.ImportFrom(str(module), names, 0):
                for alias in names:
                    found = getattr(library(module), alias.name, None)
                    if found is None:
                        found = library(f"{module}.{alias.name}")
                    scope[alias.asname or alias.name] = found
            case ast.Assign(targets, value):
                for target in targets:
                    _assign(target, value_of(value, scope), scope)
            case ast.AnnAssign(target, annotation):
                _assign(target, _annotated(annotation, scope), scope)
            case ast.For(target, rows):
                _assign(target, _array_if_any(value_of(rows, scope)), scope)
            case ast.Name(name, ast.Store()):
                scope.setdefault(name, None)


def _assign(target: ast.expr, value: Any, scope: Scope) -> None:
    match target:
        case ast.Name(name):
            scope[name] = value
        case ast.Tuple(parts):
            for part in parts:
                _assign(part, _array_if_any(value), scope)
        case ast.Attribute(base, name) if isinstance(own := value_of(base, scope), OwnDefinition):
            own.members[name] = value


def value_of(node: ast.expr, scope: Scope) -> Any:
    """What the expression stands for, or None if that is not known."""
    match node:
        case ast.Name(name):
            return scope.get(name, getattr(builtins, name, None))
        case ast.Attribute(base, name):
            owner = value_of(base, scope)
            if isinstance(owner, OwnDefinition):
                return owner.members.get(name)
            return getattr(owner, name, None)
        case ast.Call(function):
            return _result_of(value_of(function, scope))
        case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]) | ast.IfExp(_, left, right):
            return _array_if_any(value_of(left, scope), value_of(right, scope))
        case ast.UnaryOp(_, operand) | ast.Subscript(operand):
            return _array_if_any(value_of(operand, scope))
        case ast.Constant(value):
            return value
        case ast.List() | ast.ListComp():
            return []
        case ast.Dict() | ast.DictComp():
            return {}
    return None


def _array_if_any(*values: Any) -> Any:
    return _ARRAY if any(isinstance(value, np.ndarray) for value in values) else None


def _annotated(annotation: ast.expr | None, scope: Scope) -> Any:
    if annotation is None:
        return _ARRAY
    match annotation:
        case ast.BinOp(left, _, right):
            first, second = _annotated(left, scope), _annotated(right, scope)
            return second if first is None or second is _ARRAY else first
        case ast.Subscript(generic):
            return _annotated(generic, scope)
    return _result_of(value_of(annotation, scope))


def _result_of(function: Any) -> Any:
    if isinstance(function, OwnDefinition):
        return function.result
    for sample in _SAMPLES:
        if function is type(sample):
            return sample
    if (name := getattr(function, "__name__", "")) in _RESULTS:
        return _RESULTS[name]
    module = getattr(function, "__module__", None)
    module = module or type(getattr(function, "__self__", function)).__module__
    return _ARRAY if module.startswith(_ARRAY_MODULES) else None
