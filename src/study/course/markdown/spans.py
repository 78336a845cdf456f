"""The stretches of Markdown in which its marks mean nothing: code, maths and comments."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

Kind = Literal["code", "maths", "comment"]

_OPENER = re.compile(r"\\[\\`$(\[]|``*|~~~+|\$\$?|<!--")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_CLOSERS = {
    "$": r"(?<!\\)\$",
    "$$": r"\$\$",
    "<!--": "-->",
    "\\(": r"\\\)",
    "\\[": r"\\\]",
}
# Longer runs are read as text, which bounds the number of searches that can fail.
LONGEST_FENCE = 12


class Span(NamedTuple):
    """Its bounds include the delimiters."""

    kind: Kind
    start: int
    end: int


def verbatim_spans(text: str, *, bracket_maths: bool = True) -> Iterator[Span]:
    r"""In order and in linear time. `bracket_maths` says whether \[ and \( open maths."""
    closers: dict[str, re.Match[str] | None] = {}
    position = 0
    while opener := _OPENER.search(text, position):
        mark, position = opener[0], opener.end()
        if mark[0] == "\\" and not (bracket_maths and mark in _CLOSERS):
            continue
        if len(mark) > LONGEST_FENCE or (mark in closers and closers[mark] is None):
            continue
        closer = closers[mark] = _closer(mark).search(text, position)
        if closer and _closes(text, opener, closer):
            position = closer.end()
            kind: Kind = "code" if mark[0] in "`~" else "comment" if mark == "<!--" else "maths"
            yield Span(kind, opener.start(), position)


@cache
def _closer(mark: str) -> re.Pattern[str]:
    return re.compile(_CLOSERS.get(mark) or f"(?<!{mark[0]}){mark}(?!{mark[0]})")


def _closes(text: str, opener: re.Match[str], closer: re.Match[str]) -> bool:
    if opener[0] not in ("$", "`", "``"):
        return True
    if _BLANK_LINE.search(text, opener.end(), closer.start()):
        return False
    # "$5 and $6" are prices.
    return opener[0] != "$" or not (
        text[closer.end() : closer.end() + 1].isdigit()
        or (text[closer.start() - 1].isspace() and not text[opener.end()].isspace())
    )


def pieces(text: str) -> Iterator[tuple[Kind | None, str]]:
    """The whole text in order, with None as the kind of ordinary prose."""
    position = 0
    for kind, start, end in verbatim_spans(text):
        yield None, text[position:start]
        yield kind, text[start:end]
        position = end
    yield None, text[position:]


def without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return "".join(piece for kind, piece in pieces(text) if kind != "comment")
