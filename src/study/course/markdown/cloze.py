"""A sentence with [hidden] parts as one question and answer for each part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from study.course.markdown.spans import Span, verbatim_spans
from study.course.naming import BLANK
from study.errors import StudyError
from study.language import tr

MAX_DELETIONS = 100
MAX_CLOZE_CHARACTERS = 10_000

_BRACKET = re.compile(
    r"""
      !\[[^\[\]]*+\]\([^()]*+\)                       # an image
    | \[[^\[\]]*+\]\((?:https?|study|mailto):[^()]*+\)  # a link
    | \\(?:left|right|[bB]igg?[lr]?)[\[\]]            # TeX's own brackets
    | \\sqrt\[[^\[\]]*+\](?=\{) | \\\\\[[\d.]++[a-z]{2}\]
    | \\?[\[\]]
    """,
    re.VERBOSE,
)
_ESCAPED_BRACKET = re.compile(r"\\([\[\]])")
_INDEXED = re.compile(r"[A-Za-z_\]})]")
_WORD = re.compile(r"[A-Za-z0-9]")
_LINE_OF_TEXT = re.compile(r"^([ \t]*+(?:(?:[-*+>]|\d+\.) +)?)(\S(?:.*\S)?)", re.MULTILINE)


class _Deletion(NamedTuple):
    """Offsets of the brackets, and the code or maths that they stand in, if any."""

    start: int
    end: int
    within: Span | None


def cloze_cards(text: str) -> Iterator[tuple[str, str]]:
    """Each deletion's question and answer. Raises StudyError if the brackets make no card."""
    if len(text) > MAX_CLOZE_CHARACTERS:
        raise StudyError(
            tr(
                f"A cloze card may have {MAX_CLOZE_CHARACTERS:,} characters. End it with ---.",
                f"填空卡片最多 {MAX_CLOZE_CHARACTERS:,} 个字符，请用一行 --- 结束它。",
            )
        )
    deletions = _deletions(text)
    # Text and deletions by turns, as they read on the other deletions' cards.
    shown: list[str] = []
    position = 0
    for deletion in deletions:
        shown += [_unescaped(text[position : deletion.start]), _restored(text, deletion)]
        position = deletion.end
    shown.append(_unescaped(text[position:]))
    for index, deletion in enumerate(deletions):
        before, after = "".join(shown[: 2 * index + 1]), "".join(shown[2 * index + 2 :])
        hidden = _unescaped(text[deletion.start + 1 : deletion.end - 1])
        if _is_script(text, deletion):
            before, after = before + "{", "}" + after
        if deletion.within:
            yield before + BLANK + after, _in_bold_span(before, f"[{hidden}]", after)
        else:
            # "[…](" would open a link, and "[…]:" define one.
            guard = "\\" if after.startswith(("(", ":")) else ""
            yield before + BLANK + guard + after, _in_bold(before, hidden, after)


def _deletions(text: str) -> list[_Deletion]:
    spans = verbatim_spans(text, bracket_maths=False)
    span = next(spans, None)
    deletions: list[_Deletion] = []
    depth = start = 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "[":
            start = start if depth else bracket.start()
            depth += 1
        elif bracket[0] == "]" and depth:
            depth -= 1
            if depth == 0 and text[start + 1 : bracket.start()].strip():
                while span and span.end <= start:
                    span = next(spans, None)
                within = span if span and span.start < start else None
                deletions.append(_Deletion(start, bracket.end(), within))
    if depth:
        raise StudyError(
            tr(
                r"A [ in this cloze card is never closed. Write \[ for a plain bracket.",
                r"此填空卡片中有一个 [ 没有闭合。普通方括号请写成 \[。",
            )
        )
    if not deletions:
        raise StudyError(
            tr(
                "This cloze card hides nothing: put [square brackets] around what to recall.",
                "此填空卡片没有挖空：请用半角 [方括号] 括起要回忆的内容。",
            )
        )
    if len(deletions) > MAX_DELETIONS:
        raise StudyError(
            tr(
                f"A cloze card may hide {MAX_DELETIONS} parts: split this one.",
                f"一张填空卡片最多挖 {MAX_DELETIONS} 个空，请拆分。",
            )
        )
    return deletions


def _unescaped(text: str) -> str:
    return _ESCAPED_BRACKET.sub(r"\1", text) if "\\" in text else text


def _restored(text: str, deletion: _Deletion) -> str:
    """The hidden text. In `x[i]` and $E[X]$ the brackets are part of the meaning, and stay."""
    bracketed = _unescaped(text[deletion.start : deletion.end])
    if _is_script(text, deletion):
        return f"{{{bracketed[1:-1]}}}"
    if deletion.within and _INDEXED.match(text, deletion.start - 1):
        return bracketed
    return bracketed[1:-1]


def _is_script(text: str, deletion: _Deletion) -> bool:
    """After ^ or _, TeX takes a single character unless there are braces."""
    in_maths = deletion.within is not None and deletion.within.kind == "maths"
    return in_maths and text[deletion.start - 1] in "^_"


def _in_bold(before: str, hidden: str, after: str) -> str:
    core = hidden.strip()
    if "\n" not in core:
        # Markdown ignores ** between a letter outside and punctuation inside: join them invisibly.
        left = "\u2060" if _WORD.match(before[-1:]) and not core[0].isalnum() else ""
        right = "\u2060" if _WORD.match(after) and not core[-1].isalnum() else ""
        return before + hidden.replace(core, f"**{left}{core}{right}**", 1) + after
    if next(verbatim_spans(hidden), None):
        return before + hidden + after
    return before + _LINE_OF_TEXT.sub(r"\1**\2**", hidden) + after


def _in_bold_span(before: str, hidden: str, after: str) -> str:
    """Code and maths have no bold of their own, so all of an inline span gets it."""
    text = before + hidden + after
    for _, start, end in verbatim_spans(text, bracket_maths=False):
        span = text[start:end]
        if start < len(before) < end and "\n" not in span and not span.startswith("$$"):
            return _in_bold(text[:start], span, text[end:])
    return text
