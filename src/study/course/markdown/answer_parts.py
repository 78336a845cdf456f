"""Takes an answer apart: its short form, key points, folded explanation and formula."""

import re
from typing import NamedTuple

from study.course.markdown.spans import masked
from study.course.model import Formula

_ANY_PART = re.compile(r"\n(?:[-*+] \[ \]|(?:More|更多|Formula|公式) ?[:：])", re.IGNORECASE)
_MORE = re.compile(r"\n(?:More|更多) ?[:：][ \t]*+", re.IGNORECASE)
# These two are matched against masked text, where a NUL stands for each character of a span.
_FORMULA = re.compile(r"\n(?:Formula|公式) ?[:：][ \t]*+(\0.*)", re.IGNORECASE)
_POINT = re.compile(r"\n[-*+] \[ \] ++(\S.*(?:\n[ \t]++\S.*)*)")
_BULLET = re.compile(r"^[-*+] ++(?:\[ \] ++)?", re.MULTILINE)
_UNINDENTED = re.compile(r"\n\n(?![-*+] )\S")
_TICKED = re.compile(r"^[-*+] \[[xX]\]", re.MULTILINE)
_CODE = re.compile(r"`([^`]++)`")


class AnswerParts(NamedTuple):
    answer: str
    points: tuple[str, ...] = ()
    more: str = ""
    formula: Formula | None = None


def closing_list(answer: str) -> AnswerParts:
    """A long answer, with the items of the list that it ends in as its key points."""
    prose = masked(answer)
    start = max((found.end() for found in _UNINDENTED.finditer(prose)), default=0)
    cuts = [0, *(at for found in _BULLET.finditer(prose, start) for at in found.span()), None]
    lead, *points = (answer[a:b].strip() for a, b in zip(cuts[::2], cuts[1::2], strict=True))
    return AnswerParts(lead, tuple(point.replace("\n  ", "\n") for point in points))


def answer_parts(written: str) -> AnswerParts | None:
    """None for a plain answer. Each part begins a line of its own, outside code and maths."""
    text, formula, more = f"\n{written}", None, ""
    if not _ANY_PART.search(text):
        return None
    line = _FORMULA.search(masked(text))
    if line and text[line.start(1)] == "`" and (spans := _CODE.findall(text, *line.span(1))):
        formula = Formula(spans[0], tuple(spans[1:]))
        text = text[: line.start()] + text[line.end() :]
    # With nothing above it, there is nothing to fold it under.
    if (fold := _MORE.search(masked(text))) and (formula or text[: fold.start()].strip()):
        text, more = text[: fold.start()], text[fold.end() :].strip()
    # A list with some boxes already ticked is the answer to a multiple-choice question.
    found = [] if _TICKED.search(text) else list(_POINT.finditer(masked(text)))
    points = tuple(" ".join(text[slice(*point.span(1))].split()) for point in found)
    for point in reversed(found):
        text = text[: point.start()] + text[point.end() :]
    answer = text.strip() or "\n".join(f"- {point}" for point in points)
    if formula and not answer:
        answer = f"`{formula.answer}`"
    return AnswerParts(answer, points, more, formula)
