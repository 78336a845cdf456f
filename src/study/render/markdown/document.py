"""Renders Markdown with maths as lines of terminal text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token
from rich.style import Style
from rich.text import Text

from study.course.links import EMBED_TITLE
from study.course.markdown.spans import TexFormula
from study.render.markdown.inline import formula_line, image_file, maths_text, styled
from study.render.markdown.markdown_parser import parse
from study.render.markdown.tables import table_lines
from study.render.maths.one_line import typeset_line
from study.render.maths.tex_parser import is_known
from study.render.maths.two_dimensions import typeset_display
from study.render.palette import Palette
from study.render.wrap import stack, wrap

_WIDEST = 1000  # a formula that does not fit in so many cells fits no screen
_BULLETS = "•◦"
_LEAST_ROOM = 4  # lists and quotes stop indenting rather than leave their text less


def render(text: str, width: int, palette: Palette, base: Path | None = None) -> list[Text]:
    """Lines of at most `width` cells. Links to files and images are resolved against `base`."""
    if base and EMBED_TITLE in text:
        # Deferred: it brings the readers of notes, and few texts embed another.
        from study.course.embeds import with_embeds

        text = with_embeds(text, base.absolute())
    lines = _Page(palette, base).blocks(_nested(iter(parse(text))), max(width, 1))
    while lines and not lines[-1].plain.strip():
        lines.pop()
    return lines


def unrendered_formulas(text: str) -> list[str]:
    """The TeX of each formula that shows as its source, in whole or in part."""
    tokens = (child for token in parse(text) for child in token.children or ())
    formulas = (token.meta["formula"] for token in tokens if token.type == "formula")
    return [
        tex
        for tex, _, display in formulas
        if not is_known(tex)
        or not (typeset_line(tex) is not None or (display and typeset_display(tex, _WIDEST)))
    ]


class _Block(NamedTuple):
    token: Token
    children: "list[_Block]"

    @property
    def inline(self) -> list[Token]:
        return self.children[0].token.children or []


def _nested(tokens: Iterator[Token]) -> list[_Block]:
    blocks = []
    for token in tokens:
        if token.nesting == -1:
            break
        blocks.append(_Block(token, _nested(tokens) if token.nesting else []))
    return blocks


class _Page(NamedTuple):
    palette: Palette
    base: Path | None
    list_depth: int = 0

    def blocks(self, blocks: list[_Block], width: int, spaced: bool = True) -> list[Text]:
        return stack([self.block(block, width) for block in blocks], spaced)

    def block(self, block: _Block, width: int) -> list[Text]:
        token = block.token
        match token.type:
            case "paragraph_open":
                return self.paragraph(block.inline, width)
            case "heading_open":
                return self.heading(block, width)
            case "bullet_list_open" | "ordered_list_open":
                return self.items(block, width)
            case "blockquote_open":
                return self.indented(block.children, width, "▎ ", "▎ ")
            case "table_open":
                return self.table(block, width)
            case "hr":
                return [self.muted("─" * width)]
        language = token.info.strip().partition(" ")[0]
        # Deferred: Pygments takes 9 ms to load, and most cards have no block of code.
        from study.render.markdown.code_blocks import code_lines

        return code_lines(token.content, language, width, self.palette)

    def muted(self, text: str) -> Text:
        return Text.assemble((text, Style(color=self.palette.muted)))

    def paragraph(self, tokens: list[Token], width: int) -> list[Text]:
        groups = []
        start = 0
        for at, token in enumerate(tokens):
            # Within a link or emphasis, even a display formula stays in its line.
            if token.type == "formula" and token.meta["formula"].display and not token.level:
                groups.append(self.prose(tokens[start:at], width))
                formula = _with_punctuation(token.meta["formula"], tokens[at + 1 : at + 2])
                groups.append(self.display(formula, width))
                start = at + 1
        return stack([*groups, self.prose(tokens[start:], width)])

    def prose(self, tokens: list[Token], width: int) -> list[Text]:
        text = styled(tokens, self.palette, self.base)
        text.rstrip()
        if spaces := len(text) - len(text.plain.lstrip(" \n")):
            text = text[spaces:]
        return (wrap(text, width) if text else []) + self.pictures(tokens, width)

    def pictures(self, tokens: list[Token], width: int) -> list[Text]:
        files = [image_file(token, self.base) for token in tokens if token.type == "image"]
        if not files:
            return []
        # Deferred: it takes 2 ms to load, and most texts have no image.
        from study.render.images.image_cells import picture_lines

        return [Text(line) for file in files if file for line in picture_lines(file, width)]

    def display(self, formula: TexFormula, width: int) -> list[Text]:
        if box := typeset_display(formula.tex, width):
            margin = " " * ((width - box.width) // 2)
            return [maths_text((margin + row).rstrip(), self.palette) for row in box.rows]
        margin = "  " if width > 20 else ""
        lines = wrap(formula_line(formula, self.palette), width - len(margin))
        return [Text.assemble(margin, line) for line in lines]

    def heading(self, block: _Block, width: int) -> list[Text]:
        level = int(block.token.tag[1])
        text = styled(block.inline, self.palette, self.base)
        text.stylize_before(Style(bold=True, color=self.palette.heading if level < 4 else None))
        lines = wrap(text, width) if text else []
        if lines and level <= 2:
            rule = "━" if level == 1 else "─"
            lines.append(self.muted(rule * max(line.cell_len for line in lines)))
        return lines

    def items(self, block: _Block, width: int) -> list[Text]:
        items = block.children
        if block.token.type == "ordered_list_open":
            numbers = [int(item.token.info) for item in items]
            if len(set(numbers)) == 1:  # Markdown lets every item be written as 1.
                numbers = [numbers[0] + at for at in range(len(items))]
            marks = [f"{number}{block.token.markup} " for number in numbers]
        else:
            bullet = "+" if block.token.markup == "+" else _BULLETS[self.list_depth % 2]
            marks = [f"{bullet} "] * len(items)
        spaced = any(
            child.token.type == "paragraph_open" and not child.token.hidden
            for item in items
            for child in item.children
        )
        inner, size = self._replace(list_depth=self.list_depth + 1), max(map(len, marks))
        groups = [
            inner.indented(item.children, width, mark.rjust(size), " " * size, spaced)
            for item, mark in zip(items, marks, strict=True)
        ]
        return stack(groups, spaced)

    def indented(
        self, blocks: list[_Block], width: int, first: str, rest: str, spaced: bool = True
    ) -> list[Text]:
        if width - len(first) < _LEAST_ROOM:
            return wrap(self.muted(first), width) + self.blocks(blocks, width, spaced)
        lines = self.blocks(blocks, width - len(first), spaced) or [Text()]
        marks = [first, *[rest] * (len(lines) - 1)]
        return [
            self.muted(mark).append_text(line) if line else self.muted(mark.rstrip())
            for mark, line in zip(marks, lines, strict=True)
        ]

    def table(self, block: _Block, width: int) -> list[Text]:
        rows = [row.children for section in block.children for row in section.children]
        aligns = [str(cell.token.attrs.get("style", "")).partition(":")[2] for cell in rows[0]]
        cells = [[styled(cell.inline, self.palette, self.base) for cell in row] for row in rows]
        return table_lines(cells, aligns, width, self.palette)


def _with_punctuation(formula: TexFormula, following: list[Token]) -> TexFormula:
    """Moves the stop after a display formula into it, so that no line opens with the stop."""
    for token in following:
        stop = token.content[:1]
        if token.type == "text" and stop and stop in ".,;:?!。，；：？！、":
            token.content = token.content[1:]
            return TexFormula(f"{formula.tex} {stop}", formula.source + stop, display=True)
    return formula
