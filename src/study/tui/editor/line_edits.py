"""Edits of whole lines: commenting and uncommenting them, and shifting them sideways."""

import re

from study.tui.editor.indentation import INDENT
from study.tui.editor.unfinished_code import indent_of


def toggle_comments(lines: list[str]) -> list[str]:
    """Uncomments the lines if all are comments, and otherwise comments them out in one column."""
    written = [line for line in lines if line.strip()]
    if not written:
        return [line + "# " for line in lines]
    if all(line.lstrip().startswith("#") for line in written):
        return [re.sub("# ?", "", line, count=1) for line in lines]
    column = min(len(indent_of(line)) for line in written)
    return [f"{line[:column]}# {line[column:]}" if line.strip() else line for line in lines]


def indent(lines: list[str]) -> list[str]:
    return [line and INDENT + line for line in lines]


def dedent(lines: list[str]) -> list[str]:
    return [re.sub("^( {1,4}|\t)", "", line) for line in lines]
