"""Decides how far a line of Python is indented, from the code before the cursor."""

import re

from study.tui.editor.unfinished_code import Statement, ends_in_text, indent_of, mask, statements

INDENT = "    "
_ENDS_BLOCK = re.compile(r"\s*(return|raise|pass|break|continue)\b")
_CLAUSE = re.compile(r"\s*(else(?=:)|finally(?=:)|elif|except)[ :(]")
_FOLLOWS = {
    "else": "if|elif|for|while|except",
    "elif": "if|elif",
    "except": "try|except",
    "finally": "try|except|else",
}


def next_indent(before: str, rest_of_line: str) -> str:
    """The indentation of the line that Enter begins."""
    *earlier, current = statements(before)
    code = current.masked.rstrip()
    if not code or ends_in_text(before + "\n"):
        return indent_of(before.rpartition("\n")[2])
    if current.unclosed:
        bracket = current.unclosed[-1]
        lead = before[:bracket].rpartition("\n")[2]
        if mask(before[bracket + 1 :]).partition("\n")[0].strip():
            return indent_of(lead).ljust(len(lead) + 1)
        return indent_of(lead) + INDENT
    if code.endswith((":", "\\")):
        return current.indent + INDENT
    if _ENDS_BLOCK.match(code) and not rest_of_line:
        outer = (s.indent for s in _outwards(earlier, current) if s.indent != current.indent)
        return next(outer, "")
    return current.indent


def corrected_indent(before: str) -> str | None:
    """Where the line belongs, if what was just typed begins it with a clause or a closer."""
    line = before.rpartition("\n")[2]
    clause, closer = _CLAUSE.fullmatch(line), line.strip() in (")", "]", "}")
    if not (clause or closer) or ends_in_text(before):
        return None
    *earlier, current = statements(before[:-1])
    if current.unclosed:
        return indent_of(before[: current.unclosed[-1]].rpartition("\n")[2]) if closer else None
    for statement in _outwards(earlier, current):
        if clause and re.match(rf"\s*({_FOLLOWS[clause[1]]})\b", statement.masked):
            return statement.indent
    return None


def _outwards(earlier: list[Statement], current: Statement) -> list[Statement]:
    """The previous statement at the current one's depth, then those that enclose it."""
    found, depth = [], len(current.indent) + 1
    for statement in reversed(earlier):
        if statement.masked.strip() and len(statement.indent) < depth:
            found.append(statement)
            depth = len(statement.indent)
    return found
