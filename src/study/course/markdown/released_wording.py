"""The frozen recipe for the text that a card's id is made from.

Stored histories hang on every character that this module produces, quirks included. Never change
its output. The display may use what is here, but nothing here may use the display.
"""

import re
from collections.abc import Iterator, Sequence

from study.course.markdown.spans import Span, SpanKind

# The offsets of each hidden part of a cloze, with its brackets.
Deletions = Sequence[tuple[int, int]]

_OPENER = re.compile(r"\\[\\`$(\[]|``*|~~~+|\$\$?|<!--")
_CLOSERS = {"$": r"(?<!\\)\$", "$$": r"\$\$", "<!--": "-->", "\\(": r"\\\)", "\\[": r"\\\]"}
_LINE_OF_TEXT = re.compile(r"^([ \t]*+(?:(?:[-*+>]|\d+\.) +)?)(\S(?:.*\S)?)", re.MULTILINE)


def released_spans(text: str, *, bracket_maths: bool = True) -> Iterator[Span]:
    """Where the first release saw code, maths and comments."""
    never_closed = {"\\\\", "\\`", "\\$"} if bracket_maths else {"\\\\", "\\`", "\\$", "\\(", "\\["}
    position = 0
    while opener := _OPENER.search(text, position):
        mark, position = opener[0], opener.end()
        if len(mark) > 12 or mark in never_closed:
            continue
        pattern = _CLOSERS.get(mark) or f"(?<!{mark[0]}){mark}(?!{mark[0]})"
        if not (closer := re.compile(pattern).search(text, position)):
            never_closed.add(mark)
            continue
        body, after = text[position : closer.start()], text[closer.end() : closer.end() + 1]
        price = mark == "$" and (after.isdigit() or (body[-1].isspace() and not body[0].isspace()))
        if not (price or (mark in ("$", "`", "``") and re.search(r"\n[ \t]*+\n", body))):
            position = closer.end()
            maths = mark[0] in "$\\"
            kind: SpanKind = "maths" if maths else "comment" if mark == "<!--" else "code"
            yield Span(kind, opener.start(), position)


def holes(
    text: str, deletions: Deletions, spans: list[Span]
) -> Iterator[tuple[str, str, str, bool]]:
    """For each deletion: the text before, in and after it, and whether it is in one of `spans`."""
    # The text and the deletions by turns, as they read on the other deletions' cards.
    shown, found, position = [], [], 0
    for start, end in deletions:
        kind = next((kind for kind, a, b in spans if a < start < b), None)
        # Without braces a script in TeX takes one character.
        script = kind == "maths" and text[start - 1] in "^_"
        hidden = _unescaped(text[start + 1 : end - 1])
        # In `x[i]` and $E[X]$ the brackets are part of the meaning.
        indexed = kind and re.match(r"[A-Za-z_\]})]", text[start - 1])
        restored = f"{{{hidden}}}" if script else f"[{hidden}]" if indexed else hidden
        shown += [_unescaped(text[position:start]), restored]
        found.append((hidden, bool(kind), script))
        position = end
    shown.append(_unescaped(text[position:]))
    for index, (hidden, in_span, script) in enumerate(found):
        before, after = "".join(shown[: 2 * index + 1]), "".join(shown[2 * index + 2 :])
        yield before + "{" * script, hidden, "}" * script + after, in_span


def cloze_wordings(text: str, deletions: Deletions) -> Iterator[tuple[str, str]]:
    """A question and an answer for each deletion."""
    spans = list(released_spans(text, bracket_maths=False))
    for before, hidden, after, in_span in holes(text, deletions, spans):
        if in_span:
            yield f"{before}[…]{after}", _bold_span(f"{before}[{hidden}]{after}", len(before))
        else:
            guard = "\\" if after.startswith(("(", ":")) else ""
            yield f"{before}[…]{guard}{after}", _bold(before, hidden, after)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\[\]])", r"\1", text) if "\\" in text else text


def _bold(before: str, hidden: str, after: str) -> str:
    core = hidden.strip()
    if "\n" not in core:
        left = "\u2060" * (not core[0].isalnum() and before[-1:].encode().isalnum())
        right = "\u2060" * (not core[-1].isalnum() and after[:1].encode().isalnum())
        hidden = hidden.replace(core, f"**{left}{core}{right}**", 1)
    elif not any(released_spans(hidden)):
        hidden = _LINE_OF_TEXT.sub(r"\1**\2**", hidden)
    return before + hidden + after


def _bold_span(text: str, offset: int) -> str:
    for _, start, end in released_spans(text, bracket_maths=False):
        if start < offset < end and "\n" not in text[start:end] and text[start : start + 2] != "$$":
            return _bold(text[:start], text[start:end], text[end:])
    return text
