"""How far things are mastered: coloured letters, an item's row, and bars for many items."""

from rich.text import Text

from study.index.catalogue import Entry
from study.progress.days import Day
from study.progress.mastery import Mastery
from study.render.palette import Palette
from study.views.layout import fitted
from study.views.phrases import when_due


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


def mastery_figures(mastery: Mastery, digits: int, width: int, palette: Palette) -> Text:
    """A bar and 'A 12 B 3  C 0  / 40', for the right of a row that is `width` cells wide."""
    figures = Text.assemble(" ", mastery_bar(mastery, max(width // 6, 4), palette), "  ")
    for letter, count in zip("ABC", (mastery.A, mastery.B, mastery.C), strict=True):
        colour = letter_colour(letter if count else None, palette)
        figures.append(f"{letter} {count:<{digits}} ", colour)
    return figures.append(f"/ {mastery.total:<{digits}}", palette.muted)


def mastery_row(title: str, mastery: Mastery, digits: int, width: int, palette: Palette) -> Text:
    figures = mastery_figures(mastery, digits, width, palette)
    return Text.assemble(fitted(title, width - figures.cell_len), figures)
