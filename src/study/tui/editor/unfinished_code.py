"""Finds the strings, brackets and statements of Python that is still being typed."""

import re
from typing import NamedTuple

_COMMENT_OR_STRING = re.compile(
    r"""\#[^\n]* | ('{3}|"{3}) (?:\\.?|[^\\])*? (?:\1|\Z) | (['"]) (?:\\.?|(?!\2)[^\\\n])* \2?""",
    re.VERBOSE | re.DOTALL,
)
_BRACKET_OR_LINE_END = re.compile(r"[][(){}]|(?<!\\)\n")
# These words cannot stand inside brackets, so they end a statement that left one open.
_NEW_STATEMENT = re.compile(r"\s*(def|class|return|raise|import|while|elif|try|with|pass)\b")
_INNERMOST_BRACKETS = re.compile(r"[(\[{][^][(){}]*[)\]}]")


class Statement(NamedTuple):
    """A logical line. `start` and the brackets' positions are offsets into the whole code."""

    start: int
    masked: str
    unclosed: list[int]
    pairs: list[tuple[int, int]]

    @property
    def indent(self) -> str:
        return indent_of(self.masked)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def mask(code: str) -> str:
    """Overwrites comments with spaces and strings with quotes, which keeps every offset."""
    return _COMMENT_OR_STRING.sub(lambda m: (" " if m[0][0] == "#" else '"') * len(m[0]), code)


def flatten(code: str) -> str:
    """Masks the code, and overwrites closed brackets and their contents with underscores."""
    flat, count = mask(code), 1
    while count:
        flat, count = _INNERMOST_BRACKETS.subn(lambda m: "_" * len(m[0]), flat)
    return flat


def ends_in_text(code: str) -> bool:
    """Says whether the next character would be part of a string or a comment."""
    return not mask(code + "x").endswith("x")


def statements(code: str) -> list[Statement]:
    masked, found = mask(code), []
    current = Statement(0, "", [], [])
    for mark in _BRACKET_OR_LINE_END.finditer(masked):
        if mark[0] in "([{":
            current.unclosed.append(mark.start())
        elif mark[0] != "\n":
            if current.unclosed:
                current.pairs.append((current.unclosed.pop(), mark.start()))
        elif not current.unclosed or _NEW_STATEMENT.match(masked, mark.end()):
            found.append(current._replace(masked=masked[current.start : mark.start()]))
            current = Statement(mark.end(), "", [], [])
    return [*found, current._replace(masked=masked[current.start :])]


def bracket_pair(before: str, after: str) -> list[tuple[int, int]]:
    """The rows and columns of the bracket before the cursor, or else under it, and its partner."""
    code, cursor = before + after, len(before)
    if not set(before[-1:] + after[:1]) & set("()[]{}"):
        return []
    pairs = [pair for statement in statements(code) for pair in statement.pairs]
    touching = (pair for at in (cursor - 1, cursor) for pair in pairs if at in pair)
    pair = next((p for p in touching if code[p[0]] + code[p[1]] in ("()", "[]", "{}")), ())
    return [(code.count("\n", 0, at), at - code.rfind("\n", 0, at) - 1) for at in pair]
