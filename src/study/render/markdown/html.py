"""Turns Markdown into HTML for Anki, whose MathJax typesets the formulas."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from study.course.markdown.spans import TexFormula, formula_of, pieces
from study.render.markdown.markdown_parser import MAX_LENGTH, parse, parser
from study.render.maths.tokens import without_aliases
from study.text import printable

_TEXT_OR_SIGN = re.compile(
    r"(\\(?:text(?:rm|it|bf|sf|tt|normal|up)?|mbox|tag)\s*\{)((?:\\.|[^{}\\]|\{[^{}]*\})*)"
    r"|\\.|(%|(?<!\{)#(?![0-9]))"
)
_TEXT_ESCAPE = re.compile(r"\\([%#&_])|\\[ ,;:]|\\quad|~")
_ANKI_DIRECTIVE = re.compile(r"\[(?=sound:|anki:|type:|latex\]|\$\$?\])|\{(?=\{c[0-9,]+::)", re.I)
_OPENS_BLOCK = re.compile(r"[ #>+-]|\d+[.)]")
_INLINE_MARK = re.compile(r"[\\`*_~<&]")


def to_html(text: str) -> str:
    r"""HTML in the text is escaped, and maths is written as \(…\) and \[…\]."""
    html = _plain_line(text) or _parsed(text)
    return _ANKI_DIRECTIVE.sub(lambda opening: f"&#{ord(opening[0])};", html)


def _parsed(text: str) -> str:
    html = _RENDERER.render(parse(text), parser().options, {})
    return printable(html.replace("<p></p>\n", "")).strip()  # a comment leaves an empty paragraph


def _plain_line(text: str) -> str | None:
    """What the parser would give for one line of words and formulas, in a tenth of its time."""
    if not (0 < len(text) <= MAX_LENGTH and text.isprintable()) or text[-1] == " ":
        return None
    if _OPENS_BLOCK.match(text) or "](" in text or "]:" in text:
        return None
    html = "<p>"
    for kind, piece in pieces(text) if "$" in text else [(None, text)]:
        if kind != "maths" and _INLINE_MARK.search(piece):
            return None
        html += _formula(formula_of(piece)) if kind else escapeHtml(piece)
    return f"{html}</p>"


class _AnkiHtml(RendererHTML):
    """markdown-it calls the method that is named after a token's type."""

    def formula(self, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
        return _formula(tokens[at].meta["formula"])


_RENDERER = _AnkiHtml()


def _formula(formula: TexFormula) -> str:
    tex = escape(_with_rows(_escaped(without_aliases(formula.tex))), quote=False)
    return rf"\[{tex}\]" if formula.display else rf"\({tex}\)"


def _escaped(tex: str) -> str:
    """Escapes % and # in maths, and unescapes text, where Anki's MathJax prints the backslash."""

    def rewritten(found: re.Match[str]) -> str:
        if not found[1]:
            return "\\" + found[3] if found[3] else found[0]
        parts = re.split(r"(?<!\\)\$", found[2])
        parts[::2] = [_TEXT_ESCAPE.sub(lambda sign: sign[1] or " ", words) for words in parts[::2]]
        parts[1::2] = map(_escaped, parts[1::2])
        return found[1] + "$".join(parts)

    return _TEXT_OR_SIGN.sub(rewritten, tex)


def _with_rows(tex: str) -> str:
    """Puts bare rows in an environment. Outside one, MathJax joins them into a single line."""
    if r"\\" not in tex:
        return tex
    depth, outermost = 0, set()
    for token in re.findall(r"\\begin|\\end|\\.|[{}&]", tex):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        outermost |= set() if depth else {token}
    name = "align*" if "&" in outermost else "gather*"
    return rf"\begin{{{name}}}{tex}\end{{{name}}}" if r"\\" in outermost else tex
