"""A list with a cursor that draws only the rows in view, so its length costs nothing."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from study.render.palette import Palette
from study.tui.theme import palette_of
from study.tui.widgets.lines import strip_of


class Rows(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    DEFAULT_CSS = """
    Rows { overflow-x: hidden; scrollbar-size-vertical: 1; }
    Rows > .rows--cursor { background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        ("up,k,ｋ", "move(-1)"),
        ("down,j,ｊ", "move(1)"),
        ("pageup", "turn_page(-1)"),
        ("pagedown", "turn_page(1)"),
        ("home", "move(-1000000000)"),
        ("end", "move(1000000000)"),
    ]

    class CursorMoved(Message):
        pass

    @dataclass
    class Clicked(Message):
        # The row already had the cursor.
        again: bool

    def __init__(
        self,
        row: Callable[[int, int, Palette], Text],
        count: int = 0,
        cursor: int = 0,
        headings: Container[int] = (),
    ) -> None:
        """`row` draws the row at an index, for a width and a palette. The cursor passes over
        `headings`, each of which has an ordinary row after it."""
        super().__init__()
        self._headings = headings
        self._row, self._count, self.cursor = row, count, cursor

    def on_mount(self) -> None:
        self.show(self._count)

    def on_resize(self) -> None:
        self.place_cursor(self.cursor)

    def show(self, count: int) -> None:
        self._count = count
        self.virtual_size = Size(0, count)
        self.place_cursor(self.cursor)

    def place_cursor(self, index: int) -> None:
        index = max(min(index, self._count - 1), 0)
        if index in self._headings:
            index += -1 if 0 < index < self.cursor else 1
        self.cursor, above = index, int(index - 1 in self._headings)
        if self.size.height:
            # A heading comes into view with the first few of its rows.
            shown = Region(0, index - above, 1, 1 + 5 * above)
            self.scroll_to_region(shown, animate=False, immediate=True)
        self.refresh()

    def action_move(self, rows: int) -> None:
        self.place_cursor(self.cursor + rows)
        self.post_message(self.CursorMoved())

    def action_turn_page(self, direction: int) -> None:
        self.action_move(direction * self.size.height)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := offset.y + self.scroll_offset.y) < self._count:
            if index in self._headings:
                return
            again = index == self.cursor
            self.action_move(index - self.cursor)
            self.post_message(self.Clicked(again))

    def render_line(self, y: int) -> Strip:
        index, style = y + self.scroll_offset.y, self.rich_style
        if index >= self._count:
            return Strip.blank(self.size.width, style)
        palette, mark = palette_of(self.app), " "
        if index == self.cursor:
            style += Style(bgcolor=self.get_component_rich_style("rows--cursor").bgcolor)
            mark = "▌"
        row = self._row(index, self.scrollable_content_region.width - 2, palette)
        return strip_of(Text.assemble((mark, palette.heading), row), self, style)
