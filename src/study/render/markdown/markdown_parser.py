"""Parses Markdown as people write it in notes on maths and code, in English and Chinese."""

import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from study.course.markdown.literal_marks import DUNDER, LEADING_SIGN, STAR_OPERATOR
from study.course.markdown.spans import Span, formula_of, pieces, verbatim_spans
from study.patterns import regex
from study.render.markdown.newlines import CHINESE, newline_meanings
from study.text import printable

MAX_LENGTH = 1_000_000  # longer text shows as it is written
MAX_NESTING = 24  # likewise the marks of deeper lists and quotes; a list counts twice

_DUNDER, _STAR_OPERATOR = regex(DUNDER), regex(STAR_OPERATOR)
# Dashes between two lines of text are text too.
_TEXT_LINE = regex(rf"{LEADING_SIGN}|(?<=.\n)-++\n.", re.MULTILINE)
_NO_TITLE = regex(r"(?!.*[^:：\n]\n *+(?:===|---))")
_BREAK_TAG = regex(r"<br\s*/?>[ \n]*+", re.IGNORECASE)
_UNSAFE_TARGET = regex(r"(javascript|vbscript|data):", re.IGNORECASE)
_TARGET = regex(r"^[a-z][a-z0-9+.-]+:.|^#|^\.{0,2}/|\w\w/\w\w|\.[a-z]\w{1,4}($|[#?])", re.I)
_TABLE_RULE = regex(r"[\s>]*+\|?(\s*+:?-++:?\s*+\|)+(\s*+:?-++:?)?\s*+")
_BAR = regex(r"(?<!\\)\|")
_HIDDEN_BAR = "\0"  # free for this use, as the parser has replaced any in the text


def parse(text: str) -> list[Token]:
    """markdown-it's tokens, with a `formula` token for maths. Only entities can be unprintable."""
    text = printable(text.removeprefix("\ufeff"))
    if len(text) > MAX_LENGTH:
        return [Token("code_block", "code", 0, content=text, block=True)]
    tokens = parser().parse(text)
    for token in tokens if "\u2060" in text else ():  # a cloze's joiners have done their work
        for child in token.children or ():
            child.content = child.content.replace("\u2060", "")
    return tokens


@cache
def parser() -> MarkdownIt:
    markdown = _Markdown("commonmark", {"html": False, "maxNesting": MAX_NESTING + 4})
    markdown.enable(["table", "strikethrough"])
    markdown.core.ruler.before("block", "hide_bars", _hide_bars)
    markdown.core.ruler.after("block", "restore_bars", _restore_bars)
    blocks, inlines = markdown.block.ruler, markdown.inline.ruler
    blocks.before("table", "too_deep", _too_deep)
    blocks.after("fence", "long_span", _long_span, {"alt": ["paragraph"]})
    for rule in blocks.__rules__:
        if rule.name in ("blockquote", "hr", "list", "heading", "lheading"):
            text = _NO_TITLE if rule.name == "lheading" else _TEXT_LINE
            blocks.at(rule.name, _unless(text, rule.fn), {"alt": rule.alt})
    inlines.before("escape", "span", _span)
    inlines.disable("backticks")
    inlines.before("autolink", "break_tag", _break_tag)
    inlines.at("newline", _newline)
    inlines.at("emphasis", _emphasis)
    return markdown


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A target must look like an address or a file, so that `f[i](x)` shows as written."""
        return bool(_TARGET.search(url)) and not _UNSAFE_TARGET.match(url)


def _hide_bars(state: StateCore) -> None:
    r"""Keeps a table from cutting a cell at a bar in maths or code, or dropping surplus cells.

    markdown-it would also turn the norm `\|x\|` into the absolute value `|x|`. So such bars are
    hidden while it finds the blocks.
    """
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
    parts = []
    for kind, part in pieces(row):
        if kind == "maths":
            parts.append(part.replace("|", _HIDDEN_BAR))
        else:
            parts.append(_BAR.sub(_HIDDEN_BAR, part) if kind else part)
    cells = _BAR.split("".join(parts))
    keep = columns + (not cells[0].strip(" >"))
    end = len(cells) - (not cells[-1].strip())
    if end > keep:
        cells[keep - 1 : end] = [_HIDDEN_BAR.join(cells[keep - 1 : end])]
    return "|".join(cells)


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_HIDDEN_BAR, "|")


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    # At its own limit markdown-it drops the text.
    return state.level >= MAX_NESTING and rules_block.paragraph(state, start, end, silent)


def _unless(text: re.Pattern[str], rule: RuleFuncBlockType) -> RuleFuncBlockType:
    """The block rule, but leaving alone the top-level lines at which `text` matches."""

    def narrowed(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        is_text = not state.level and text.match(state.src, state.bMarks[start])
        return not is_text and rule(state, start, end, silent)

    return narrowed


@lru_cache(maxsize=8)
def _spans_by_start(text: str) -> dict[int, Span]:
    return {span.start: span for span in verbatim_spans(text)}


def _long_span(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keeps a display formula or a comment over several lines in one paragraph.

    Within it, `- x` is no list and `=` no heading.
    """
    spans, line_end = _spans_by_start(state.src), state.eMarks[start]
    span = next(
        (spans[at] for at in range(line_end, state.bMarks[start] - 1, -1) if at in spans), None
    )
    if not span or span.kind == "code" or not line_end < span.end <= state.eMarks[end - 1]:
        return False
    source = state.src[span.start : span.end]
    opens_line = span.start == state.bMarks[start] + state.tShift[start]
    if not (opens_line if span.kind == "comment" else formula_of(source).display):
        return False
    if not silent:
        state.line = start + source.count("\n") + 1
        state.push("paragraph_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content = state.getLines(start, state.line, state.blkIndent, False).strip()
        inline.children = []
        state.push("paragraph_close", "p", -1)
    return True


def _span(state: StateInline, silent: bool) -> bool:
    """Makes tokens of maths and code, and hides comments."""
    span = _spans_by_start(state.src).get(state.pos)
    if not span or span.end > state.posMax:
        return False
    source, state.pos = state.src[span.start : span.end], span.end
    if span.kind == "comment":
        if state.src[span.start - 1 : span.start] in ("", "\n", " "):
            while state.pos < state.posMax and state.src[state.pos] in " \n":
                state.pos += 1
    elif span.kind == "maths" and not silent:
        state.push("formula", "", 0).meta["formula"] = formula_of(source)
    elif not silent:
        code = source.strip(source[0]).replace("\n", " ")
        padded = code.startswith(" ") and code.endswith(" ") and code.strip()
        state.push("code_inline", "code", 0).content = code[1:-1] if padded else code
    return True


def _break_tag(state: StateInline, silent: bool) -> bool:
    """<br> breaks the line. All other HTML is text."""
    if tag := _BREAK_TAG.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("hardbreak", "br", 0)
        state.pos = tag.end()
    return bool(tag)


def _newline(state: StateInline, silent: bool) -> bool:
    at = state.pos
    if not rules_inline.newline(state, silent):
        return False
    if not silent and (token := state.tokens[-1]).type == "softbreak":
        meaning = newline_meanings(state.src)[at]
        token.type, token.content = ("hardbreak", "") if meaning == "\n" else ("text", meaning)
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark's rule, but `**注意：**这` is bold, and `x**2 + y**2` and `__init__` are not."""
    if name := _DUNDER.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else name[0]
        state.pos = name.end()
        return True
    start, known = state.pos, len(state.delimiters)
    if not rules_inline.emphasis.tokenize(state, silent):
        return False
    if state.src[start] == "*":
        before = state.src[start - 1 : start] or " "
        after = state.src[state.pos : min(state.pos + 1, state.posMax)] or " "
        chinese = bool(CHINESE.search(before + after))
        operator = _STAR_OPERATOR.match(state.src, start)
        for delimiter in state.delimiters[known:]:
            delimiter.open = not operator and (delimiter.open or (chinese and not after.isspace()))
            delimiter.close = delimiter.close or (chinese and not before.isspace())
    return True
