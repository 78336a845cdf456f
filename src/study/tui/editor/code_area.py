"""A text area that colours, indents and comments Python, and shows matching brackets."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Location, Selection, TextAreaTheme

from study.render.palette import DARK, LIGHT, Palette
from study.tui.editor import line_edits
from study.tui.editor.indentation import INDENT, corrected_indent, next_indent
from study.tui.editor.unfinished_code import bracket_pair, indent_of
from study.tui.theme import palette_of

# Keys that follow each other this closely were pasted, by a terminal that does not mark a paste.
_PASTED_WITHIN_SECONDS = 0.005


def _theme(name: str, palette: Palette) -> TextAreaTheme:
    colours = {
        palette.series[3]: "keyword keyword.function keyword.return keyword.operator conditional "
        "repeat exception include",
        palette.heading: "function function.call method method.call class type type.class",
        palette.good: "string string.documentation",
        palette.code: "number float boolean constant.builtin",
        palette.maths: "operator type.builtin",
        palette.muted: "comment",
    }
    styles = {token: Style(color=c) for c, tokens in colours.items() for token in tokens.split()}
    # A style for the cursor's line would paint over the matching brackets.
    return TextAreaTheme(name, syntax_styles=styles, cursor_line_style=Style())


class CodeArea(TextArea):
    """Without a language it is a plain text area, in which Tab indents."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "indent", priority=True),
        Binding("shift+tab", "dedent", priority=True),
        # Most terminals send Ctrl-/ as Ctrl-_.
        Binding("ctrl+underscore,ctrl+slash", "toggle_comments"),
    ]

    _brackets: Sequence[Location] = ()
    # Where and when Enter left the cursor, until the next key.
    _entered: tuple[Location, float] | None = None
    # Whether the latest line was indented with the space bar.
    _indented_by_hand = False

    def on_mount(self) -> None:
        # TextArea's own matching counts brackets in strings, and misses the one just typed.
        self.match_cursor_bracket = False
        self.register_theme(_theme("dark", DARK))
        self.register_theme(_theme("light", LIGHT))
        self.watch(self.app, "theme", self._follow_theme)

    def _follow_theme(self, name: str) -> None:
        self.theme = name

    def split_at(self, location: Location) -> tuple[str, str]:
        """The text before the location, and the text after it."""
        (row, column), lines = location, self.document.lines
        before = "\n".join([*lines[:row], lines[row][:column]])
        return before, "\n".join([lines[row][column:], *lines[row + 1 :]])

    def render_lines(self, crop: Region) -> list[Strip]:
        self._brackets = []
        if self.language and self.has_focus and self.selection.is_empty:
            self._brackets = bracket_pair(*self.split_at(self.cursor_location))
        return super().render_lines(crop)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        for row, column in self._brackets:
            if row == line_index:
                colours = f"{palette_of(self.app).code} on {self.app.current_theme.panel}"
                line.stylize(f"bold underline {colours}", column, column + 1)
        return line

    def on_key(self, event: events.Key) -> None:
        if not self.language:
            return
        entered, self._entered = self._entered, None
        (row, column), end = sorted(self.selection)
        lead = self.document[row][:column]
        if event.key == "enter":
            self._break_line()
            self._entered = (self.cursor_location, event.time)
        elif event.key == "backspace" and self.selection.is_empty and lead and not lead.strip(" "):
            self.delete((row, (column - 1) // len(INDENT) * len(INDENT)), end)
        elif event.is_printable and event.character:
            if entered and entered[0] == (row, column) == end:
                pasted = event.time - entered[1] < _PASTED_WITHIN_SECONDS
                self._begin_line(event.character, pasted)
            self._type(event.character)
        else:
            return
        self._restart_blink()
        event.prevent_default()
        event.stop()

    def _break_line(self) -> None:
        (row, column), end = sorted(self.selection)
        lead, rest = self.document[row][:column], self.document[end[0]][end[1] :]
        indent = next_indent(self.split_at((row, column))[0], rest.strip())
        if lead.strip():
            end = (end[0], end[1] + len(indent_of(rest)))
        else:
            column = 0
        self.replace("\n" + indent, (row, column), end, maintain_selection_offset=False)

    def _begin_line(self, character: str, pasted: bool) -> None:
        """Takes back the automatic indentation if the code that is typed brings its own."""
        row, column = self.cursor_location
        at_margin = self._indented_by_hand and (pasted or not self.document[row - 1])
        if character == " " or at_margin:
            self.delete((row, 0), (row, column))
        self._indented_by_hand = character == " "

    def _type(self, character: str) -> None:
        (row, column), end = sorted(self.selection)
        indent = corrected_indent(self.split_at((row, column))[0] + character)
        lead = self.document[row][:column]
        placed_by_hand = self._indented_by_hand and not lead.strip()
        if indent not in (None, indent_of(lead)) and not placed_by_hand:
            character, column = f"{indent}{lead.lstrip()}{character}", 0
        self.replace(character, (row, column), end, maintain_selection_offset=False)

    def on_paste(self, event: events.Paste) -> None:
        """Lets pasted lines' own indentation take the place of the cursor's."""
        (row, column), end = sorted(self.selection)
        if self.language and indent_of(event.text) and not self.document[row][:column].strip():
            self.selection = Selection((row, 0), end)

    def action_indent(self) -> None:
        if self.selection.is_empty:
            self.insert(INDENT)
        else:
            self._edit_lines(line_edits.indent)

    def action_dedent(self) -> None:
        self._edit_lines(line_edits.dedent)

    def action_toggle_comments(self) -> None:
        if self.language:
            self._edit_lines(line_edits.toggle_comments)

    def _edit_lines(self, edit: Callable[[list[str]], list[str]]) -> None:
        """Rewrites the selected lines as one step of undo, and keeps the selection on its text."""
        selection = self.selection
        (first, _), (last, end_column) = sorted(selection)
        if last > first and end_column == 0:
            last -= 1
        old = self.document.lines[first : last + 1]
        if (new := edit(old)) == old:
            return

        def moved(row: int, column: int) -> Location:
            if row > last or (column == 0 and not selection.is_empty):
                return row, column
            return row, max(column + len(new[row - first]) - len(old[row - first]), 0)

        self.history.checkpoint()
        self.replace("\n".join(new), (first, 0), (last, len(old[-1])))
        self.history.checkpoint()
        self.selection = Selection(moved(*selection.start), moved(*selection.end))
