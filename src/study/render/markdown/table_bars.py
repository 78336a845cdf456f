"""Keeps a table from cutting a cell at a bar in maths or code, or dropping surplus cells.

markdown-it would also turn the norm `\\|x\\|` into the absolute value `|x|`. So such bars are
hidden while it finds the blocks.
"""

import re

from markdown_it.rules_core import StateCore

from study.course.markdown.spans import pieces

_TABLE_RULE = re.compile(r"[\s>]*+\|?(\s*+:?-++:?\s*+\|)+(\s*+:?-++:?)?\s*+")
_BAR = re.compile(r"(?<!\\)\|")
_HIDDEN_BAR = "\0"  # free for this use, as the parser has replaced any in the text


def hide_bars(state: StateCore) -> None:
    if "|" not in state.src:
        return
    lines = state.src.split("\n")
    columns = 0
    for at, line in enumerate(lines):
        if "|" not in line:
            columns = 0
        elif not columns and at and _TABLE_RULE.fullmatch(line):
            columns = len(re.findall("-+", line))
            lines[at - 1] = _with_hidden_bars(lines[at - 1], len(line))
        elif columns:
            lines[at] = _with_hidden_bars(line, columns)
    state.src = "\n".join(lines)


def _with_hidden_bars(row: str, columns: int) -> str:
    parts = (
        part.replace("|", _HIDDEN_BAR)
        if kind == "maths"
        else _BAR.sub(_HIDDEN_BAR, part)
        if kind
        else part
        for kind, part in pieces(row)
    )
    cells = _BAR.split("".join(parts))
    keep = columns + (not cells[0].strip(" >"))
    end = len(cells) - (not cells[-1].strip())
    if end > keep:
        cells[keep - 1 : end] = [_HIDDEN_BAR.join(cells[keep - 1 : end])]
    return "|".join(cells)


def restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_HIDDEN_BAR, "|")
