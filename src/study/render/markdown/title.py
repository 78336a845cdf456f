"""Turns a title into one line of plain text, without loading the Markdown parser."""

from study.course.markdown.spans import formula_of, pieces
from study.patterns import regex
from study.text import printable

_MARKUP = regex(r"[$\\`]|\*\*")
_BOLD = regex(r"(?<![A-Za-z0-9)\]])\*\*(?=\S)(.{1,300}?)(?<=\S)\*\*")
_ESCAPE = regex(r"\\([!-/:-@\[-`{-~])")


def plain_line(text: str) -> str:
    """The text on one line, with its formulas typeset and without marks for bold and code."""
    text = " ".join(printable(text).split())
    return _without_markup(text) if _MARKUP.search(text) else text


def _without_markup(text: str) -> str:
    shown = []
    for kind, part in pieces(text):
        if kind == "maths":
            # The typesetter takes about 10 ms to import, and most lists have no formula.
            from study.render.maths.one_line import typeset_line
            from study.render.maths.tree import unmarked

            part = unmarked(typeset_line(formula_of(part).tex) or part)
        elif kind == "code":
            part = part.strip("`")
        else:
            shown.append(_ESCAPE.sub(lambda escape: escape[1].replace("*", "\0"), part))
            continue
        shown.append(part.replace("*", "\0"))  # out of the reach of the rule for bold
    return _BOLD.sub(r"\1", "".join(shown)).replace("\0", "*")
