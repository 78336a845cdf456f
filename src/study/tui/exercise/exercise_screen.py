"""An exercise: its task and report beside, or in turn with, the editor.

Only the learner moves the focus. A report never does, since letters typed on would be commands.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center, Container, VerticalScroll

from study.course.model import Exercise
from study.grading.report import Report
from study.language import tr
from study.progress.events import Help, Letter
from study.progress.scheduling.suggestion import Effort, effort_on
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.exercise import panes
from study.tui.exercise.attempts_screen import Attempts
from study.tui.exercise.background_grading import Graded, Grading
from study.tui.exercise.editor import Editor
from study.tui.exercise.exercise_keys import KEYS
from study.tui.exercise.reflection_screen import ReflectionScreen
from study.tui.page import Page
from study.tui.review import letter_choice
from study.tui.widgets.lines import Drawing, Lines, plain
from study.views.report_view import lessons_for, report_lines
from study.workspace import exercise_session, ratings
from study.workspace.sitting import Sitting, Turn
from study.workspace.working_file import WorkingFile

_SIDE_BY_SIDE_FROM_COLUMNS = 130


class ExerciseScreen(Page):
    KEYS = KEYS
    FOOTER_ROWS = 2
    AUTO_FOCUS = "VerticalScroll"
    CSS_PATH = "exercise.tcss"

    def __init__(self, sitting: Sitting, turn: Turn) -> None:
        assert isinstance(turn.item, Exercise)
        super().__init__(plain_line(turn.item.title))
        self._sitting, self._turn, self._exercise = sitting, turn, turn.item
        self._workspace = self.study.workspace
        self._bench = WorkingFile(self._workspace, self._exercise)
        self._say_kept(self._bench.start())
        self._grading = Grading(self._bench, self)
        self._effort = self._effort_so_far()
        self._hints = min(self._effort.hints, len(self._exercise.hints))
        self._pane: panes.Pane = "task"
        self._report: Report | None = None
        self._report_drawing: Drawing = plain(tr("Ctrl-S grades.", "按 Ctrl-S 批改。"))
        self._details = self._finishing = self._explained = False
        self._tabs, self._text = Lines(self._draw_tabs, id="tabs"), Lines(self._draw_pane)
        self._next_step = Lines(self._draw_next_step, id="next-step")
        self._sheet = VerticalScroll(self._text, classes="sheet")
        self._editor = Editor(self._bench, is_code=self._exercise.folder is not None)

    def compose_body(self) -> ComposeResult:
        yield self._tabs
        yield Container(self._sheet, self._editor)
        yield Center(self._next_step)

    def on_mount(self) -> None:
        if self._exercise.folder:
            self.call_after_refresh(self._grading.grader.warm)

    def on_unmount(self) -> None:
        self._grading.grader.close()

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _SIDE_BY_SIDE_FROM_COLUMNS, "wide")

    def on_descendant_focus(self) -> None:
        self._redraw()

    def on_screen_resume(self) -> None:
        self._redraw()

    def _effort_so_far(self) -> Effort:
        return effort_on(self._exercise, self._workspace.history(self._exercise.id))

    def _redraw(self) -> None:
        self._effort = self._effort_so_far()
        self.set_class(self._editing, "editing")
        self.set_class(self._pane == "report", "reporting")
        self._tabs.draw()
        self._next_step.draw()
        self.refresh_keys()

    @property
    def _editing(self) -> bool:
        return self.focused is self._editor

    @property
    def _owes_explanation(self) -> bool:
        return bool(self._effort.solved and self._exercise.reflection and not self._explained)

    @property
    def _asks_letter(self) -> bool:
        done = self._finishing or self._effort.solved
        return bool(done) and not (self._editing or self._grading.running or self._owes_explanation)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        graded = self._exercise.folder is not None
        available = {
            "write": not self._editing,
            "leave_editor": self._editing,
            "editor_key": self._editing,
            "grade": graded,
            "keep": not graded,
            "cancel": self._grading.running,
            "hint": self._hints < len(self._exercise.hints),
            "rate": self._asks_letter,
            "explain": self._owes_explanation,
            "finish": not (self._asks_letter or self._grading.running or self._owes_explanation),
            "other_pane": self._report,
            "details": self._report,
            "reference": graded,
            "attempts": graded,
            "undo": self._sitting.can_undo,
        }
        return bool(available.get(action, True))

    def action_show(self, pane: panes.Pane) -> None:
        self.set_focus(self._sheet)
        self._turn_to(pane)

    def _turn_to(self, pane: panes.Pane) -> None:
        self._pane = pane
        self._text.draw()
        self._sheet.scroll_home(animate=False, immediate=True)
        self._redraw()

    def action_other_pane(self) -> None:
        self.action_show("task" if self._pane == "report" else "report")

    def action_details(self) -> None:
        self._details = not self._details
        self.action_show("report")

    def action_write(self) -> None:
        self._finishing = False
        self.add_class("editing")
        self.set_focus(self._editor)

    def action_leave_editor(self) -> None:
        self.remove_class("editing")
        self.set_focus(self._sheet)
        self._text.draw()

    def action_outside(self) -> None:
        self._editor.save()
        self.study.edit_outside(self._bench.file)
        self._editor.look_outside()

    def on_editor_saved_outside(self) -> None:
        if self._exercise.folder and self.is_active:
            with self.study.showing_errors():
                self.action_grade()

    def action_hint(self) -> None:
        self._peek("hint")
        self._hints += 1
        self.action_show("task")
        self._sheet.scroll_end(animate=False)

    def action_reference(self) -> None:
        self._peek("reference")
        self.action_show("reference")

    def _peek(self, what: Help) -> None:
        exercise_session.peek(self._workspace, self._exercise, what)

    def action_attempts(self) -> None:
        self.app.push_screen(Attempts(self._exercise))

    def action_read(self) -> None:
        mistakes = self._report.mistakes if self._report else ()
        cards = self._workspace.catalogue.entries([m.card for m in mistakes if m.card])
        self._peek("section")
        self.study.read_about(cards[0].id if cards else self._exercise.id)

    def action_fresh(self) -> None:
        self._editor.save()
        self._say_kept(self._bench.start(afresh=True))
        self._editor.load()
        self.action_write()

    def _say_kept(self, kept: Path | None) -> None:
        if kept:
            self.study.tell(
                tr(f"Your earlier work is kept in {kept}", f"之前写的内容已保存在 {kept}")
            )

    def action_keep(self) -> None:
        self._keep_text()
        self.action_leave_editor()
        self.action_finish()

    def _keep_text(self) -> None:
        self._editor.save()
        if self._exercise.folder is None:
            exercise_session.keep_explanation(self._workspace, self._exercise, self._editor.text)

    def action_grade(self) -> None:
        self._editor.save()
        checks = exercise_session.checks_folder(self._exercise)

        def start() -> None:
            self._grading.start(checks)
            self._turn_to("report")

        self.study.once_trusted(str(checks), start)

    def action_cancel(self) -> None:
        self._grading.cancel()

    def on_graded(self, graded: Graded) -> None:
        with self.study.showing_errors():
            if isinstance(report := graded.result, str):
                self._report_drawing = plain(report)
            else:
                self._report, lessons = report, lessons_for(self._workspace, report)
                self._report_drawing = lambda width, palette: report_lines(
                    report, lessons, width, palette, in_app=True, details=self._details
                )
                cards = exercise_session.record_attempt(
                    self._workspace, self._exercise, graded.code, report
                )
                self._sitting.add(cards)
        self._grading.finish()
        self._turn_to("report")

    def action_explain(self) -> None:
        screen = ReflectionScreen(self._exercise)

        def closed(_: None) -> None:
            self._explained = screen.compared
            self._redraw()

        self.app.push_screen(screen, closed)

    def action_finish(self) -> None:
        self._finishing = True
        self._redraw()

    def action_rate(self, letter: Letter) -> None:
        self._leave(partial(self._sitting.rate, self._turn, letter))

    def action_undo(self) -> None:
        self._leave(self._sitting.undo)

    def action_skip(self) -> None:
        self._leave(partial(self._sitting.skip, self._turn))

    def action_suspend(self) -> None:
        self._leave(partial(self._sitting.suspend, self._turn))

    def action_back(self) -> None:
        self._leave(None)

    def _leave(self, step: Callable[[], None] | None) -> None:
        """Stays open if the text, or the step, cannot be saved."""
        self._keep_text()
        self._grading.cancel()
        if step:
            step()
        self.dismiss(step is None)

    def _draw_tabs(self, width: int, palette: Palette) -> list[Text]:
        current = "code" if self._editing else self._pane
        return panes.tab_lines(self._exercise, current, self._report, width, palette)

    def _draw_pane(self, width: int, palette: Palette) -> list[Text]:
        if self._pane == "task":
            written = "" if self._exercise.folder or self.has_class("wide") else self._editor.text
            return panes.task_lines(self._exercise, self._hints, written, width, palette)
        if self._pane == "reference":
            return panes.reference_lines(self._exercise, width, palette)
        if self._grading.running:
            return [Text(tr("Grading…", "正在批改……"), palette.warning)]
        return self._report_drawing(width, palette)

    def _draw_next_step(self, width: int, palette: Palette) -> list[Text]:
        if self._asks_letter:
            days = ratings.next_days(self._workspace, self._exercise, practice=self._turn.practice)
            choice = letter_choice.Choice(days, self._effort.suggested, self._workspace.today())
            return letter_choice.choice_lines(choice, self.app.size.height, width, palette)
        if self._editing and self._report and self._report.passed:
            return panes.invitation(panes.GO_ON, width, palette)
        if self._owes_explanation and not self._editing:
            return panes.invitation(panes.EXPLAIN, width, palette)
        return []
