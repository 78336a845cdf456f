"""Finds the code, maths and comments in Markdown, for the parser and the renderer alike."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from study.patterns import regex

SpanKind = Literal["code", "maths", "comment"]

# Longer runs are read as text, which bounds the number of searches that can fail.
LONGEST_FENCE = 12

_OPENER = regex(r"\\[\\`$(\[b]|``*|~~~+|\$|<!--")
_BLANK_LINE = regex(r"\n[ \t]*+\n")
_TEX = r"(?:\\[^(\[]|[^\\`]){1,8000}?"
_FORMULA = regex(
    rf"""\$\$(?P<display>{_TEX})\$\$
      | \$(?P<dollars>(?:[^\\`$]++|\\.)++)\$
      | \\\((?P<parentheses>{_TEX})\\\)
      | \\\[(?P<brackets>{_TEX})\\\]
      | (?P<environment>\\begin(?P<name>\{{(?:equation|align|gather|multline)\*?\}})
            (?:(?!\\begin(?P=name)).){{0,8000}}?\\end(?P=name))""",
    re.DOTALL | re.VERBOSE,
)
_PROSE = regex("[a-z]{2} [a-z]{2}|[a-z]{4}|[\u3000-\u9fff\uff00-\uffef]")


class Span(NamedTuple):
    """Its bounds include the delimiters."""

    kind: SpanKind
    start: int
    end: int


class TexFormula(NamedTuple):
    tex: str
    source: str  # with its delimiters
    display: bool


def formula_of(source: str) -> TexFormula:
    """Takes the text of a maths span apart."""
    display = source.startswith(("$$", "\\[", "\\begin"))
    size = 0 if source.startswith("\\begin") else 1 if source[0] == "$" and not display else 2
    return TexFormula(source[size : len(source) - size].strip(), source, display)


def verbatim_spans(text: str) -> Iterator[Span]:
    """The spans in order, in linear time. Only fenced code and comments hold blank lines."""
    never_closed: set[str] = set()
    position = 0
    while opener := _OPENER.search(text, position):
        mark, (start, position) = opener[0], opener.span()
        if mark[0] in "$\\":
            if (found := _FORMULA.match(text, start)) and _is_formula(found):
                yield Span("maths", start, position := found.end())
        elif len(mark) <= LONGEST_FENCE and mark not in never_closed:
            closing = "-->" if mark == "<!--" else f"(?<!{mark[0]}){mark}(?!{mark[0]})"
            if not (closer := re.compile(closing).search(text, position)):
                never_closed.add(mark)
            elif len(mark) > 2 or not _BLANK_LINE.search(text, position, closer.start()):
                yield Span("comment" if mark == "<!--" else "code", start, position := closer.end())


def _is_formula(found: re.Match[str]) -> bool:
    """Tells a formula from prices, shell variables and escaped brackets."""
    body = found[str(found.lastgroup)]
    if body.isspace() or ("\n" in body and _BLANK_LINE.search(body)):
        return False
    text, (start, end) = found.string, found.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if found.lastgroup == "brackets":  # Markdown also writes plain brackets this way: \[1\]
        if body.startswith(("$", "[[")):
            return False
        alone = before in "\n" and after in "\n"
        return alone or body[0].isspace() or bool(re.search(r"[\\^_=+<>]", body))
    return found.lastgroup != "dollars" or _is_inline_maths(before, body, after)


def _is_inline_maths(before: str, body: str, after: str) -> bool:
    texlike = "\\" in body or "^" in body or "_" in body or "=" in body
    if body[0].isspace() or (body[-1].isspace() and not body.endswith("\\ ")):
        padded = body[0].isspace() and body[-1].isspace() and not after.isdigit()
        return padded and (texlike or (len(body.strip()) == 1 and body.strip().isalpha()))
    if after.isalpha() and re.fullmatch(r"[A-Z_]{2,}[/:][\w/]*", body):  # $HOME/$USER
        return False
    if not body[0].isdigit():  # 5$和6$
        return texlike or not (before.isdigit() and body[-1].isdigit() and not body.isascii())
    # A price comes first in `$5-$6`, and in `$5 ($x$)`, where the second sign opens a formula.
    outside_braces = re.sub(r"\{[^{}]*\}|\\[a-zA-Z]+", "_", body)
    is_prose = _PROSE.search(outside_braces) and not (texlike and after in " .,")
    if body[-1] in "([“" or is_prose:
        return False
    return texlike or not after.isdigit()


def pieces(text: str, spans: Iterator[Span] | None = None) -> Iterator[tuple[SpanKind | None, str]]:
    """The whole text in order, cut at its spans. Ordinary prose has the kind None."""
    position = 0
    for kind, start, end in spans or verbatim_spans(text):
        yield None, text[position:start]
        yield kind, text[start:end]
        position = end
    yield None, text[position:]


def masked(text: str) -> str:
    """The text with a NUL for each character of a span, so that a search finds only prose."""
    if not _OPENER.search(text):
        return text
    return "".join("\0" * len(piece) if kind else piece for kind, piece in pieces(text))


def block_masked(text: str) -> str:
    """Like `masked`, but a stray ` or $ never reaches into the next line."""
    parts, position = [], 0
    for _, start, end in verbatim_spans(text):
        is_block = text.startswith(("```", "~~~", "<!--", "$$", "\\"), start)
        if is_block and text.find("\n", start, end) >= 0:
            parts += [_masked_lines(text[position:start]), "\0" * (end - start)]
            position = end
    return "".join(parts) + _masked_lines(text[position:])


def _masked_lines(text: str) -> str:
    return "\n".join(map(masked, text.split("\n"))) if _OPENER.search(text) else text


def fenced(code: str, language: str = "python") -> str:
    """The code as a Markdown block, in a fence longer than any within it."""
    fence = max(["``", *re.findall("`{3,}", code)], key=len) + "`"
    return f"{fence}{language.replace('`', '')}\n{code.rstrip()}\n{fence}"


def without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return "".join(piece for kind, piece in pieces(text) if kind != "comment")
