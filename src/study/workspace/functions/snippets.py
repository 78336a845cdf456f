"""Keeping and taking back what the learner adds to a function: example calls, and versions."""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache

from study.course.code.mending import parsed
from study.errors import StudyError
from study.progress.events import Snippet, after_all
from study.workspace.functions.consent import trust_snippets
from study.workspace.workspace import Workspace


def checked_call(typed: str, names: Sequence[str]) -> str:
    """The call as it is kept. Raises an error unless it is Python that uses one of the names."""
    code = typed.strip().removeprefix(">>>").strip()
    if isinstance(tree := parsed(code), SyntaxError):
        raise StudyError(
            f"That is not valid Python: {tree.msg}.", f"这不是有效的 Python：{tree.msg}。"
        )
    called = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    if not any(ast.unparse(function).partition(".")[0] in names for function in called):
        raise StudyError(
            f"The example has to call {' or '.join(names)}.", f"示例里须调用 {' 或 '.join(names)}。"
        )
    return code


def code_for(snippet: Snippet, name: str) -> str:
    """Its code, with the function's present name if it was given under an earlier one."""
    earlier = snippet.item.rpartition(".")[2]
    return re.sub(rf"""(?<![\w.'"]){re.escape(earlier)}\b(?!=)""", name, snippet.code)


# The app asks at every keystroke whether a solution may be accepted.
@lru_cache(maxsize=4)
def empty_functions(code: str) -> frozenset[str]:
    """The functions and methods that hold nothing but a docstring, `pass`, `...` or a `raise`."""
    tree = parsed(code)
    return frozenset(
        node.name
        for node in (ast.walk(tree) if isinstance(tree, ast.Module) else ())
        if isinstance(node, ast.FunctionDef) and all(map(_does_nothing, node.body))
    )


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass | ast.Raise)


def keep_snippet(
    workspace: Workspace, item: str, kind: type[Snippet], code: str, *, withdrawn: bool = False
) -> None:
    """`code` was written on this machine, so it may run here, unless it is being taken back."""
    if not withdrawn:
        trust_snippets(workspace, [code])
    at = after_all(event for event in workspace.history(item) if isinstance(event, Snippet))
    workspace.record(kind.new(item, at, code=code, withdrawn=withdrawn))
