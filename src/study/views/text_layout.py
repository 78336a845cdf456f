"""Fitting plain text into lines, columns and bars. Whatever comes in is shown as text."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from study.index.catalogue import Entry
from study.progress.days import Day
from study.progress.mastery import Mastery
from study.render.palette import Palette
from study.render.wrap import wrap
from study.text import printable
from study.views.phrases import when_due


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


def parted(*groups: Sequence[Text]) -> list[Text]:
    """Joins groups of lines with a blank line between them, leaving out empty groups."""
    return [line for group in groups if group for line in (Text(), *group)][1:]


def side_by_side(columns: Sequence[Sequence[Text]], width: int) -> list[Text]:
    """Joins blocks of lines from left to right. Each but the last takes `width` cells."""
    rows = zip_longest(*columns, fillvalue=Text())
    return [Text.assemble(*(fitted(part, width) for part in row[:-1]), row[-1]) for row in rows]


def letter_colour(letter: str | None, palette: Palette) -> str:
    colours = {"A": palette.good, "B": palette.warning, "C": palette.bad}
    return colours.get(letter or "", palette.muted)


def letter_text(letters: str | None, palette: Palette) -> Text:
    """Each letter in its colour, or a dot for none."""
    return Text.assemble(*((c, f"bold {letter_colour(c, palette)}") for c in letters or "·"))


def entry_row(entry: Entry, title: str | Text, today: Day, width: int, palette: Palette) -> Text:
    """An item in a list: its latest letter, its title, and when it is due."""
    when = Text(f" {when_due(entry.standing, today)}", palette.muted)
    letter = letter_text(entry.standing.rating, palette)
    return Text.assemble(letter, " ", fitted(title, width - when.cell_len - 2), when)


def mastery_bar(mastery: Mastery, width: int, palette: Palette) -> Text:
    """A bar split by letter, each with its own stroke and colour. Any count gets a cell."""
    counts = (mastery.A, mastery.B, mastery.C, mastery.new)
    cells = [max(round(width * n / (mastery.total or 1)), bool(n)) for n in counts]
    cells[cells.index(max(cells)) if mastery.total else -1] += width - sum(cells)
    return Text.assemble(
        *(
            (stroke * count, letter_colour(letter, palette))
            for stroke, letter, count in zip("━╍╌·", "ABC-", cells, strict=True)
        )
    )


def mastery_counts(mastery: Mastery, digits: int, palette: Palette) -> Text:
    """'A 12  B  3  C  0  of 40', in a fixed width for a given number of digits."""
    counts = zip("ABC", (mastery.A, mastery.B, mastery.C), strict=True)
    return Text.assemble(
        *(
            (f"{letter} {n:<{digits}} ", letter_colour(letter if n else None, palette))
            for letter, n in counts
        ),
        (f"/ {mastery.total:<{digits}}", palette.muted),
    )


def mastery_figures(mastery: Mastery, digits: int, width: int, palette: Palette) -> Text:
    """The bar and the counts at the right of a row that is `width` cells wide."""
    bar = mastery_bar(mastery, max(width // 6, 4), palette)
    return Text.assemble(" ", bar, "  ", mastery_counts(mastery, digits, palette))


def mastery_row(title: str, mastery: Mastery, digits: int, width: int, palette: Palette) -> Text:
    figures = mastery_figures(mastery, digits, width, palette)
    return Text.assemble(fitted(title, width - figures.cell_len), figures)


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
