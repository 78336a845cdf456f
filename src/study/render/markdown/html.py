"""Markdown as HTML for Anki, whose MathJax typesets the formulas."""

from collections.abc import Sequence
from html import escape

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from study.render.markdown.markdown_parser import parse, parser
from study.text import printable


def to_html(text: str) -> str:
    r"""HTML in the text is escaped, and maths is written as \(…\) and \[…\]."""
    html = _AnkiHtml().render(parse(text), parser().options, {})
    return printable(html.replace("<p></p>\n", "")).strip()  # a comment leaves an empty paragraph


class _AnkiHtml(RendererHTML):
    """markdown-it calls the method that is named after a token's type."""

    def formula(self, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
        formula = tokens[at].meta["formula"]
        tex = escape(formula.tex, quote=False)
        return rf"\[{tex}\]" if formula.display else rf"\({tex}\)"
