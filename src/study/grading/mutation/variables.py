"""Which variables a statement sets, and which it can read."""

import ast
import symtable
from functools import lru_cache

from study.grading.mutation.splicing import ParsedCode, expressions, variable


def variables_at(code: ParsedCode, statement: ast.stmt, owner: ast.AST) -> list[str]:
    """The parameters and variables that a statement of the function `owner` can read."""
    scopes = [
        node
        for node, _ in code.statements
        if isinstance(node, ast.FunctionDef)
        and node.lineno < statement.lineno <= (node.end_lineno or 0)
    ]
    names = [part.arg for scope in scopes for part in scope.args.args + scope.args.kwonlyargs]
    for other, scope in code.statements:
        for name in assigned(other):
            if name.startswith("self."):
                visible = "self" in names
            elif scope is owner:
                visible = other.lineno < statement.lineno
            else:
                visible = scope is code.tree or scope in scopes
            if visible:
                names.append(name)
    for node in expressions(statement):
        for loop in getattr(node, "generators", ()):
            names += filter(None, map(variable, ast.walk(loop.target)))
    return [name for name in dict.fromkeys(names) if name != "_"]


@lru_cache(maxsize=1024)
def assigned(statement: ast.stmt) -> tuple[str, ...]:
    """The variables that the statement sets, fills in or calls a method of, such as `append`."""
    match statement:
        case ast.Assign(targets):
            pending = list(targets)
        case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()) | ast.For(target):
            pending = [target]
        case ast.Expr(ast.Call(ast.Attribute(receiver))):
            pending = [receiver]
        case _:
            return ()
    names = []
    for node in pending:
        if name := variable(node):
            names.append(name)
        elif isinstance(node, ast.Tuple | ast.List):
            pending += node.elts
        elif isinstance(node, ast.Subscript | ast.Starred | ast.Attribute):
            pending.append(node.value)
    return tuple(names)


def called(node: ast.AST) -> str | None:
    """The last name of what a call calls: `fit` for `model.fit(X)`."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return None


def reads(statement: ast.AST) -> set[str]:
    """The variables that it reads and the functions that it calls. `model.w` counts as `self.w`."""
    parts = expressions(statement)
    attributes = {f"self.{part.attr}" for part in parts if isinstance(part, ast.Attribute)}
    return attributes | {name for part in parts if (name := variable(part) or called(part))}


def needs(statement: ast.stmt) -> set[str]:
    """What it reads, and the variables that it changes and does not just set anew."""
    is_anew = all(map(variable, getattr(statement, "targets", [statement])))
    is_anew |= isinstance(statement, ast.For)
    return reads(statement).union(() if is_anew else assigned(statement))


def is_left_unread(code: ParsedCode, name: str, statement: ast.stmt, owner: ast.AST) -> bool:
    """Whether nothing reads the variable below the last line before the statement that sets it."""
    unread = True
    for other, home in code.statements:
        if home is owner or "." in name:
            if any(variable(node) == name for node in expressions(other)):
                unread = False
            if other.lineno < statement.lineno and name in assigned(other):
                unread = True
    return unread


def bound(node: ast.AST) -> set[str]:
    """The global names that a top-level statement defines, imports or fills in."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.alias(name, other):
            return {other or name.partition(".")[0]}
        case ast.Expr() | ast.expr():
            return set()
    own = assigned(node) if isinstance(node, ast.stmt) else ()
    return set(own).union(*map(bound, ast.iter_child_nodes(node)))


def globals_read(code: str) -> set[str]:
    names, tables = set(), [symtable.symtable(code, "<code>", "exec")]
    for table in tables:
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names
