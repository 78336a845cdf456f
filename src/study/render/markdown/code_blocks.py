"""A block of code, highlighted. A line too long for the screen goes on after a visible mark."""

from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import _TokenType
from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.syntax import Syntax
from rich.text import Span, Text

from study.render.palette import Palette
from study.render.wrap import wrap

MAX_HIGHLIGHTED = 50_000  # characters; longer code is shown in one colour

_GUTTER, _CONTINUED = "│ ", "↪ "


def code_lines(code: str, language: str, width: int, palette: Palette) -> list[Text]:
    text = _highlighted(code.expandtabs(4).rstrip("\n"), language.lower(), palette)
    room = width - len(_GUTTER)
    if room < 2:
        return wrap(text, width)
    muted = Style(color=palette.muted)
    return [
        Text.assemble((_CONTINUED if at else _GUTTER, muted), part)
        for line in text.split("\n", allow_blank=True)
        for at, part in enumerate(_parts(line, room))
    ]


def _parts(line: Text, width: int) -> list[Text]:
    """Cuts after a space where one is near, and keeps every character, spaces too."""
    line.rstrip()
    plain = line.plain
    if cell_len(plain) <= width:
        return [line]
    cuts: list[int] = []
    start = 0
    while True:
        part = chop_cells(plain[start : start + 2 * width], width)[0] or plain[start]
        while cell_len(part) > width:  # Rich measures and chops stray emoji joiners differently
            part = part[:-1]
        if start + len(part) >= len(plain):
            return list(line.divide(cuts))
        space = part.rfind(" ") + 1
        start += space if space > len(part) // 2 and part[:space].strip() else len(part)
        cuts.append(start)


def _highlighted(code: str, language: str, palette: Palette) -> Text:
    lexer = _lexer(language) if language and len(code) <= MAX_HIGHLIGHTED else None
    if lexer is None:
        return Text(code)
    spans, start = [], 0
    for kind, token in lexer.get_tokens(code):
        if not token.isspace() and (style := _style(kind, palette.syntax)):
            spans.append(Span(start, min(start + len(token), len(code)), style))
        start += len(token)
    return Text(code, spans=spans)


@cache
def _lexer(language: str) -> Lexer | None:
    # Asking for an unknown name would search every installed package for plugins.
    if not any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False)):
        return None
    return get_lexer_by_name(language, stripnl=False)


@cache
def _style(kind: _TokenType, theme: str) -> Style:
    """The theme's colour and weight, on the screen's own background."""
    style = Syntax.get_theme(theme).get_style_for_token(kind)
    return Style(color=style.color, bold=style.bold, italic=style.italic, dim=style.dim)
