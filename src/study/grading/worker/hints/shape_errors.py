"""Names the operands of an operation that failed over their shapes."""

import ast
import io
import re
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import FrameType, TracebackType

import numpy as np

from study.grading.api.display import shape_text
from study.grading.worker.hints.syntax_trees import failed_nodes
from study.language import tr

_ABOUT_SHAPES = (
    r"shape|dimension|broadcast|axis|axes|size|square|length|samples|scalar|unpack"
    r"|with a sequence|more than one element|tuple index|0-d"
)


def operand_shapes(error: BaseException, entry: TracebackType) -> str:
    """A sentence on the operands at the learner's last traceback entry, or else nothing."""
    if not isinstance(error, ValueError | IndexError | TypeError):
        return ""
    nodes = failed_nodes(entry) if re.search(_ABOUT_SHAPES, str(error)) else []
    shapes = {}
    for operand in _operands(nodes):
        if isinstance(operand, ast.Attribute) and operand.attr == "shape":
            operand = operand.value
        shape = _shape(operand, entry.tb_frame)
        if shape is not None:
            shapes[ast.unparse(operand)[:60]] = shape_text(shape)
    clauses = [tr(f"`{code}` is {shape}", f"`{code}` 是{shape}") for code, shape in shapes.items()]
    listed = tr(", and ", "，").join(clauses[:4])
    return listed and tr(f"Here {listed}.", f"这里 {listed}。")


def _operands(nodes: list[ast.stmt | ast.expr]) -> list[ast.expr]:
    match nodes:
        case [ast.BinOp(left, _, right) | ast.AugAssign(left, _, right), *_]:
            return [left, right]
        case [ast.Compare(left, _, rest), *_]:
            return [left, *rest]
        case [ast.BoolOp(_, values), *_]:
            return values
        case [ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Assert(test), *_]:
            return _operands([test]) if isinstance(test, ast.Compare) else [test]
        case [ast.Tuple(ctx=ast.Store()), ast.Assign(_, value), *_]:
            return [value]
        case [ast.Subscript(ctx=ast.Store()) as target, ast.Assign(_, value), *_]:
            return [target.value, target, value]
        case [ast.Subscript(array, index), *_]:
            return [array, *_items(index)]
        case [ast.Call(function, arguments), *_]:
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            return owner + [item for argument in arguments for item in _items(argument)]
    return []


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]


def _shape(operand: ast.expr, frame: FrameType) -> tuple[int, ...] | None:
    """Evaluates the operand again, since Python drops intermediate values when it raises."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    with (
        suppress(Exception),
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        try:
            value = eval(ast.unparse(operand), {**frame.f_globals, **frame.f_locals})
        finally:
            sys.stdin = stdin
        if isinstance(value, list) or isinstance(getattr(value, "shape", None), tuple):
            return tuple(np.shape(value))
    return None
