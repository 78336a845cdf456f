"""The inside of a paragraph as styled text: emphasis, code, links, images and formulas."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from markdown_it.token import Token
from rich.style import Style
from rich.text import Span, Text

from study.course.links import find_image, names_file
from study.course.markdown.spans import TexFormula
from study.language import tr
from study.patterns import regex
from study.render.maths.one_line import typeset_line
from study.render.maths.tree import BOLD, ITALIC, unmarked
from study.render.palette import Palette
from study.render.wrap import KEEP_TOGETHER
from study.text import printable

_EMPHASIS = {"strong": Style(bold=True), "em": Style(italic=True), "s": Style(strike=True)}
_BARE_ADDRESS = regex(r"https?://[!#-'*-;=?-Z_a-z~]*[\w/=#](?<![^\0-\x7f])", re.ASCII)
# What editors fill in when an image is pasted.
_STOCK_DESCRIPTIONS = ("image", "img", "alt text", "图片")
_SHORT_CODE = 24  # longer code breaks at its spaces rather than leave a line half empty


def styled(tokens: Sequence[Token], palette: Palette, base: Path | None) -> Text:
    """The tokens as one text, with any display formula in its one-line form."""
    text = Text()
    opened: list[tuple[int, Style]] = []  # for each open span: its place in `text.spans`
    in_link = False
    for token in tokens:
        start = len(text)
        if token.nesting == 1:
            in_link = in_link or token.type == "link_open"
            style = _EMPHASIS.get(token.tag) or _link(str(token.attrs["href"]), palette, base)
            opened.append((len(text.spans), style))
            text.spans.append(Span(start, start, style))
        elif token.nesting == -1:
            in_link = in_link and token.type != "link_close"
            at, style = opened.pop()
            text.spans[at] = Span(text.spans[at].start, start, style)
        elif token.type == "formula":
            text.append_text(formula_line(token.meta["formula"], palette))
        elif token.type == "code_inline":
            text.append(token.content.replace("\t", " "), Style(color=palette.code))
            if len(token.content) <= _SHORT_CODE:
                text.spans.append(Span(start, len(text), KEEP_TOGETHER))
        elif token.type == "image":
            text.append(_image_label(token, palette))
            if not in_link:
                text.stylize(_link(_image_target(token, base), palette, base), start)
        elif token.type == "hardbreak":
            text.append("\n")
        else:
            words = printable(token.content).replace("\t", " ")
            text.append(words)
            for address in () if in_link else _BARE_ADDRESS.finditer(words):
                link = _link(address[0], palette, base)
                text.stylize(link, start + address.start(), start + address.end())
    return text


def formula_line(formula: TexFormula, palette: Palette) -> Text:
    """The formula on one line, or its source if it cannot be typeset."""
    typeset = typeset_line(formula.tex)
    if typeset is None:
        return Text.assemble((" ".join(formula.source.split()), Style(color=palette.code)))
    text = maths_text(typeset, palette)
    text.spans.append(Span(0, len(text), KEEP_TOGETHER))
    return text


def maths_text(typeset: str, palette: Palette) -> Text:
    """Turns the typesetter's marks for bold and italic into styles."""
    plain = unmarked(typeset)
    spans = [Span(0, len(plain), Style(color=palette.maths))]
    removed = 0
    for letter in re.finditer(
        f"([^{BOLD}{ITALIC}][\u0300-\u036f\u20d7]*)([{BOLD}{ITALIC}]+)", typeset
    ):
        style = _EMPHASIS["strong" if BOLD in letter[2] else "em"]
        spans.append(Span(letter.start(1) - removed, letter.end(1) - removed, style))
        removed += len(letter[2])
    return Text(plain, spans=spans)


def image_file(image: Token, base: Path | None) -> Path | None:
    target = str(image.attrs["src"])
    return find_image(base.absolute(), target) if base and names_file(target) else None


def _image_target(image: Token, base: Path | None) -> str:
    found = image_file(image, base)
    return found.as_uri() if found else str(image.attrs["src"])


def _image_label(image: Token, palette: Palette) -> str:
    described = styled(image.children or [], palette, None).plain
    if described.lower() in _STOCK_DESCRIPTIONS:
        described = ""
    name = described or printable(unquote(str(image.attrs["src"]).rpartition("/")[2]))
    return tr(f"[Image: {name}]", f"[图片：{name}]")


def _link(target: str, palette: Palette, base: Path | None) -> Style:
    """Styles a link. `target` is percent-encoded, so it holds no control character."""
    if names_file(target) and not target.startswith("#"):
        path, mark, fragment = target.partition("#")
        file = (base or Path()) / printable(unquote(path))
        target = file.absolute().as_uri() + mark + fragment
    return Style(color=palette.link, underline=True, link=target)
