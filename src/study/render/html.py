"""Markdown as HTML for Anki, whose MathJax typesets the formulas."""

from collections.abc import Sequence
from html import escape

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from study.render.parser import parse, parser


def to_html(text: str) -> str:
    r"""HTML in the text is escaped, and maths is written as \(…\) and \[…\]."""
    return str(_AnkiHtml().render(parse(text), parser().options, {})).strip()


class _AnkiHtml(RendererHTML):
    """markdown-it calls the method that is named after a token's type."""

    def formula(self, tokens: Sequence[Token], at: int, options: OptionsDict, env: EnvType) -> str:
        formula = tokens[at].meta["formula"]
        tex = escape(formula.tex, quote=False)
        return rf"\[{tex}\]" if formula.display else rf"\({tex}\)"
