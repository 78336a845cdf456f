"""The editor, which keeps its text in the working file as the learner types."""

import re
from typing import ClassVar

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import TextArea
from textual.widgets.text_area import Selection, TextAreaTheme

from study.errors import StudyError
from study.grading.source_code import solution_text
from study.language import tr
from study.render.palette import DARK, LIGHT, Palette
from study.text import printable
from study.workspace.working_file import WorkingFile

_SAVE_AFTER_SECONDS = 0.2
_UNWRITTEN = "raise NotImplementedError"
_INDENT = "    "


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
    return TextAreaTheme(name, syntax_styles=styles)


class Editor(TextArea):
    DEFAULT_CSS = "Editor, Editor:focus { border: none; padding: 0 1 0 0; scrollbar-size: 1 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "shift_lines(1)", priority=True),
        Binding("shift+tab", "shift_lines(-1)", priority=True),
    ]

    class SavedOutside(Message):
        """Another program saved the file, and the editor now shows that."""

    def __init__(self, work: WorkingFile, *, is_code: bool) -> None:
        super().__init__(
            language="python" if is_code else None,
            show_line_numbers=is_code,
            placeholder="" if is_code else tr("Write your answer here.", "在这里写下你的答案。"),
        )
        self._work, self._is_code = work, is_code
        self._on_disk, self._saved_text = b"", ""
        self.register_theme(_theme("dark", DARK))
        self.register_theme(_theme("light", LIGHT))

    def on_mount(self) -> None:
        self.watch(self.app, "theme", self._follow_theme)
        self.load()
        # The cursor starts on the first thing that is left to write.
        lines = enumerate(self.document.lines)
        if gaps := [(row, line.index(_UNWRITTEN)) for row, line in lines if _UNWRITTEN in line]:
            self.selection = Selection(gaps[0], (gaps[0][0], gaps[0][1] + len(_UNWRITTEN)))
        self.set_interval(0.5, self.take_outside_save)

    def on_unmount(self) -> None:
        self._save_quietly()

    def _follow_theme(self, name: str) -> None:
        self.theme = name

    def load(self) -> None:
        self._on_disk = self._work.read()
        cursor = self.cursor_location
        self.load_text(printable(solution_text(self._on_disk)))
        self._saved_text = self.text
        self.move_cursor(cursor)

    def save(self) -> None:
        if self.text != self._saved_text:
            kept = self._work.save(self.text, over=self._on_disk)
            self._on_disk, self._saved_text = self.text.encode(), self.text
            if kept:
                message = tr(
                    f"Another program changed the file too. Its version is kept in {kept}",
                    f"其他程序也改了这个文件，那一版已保存在 {kept}",
                )
                self.notify(printable(message), markup=False)

    def take_outside_save(self) -> None:
        saved = self._work.read()
        if saved and saved != self._on_disk and self.text == self._saved_text:
            self.load()
            self.post_message(self.SavedOutside())

    def on_text_area_changed(self) -> None:
        self.set_timer(_SAVE_AFTER_SECONDS, self._save_quietly)

    def _save_quietly(self) -> None:
        try:
            self.save()
        except (StudyError, OSError) as error:
            self.app.clear_notifications()
            self.notify(printable(str(error)), severity="error", markup=False)

    def on_key(self, event: events.Key) -> None:
        if not self._is_code or not self.selection.is_empty:
            return
        row, column = self.cursor_location
        before = self.document[row][:column]
        if event.key == "enter":
            indent = before[: len(before) - len(before.lstrip())]
            self.insert("\n" + indent + _INDENT * before.rstrip().endswith(":"))
        elif event.key == "backspace" and before and not before.strip(" "):
            self.delete((row, (column - 1) // len(_INDENT) * len(_INDENT)), (row, column))
        else:
            return
        event.prevent_default()
        event.stop()

    def action_shift_lines(self, direction: int) -> None:
        (first, _), (last, _) = sorted(self.selection)
        if direction > 0 and self.selection.is_empty:
            self.insert(_INDENT)
            return
        for row in range(first, last + 1):
            if direction > 0:
                self.insert(_INDENT, (row, 0))
            elif spaces := re.match(" {1,4}", self.document[row]):
                self.delete((row, 0), (row, spaces.end()))
