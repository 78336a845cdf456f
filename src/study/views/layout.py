"""Fitting text into lines, columns and bars, and searching it. All input is shown as text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, zip_longest

from rich.cells import cell_len
from rich.text import Text

from study.render.palette import Palette
from study.render.wrap import stack, wrap
from study.text import printable


def paragraph(text: str, width: int, style: str = "") -> list[Text]:
    return wrap(Text.assemble((printable(text), style)), width)


def hanging(mark: Text, lines: Sequence[Text]) -> list[Text]:
    """Puts the mark before the first line, and indents the others to match."""
    space = Text(" " * mark.cell_len)
    return [Text.assemble(space if row else mark, line) for row, line in enumerate(lines)]


def marked(mark: str, style: str, text: str, width: int, text_style: str = "") -> list[Text]:
    body = paragraph(text, width - cell_len(mark), text_style)
    return hanging(Text.assemble((mark, style)), body)


def fitted(text: str | Text, width: int, style: str = "") -> Text:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    line = Text.assemble((printable(text), style) if isinstance(text, str) else text)
    line.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return line


def heading(title: str, width: int, palette: Palette) -> Text:
    line = Text.assemble((printable(title), f"bold {palette.heading}"), " ")
    return fitted(line.append("─" * (width - line.cell_len), palette.muted), width)


def titled(title: str, lines: Sequence[Text], width: int, palette: Palette) -> list[Text]:
    """The lines under a heading, or nothing if there are none."""
    return [heading(title, width, palette), *lines] if lines else []


def bulleted(texts: Iterable[str], colour: str, width: int) -> list[Text]:
    return [line for text in texts for line in marked("• ", colour, text, width)]


def parted(*groups: Sequence[Text]) -> list[Text]:
    """Joins groups of lines with a blank line between them, leaving out empty groups."""
    return stack(map(list, groups))


def side_by_side(columns: Sequence[Sequence[Text]], width: int) -> list[Text]:
    """Joins blocks of lines from left to right. Each but the last takes `width` cells."""
    rows = zip_longest(*columns, fillvalue=Text())
    return [Text.assemble(*(fitted(part, width) for part in row[:-1]), row[-1]) for row in rows]


def boxed(lines: Sequence[Text], width: int, colour: str, title: str = "") -> list[Text]:
    """Draws a frame `width` cells wide around lines of `width - 4` cells."""
    top = f"╭─ {title} " if title else "╭"
    return [
        Text.assemble((top + "─" * (width - cell_len(top) - 1) + "╮", colour)),
        *(Text.assemble(("│ ", colour), fitted(line, width - 4), (" │", colour)) for line in lines),
        Text.assemble(("╰" + "─" * (width - 2) + "╯", colour)),
    ]


def progress_bar(share: float, width: int, palette: Palette) -> Text:
    filled = round(width * share)
    return Text.assemble(("━" * filled, palette.heading), ("─" * (width - filled), palette.muted))


def highlight(lines: Sequence[Text], query: str, style: str) -> list[int]:
    """Styles each match, also one that runs over a line's end, and returns where each starts."""
    letters = "".join(query.split())
    if not letters:
        return []
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    pattern = re.compile(r"\s*+".join(map(re.escape, letters)), re.IGNORECASE)
    found = []
    for match in pattern.finditer("\n".join(line.plain for line in lines)):
        first, last = (bisect_right(starts, at) - 1 for at in (match.start(), match.end() - 1))
        for row in range(first, last + 1):
            start, end = (at - starts[row] for at in match.span())
            lines[row].stylize(style, max(start, 0), end)
        found.append(first)
    return found
