"""Tells where formulas stand in prose, and a formula from a price."""

import re
from typing import NamedTuple

_BODY = r"((?:\\.|[^\\`$]){1,4000}?)"
_LOOSE_BODY = r"((?:\\[^(\[]|[^\\`]){1,8000}?)"
_INLINE_DOLLARS = re.compile(rf"\${_BODY}\$", re.DOTALL)
_DISPLAY_DOLLARS = re.compile(rf"\$\${_LOOSE_BODY}\$\$", re.DOTALL)
_PARENTHESES = re.compile(rf"\\\({_LOOSE_BODY}\\\)", re.DOTALL)
_BRACKETS = re.compile(rf"\\\[{_LOOSE_BODY}\\\]", re.DOTALL)
_ENVIRONMENT = re.compile(
    r"(\\begin\{((?:equation|align|gather|multline)\*?)\}(?:(?!\\begin\{\2\}).){0,8000}?\\end\{\2\})",
    re.DOTALL,
)
_PROSE = re.compile("[a-z]{2} [a-z]{2}|[a-z]{4}|[\u3000-\u9fff\uff00-\uffef]")
_TEX_SIGNS = re.compile(r"[\\^_=]")

# Finds each code span, escape and possible start of a formula, for scanning outside the parser.
_LANDMARK = re.compile(r"(?<!`)(`+)(?!`).{1,500}?(?<!`)\1(?!`)|\\.|\$", re.DOTALL)


class Formula(NamedTuple):
    tex: str
    source: str  # with its delimiters
    display: bool


def formula_at(text: str, start: int, end: int) -> Formula | None:
    """The formula that opens at `start` and closes by `end`, if there is one."""
    if found := _DISPLAY_DOLLARS.match(text, start, end) or _ENVIRONMENT.match(text, start, end):
        display = True
    elif found := _PARENTHESES.match(text, start, end):
        display = False
    elif (found := _BRACKETS.match(text, start, end)) and _is_display(found):
        display = True
    elif (found := _INLINE_DOLLARS.match(text, start, end)) and _is_inline(found):
        display = False
    else:
        return None
    return Formula(found[1].strip(), found[0], display) if found[1].strip() else None


def split_prose(text: str) -> list[str | Formula]:
    """The text as prose, at the even places, parted by its formulas and code spans."""
    parts: list[str | Formula] = []
    done = at = 0
    while mark := _LANDMARK.search(text, at):
        at = mark.end()
        part = mark[0] if mark[1] else formula_at(text, mark.start(), len(text))
        if part:
            parts += [text[done : mark.start()], part]
            done = at = mark.start() + len(part if isinstance(part, str) else part.source)
    return [*parts, text[done:]]


def _neighbours(found: re.Match[str]) -> tuple[str, str]:
    text, start, end = found.string, found.start(), found.end()
    return text[start - 1 : start], text[end : end + 1]


def _is_display(found: re.Match[str]) -> bool:
    r"""Markdown also writes plain brackets this way, as in \[1\]."""
    alone = all(neighbour in ("", "\n") for neighbour in _neighbours(found))
    return alone or found[1][0].isspace() or bool(re.search(r"[\\^_=+<>]", found[1]))


def _is_inline(found: re.Match[str]) -> bool:
    body = found[1]
    before, after = _neighbours(found)
    texlike = bool(_TEX_SIGNS.search(body))
    if body[0].isspace() or (body[-1].isspace() and not body.endswith("\\ ")):
        padded = body[0].isspace() and body[-1].isspace() and not after.isdigit()
        return padded and (texlike or (len(body.strip()) == 1 and body.strip().isalpha()))
    if re.fullmatch(r"[A-Z_]{2,}[/:][\w/]*", body) and after.isalpha():  # $HOME/$USER
        return False
    if body[0].isdigit():
        return not _opens_with_price(body, after, texlike)
    return texlike or not (before.isdigit() and body[-1].isdigit() and not body.isascii())  # 5$和6$


def _opens_with_price(body: str, after: str, texlike: bool) -> bool:
    """As in `$5-$6`, or in `$5 ($x$)`, where the second sign opens a formula."""
    outside_braces = re.sub(r"\{[^{}]*\}|\\[a-zA-Z]+", "_", body)
    if body[-1] in "([“" or (_PROSE.search(outside_braces) and not (texlike and after in " .,")):
        return True
    return after.isdigit() and not texlike
