"""Markdown as people write it in notes on mathematics and code, in English and Chinese."""

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from study.render.markdown.formulas import formula_at, split_prose
from study.render.markdown.newlines import CHINESE, newline_meanings
from study.render.markdown.table_bars import hide_bars, restore_bars
from study.text import printable

MAX_LENGTH = 1_000_000  # longer text shows as it is written
MAX_NESTING = 24  # likewise the marks of deeper lists and quotes; a list counts twice

_BREAK_TAG = re.compile(r"<br\s*/?>", re.IGNORECASE)
_DISPLAY_OPENING = re.compile(r"\$\$|\\\[|\\begin\{")
_MAX_DISPLAY_LINES = 100
_UNSAFE_TARGET = re.compile(r"(javascript|vbscript|data):", re.IGNORECASE)
_TARGET = re.compile(r"^[a-z][a-z0-9+.-]+:.|^#|^\.{0,2}/|\w\w/\w\w|\.[a-z]\w{1,4}($|[#?])", re.I)


def parse(text: str) -> list[Token]:
    """markdown-it's tokens, with a `formula` token for maths. Only entities can be unprintable."""
    text = printable(text.removeprefix("\ufeff"))
    if len(text) > MAX_LENGTH:
        return [Token("code_block", "code", 0, content=text, block=True)]
    return parser().parse(text)


@cache
def parser() -> MarkdownIt:
    markdown = _Markdown("commonmark", {"html": False, "maxNesting": MAX_NESTING + 4})
    markdown.enable(["table", "strikethrough"])
    markdown.core.ruler.before("block", "hide_bars", hide_bars)
    markdown.core.ruler.after("block", "restore_bars", restore_bars)
    blocks, inlines = markdown.block.ruler, markdown.inline.ruler
    blocks.before("table", "too_deep", _too_deep)
    blocks.after("fence", "comment", _comment_block, {"alt": ["paragraph"]})
    blocks.after("fence", "display", _display_block, {"alt": ["paragraph"]})
    inlines.before("escape", "formula", _formula)
    inlines.before("autolink", "tag", _tag)
    inlines.at("newline", _newline)
    inlines.at("emphasis", _emphasis)
    return markdown


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A target must look like an address or a file, so that `f[i](x)` shows as written."""
        return bool(_TARGET.search(url)) and not _UNSAFE_TARGET.match(url)


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    # At its own limit markdown-it drops the text.
    return state.level >= MAX_NESTING and rules_block.paragraph(state, start, end, silent)


def _line_start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _comment_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A comment over several lines, which may hold blank lines and Markdown of its own."""
    opening = _line_start(state, start)
    if not state.src.startswith("<!--", opening):
        return False
    closing = _comment_end(state.src, opening, state.eMarks[end - 1])
    if closing <= state.eMarks[start]:
        return False
    return silent or _paragraph(state, start, start + state.src.count("\n", opening, closing) + 1)


def _comment_end(text: str, start: int, end: int) -> int:
    """Just past the comment's end, or -1 if it is not closed before another opens."""
    following = text.find("<!--", start + 4, end)
    closing = text.find("-->", start + 4, end if following < 0 else following)
    return -1 if closing < 0 else closing + 3


def _display_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula over several lines, in which `- x` is no list and `=` no heading."""
    opening = _line_start(state, start)
    if not _DISPLAY_OPENING.search(state.src, opening, state.eMarks[start]):
        return False
    if silent and state.src.count("$$", _line_start(state, state.line), opening) % 2:
        return False  # this line closes a formula
    last, limit = start + 1, min(end, start + _MAX_DISPLAY_LINES)
    while last < limit and not state.isEmpty(last):
        last += 1
    first_line = state.eMarks[start] - opening
    parts = split_prose(state.getLines(start, last, state.sCount[start], False))
    offset = 0
    for part in parts:
        source = part if isinstance(part, str) else part.source
        if offset >= first_line:
            break
        if not isinstance(part, str) and part.display and "\n" in source:
            return silent or _paragraph(state, start, start + source.count("\n") + 1)
        offset += len(source)
    return False


def _paragraph(state: StateBlock, start: int, end: int) -> bool:
    state.push("paragraph_open", "p", 1)
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(start, end, state.blkIndent, False).strip()
    inline.children = []
    state.push("paragraph_close", "p", -1)
    state.line = end
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    formula = state.src[state.pos] in "$\\" and formula_at(state.src, state.pos, state.posMax)
    if not formula:
        return False
    if not silent:
        state.push("formula", "", 0).meta["formula"] = formula
    state.pos += len(formula.source)
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """Comments are hidden and <br> breaks the line. All other HTML is text."""
    if state.src.startswith("<!--", state.pos):
        end = _comment_end(state.src, state.pos, state.posMax)
        if end < 0:
            return False
        if state.src[state.pos - 1 : state.pos] in ("", "\n", " "):
            while end < state.posMax and state.src[end] in " \n":
                end += 1
        state.pos = end
        return True
    if tag := _BREAK_TAG.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("hardbreak", "br", 0)
        state.pos = tag.end()
        while state.pos < state.posMax and state.src[state.pos] in " \n":
            state.pos += 1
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
    """CommonMark's rule, but `**注意：**这` is bold and `x**2 + y**2` is not."""
    start, known = state.pos, len(state.delimiters)
    if not rules_inline.emphasis.tokenize(state, silent):
        return False
    if state.src[start] == "*":
        before = state.src[start - 1 : start] or " "
        after = state.src[state.pos : min(state.pos + 1, state.posMax)] or " "
        chinese = bool(CHINESE.search(before + after))
        arithmetic = bool(re.fullmatch(r"[A-Za-z0-9)\]][A-Za-z0-9(-]", before + after))
        for delimiter in state.delimiters[known:]:
            delimiter.open = not arithmetic and (
                delimiter.open or (chinese and not after.isspace())
            )
            delimiter.close = delimiter.close or (chinese and not before.isspace())
    return True
