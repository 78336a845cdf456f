"""The editor, which keeps its text in the working file as the learner types."""

from textual.message import Message
from textual.widgets.text_area import Selection

from study.errors import StudyError
from study.grading.source_code import solution_text
from study.language import tr
from study.text import printable
from study.tui.editor.completing_area import CompletingArea
from study.workspace.working_file import WorkingFile

_SAVE_AFTER_SECONDS = 0.2
_UNWRITTEN = "raise NotImplementedError"


class Editor(CompletingArea):
    DEFAULT_CSS = "Editor, Editor:focus { border: none; padding: 0 1 0 0; scrollbar-size: 1 1; }"

    class SavedOutside(Message):
        """Another program saved the file, and the editor now shows that."""

    def __init__(self, work: WorkingFile, *, is_code: bool) -> None:
        super().__init__(
            language="python" if is_code else None,
            show_line_numbers=is_code,
            placeholder="" if is_code else tr("Write your answer here.", "在这里写下你的答案。"),
        )
        self._work = work
        self._on_disk, self._saved_text = b"", ""

    def on_mount(self) -> None:
        self.load()
        # The cursor starts on the first thing that is left to write.
        lines = enumerate(self.document.lines)
        if gaps := [(row, line.index(_UNWRITTEN)) for row, line in lines if _UNWRITTEN in line]:
            self.selection = Selection(gaps[0], (gaps[0][0], gaps[0][1] + len(_UNWRITTEN)))
        self.set_interval(0.5, self.take_outside_save)

    def on_unmount(self) -> None:
        self._save_quietly()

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
