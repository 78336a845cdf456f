"""How far things are mastered: coloured letters, an item's row, and bars for many items."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from study.index.catalogue import Entry
from study.language import counted, tr
from study.progress.days import Day
from study.progress.mastery import Mastery, recall_on
from study.progress.scheduling.memory import Memory
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.views.layout import fitted, heading, marked, side_by_side
from study.views.sentences.phrases import percent, when_due
from study.workspace.chapter_progress import ObjectiveMastery


def letter_colour(letter: str | None, palette: Palette) -> str:
    colours = {"A": palette.good, "B": palette.warning, "C": palette.bad}
    return colours.get(letter or "", palette.muted)


def letter_text(letters: str | None, palette: Palette) -> Text:
    """Each letter in its colour, or a dot for none."""
    return Text.assemble(*((c, f"bold {letter_colour(c, palette)}") for c in letters or "·"))


def entry_row(
    entry: Entry, title: str | Text, today: Day, memory: Memory, width: int, palette: Palette
) -> Text:
    """An item in a list: its latest letter and its recall, its title, and when it is due."""
    when = Text(f" {when_due(entry.standing, today)}", palette.muted)
    recall = (f" {percent(recall_on(today, entry.standing, memory)):>4} ", palette.muted)
    mark = Text.assemble(letter_text(entry.standing.rating, palette), recall)
    return Text.assemble(mark, fitted(title, width - when.cell_len - mark.cell_len), when)


def mastery_bar(mastery: Mastery, width: int, palette: Palette) -> Text:
    """What would be recalled, what has faded, and what is unseen, each with its own stroke."""
    seen = round(width * mastery.seen / (mastery.total or 1))
    seen = min(max(seen, bool(mastery.seen)), width - bool(mastery.new))
    recalled = round(seen * mastery.recall_of_seen)
    return Text.assemble(
        ("━" * recalled, palette.good),
        ("╌" * (seen - recalled), palette.warning),
        ("·" * (width - seen), palette.muted),
    )


def heading_with_legend(title: str, width: int, palette: Palette) -> Text:
    """A heading over some bars, with what their strokes mean if there is room."""
    legend = Text.assemble(
        *((" ━ ", palette.good), tr("would recall  ", "能想起  ")),
        *(("╌ ", palette.warning), tr("faded  ", "已淡忘  ")),
        tr("· unseen", "· 未学"),
        style=palette.muted,
    )
    if (room := width - legend.cell_len) < cell_len(title) + 2:
        return heading(title, width, palette)
    return Text.assemble(heading(title, room, palette), legend)


def mastery_figures(mastery: Mastery, digits: int, width: int, palette: Palette) -> Text:
    """A bar and '32%  12A  3B  1C', for the right of a row that is `width` cells wide."""
    bar = mastery_bar(mastery, max(width // 7, 4), palette)
    figures = Text.assemble(" ", bar, (f" {percent(mastery.recall):>4} ", "bold"))
    for letter, count in zip("ABC", (mastery.A, mastery.B, mastery.C), strict=True):
        counted_letter = f"{count}{letter}" if count else ""
        figures.append(f" {counted_letter:>{digits + 1}}", letter_colour(letter, palette))
    if mastery.seen:
        return figures
    state = tr("not begun · ", "尚未开始 · ") + counted(mastery.total, "item", "项")
    state = state if mastery.total else tr("only to read", "仅供阅读")
    return fitted(f" {state}", figures.cell_len, palette.muted)


def mastery_row(title: str, mastery: Mastery, digits: int, width: int, palette: Palette) -> Text:
    figures = mastery_figures(mastery, digits, width, palette)
    return Text.assemble(fitted(title, width - figures.cell_len), figures)


def objective_lines(
    objectives: Sequence[ObjectiveMastery], digits: int, width: int, palette: Palette
) -> list[Text]:
    """A chapter's objectives, each with how far it is mastered."""
    lines = []
    for objective in objectives:
        if objective.items:
            figures = mastery_figures(objective.mastery, digits, width, palette)
            room = max(width - figures.cell_len, 8)
            text = marked("• ", palette.muted, plain_line(objective.text), room)
            lines += side_by_side([text, [figures]], room)
    return lines
