"""The editor, with the faulty lines tinted."""

from collections.abc import Sequence

from rich.text import Text
from textual.color import Color

from study.tui.editor.file_editor import Editor
from study.tui.theme import palette_of
from study.workspace.line_search import Finding


class MarkingEditor(Editor):
    _faulty: Sequence[tuple[int, str]] = ()

    def mark(self, findings: Sequence[Finding]) -> None:
        """A line keeps its mark until it is changed or moved."""
        self._faulty = [(finding.place.line - 1, finding.source) for finding in findings]
        self.notify_style_update()  # Makes TextArea forget the lines that it has drawn.
        self.refresh()

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        if (line_index, source := line.plain.strip()) in self._faulty:
            page = Color.parse(self.app.current_theme.background or "black")
            tint = page.blend(Color.parse(palette_of(self.app).bad), 0.25)
            line.stylize_before(f"on {tint.hex}", line.plain.index(source))
        return line

    def on_resize(self) -> None:
        """Keeps the cursor in sight when a report takes some of the room."""
        self.call_after_refresh(self.scroll_cursor_visible)
