"""An exercise: its task and report beside, or in turn with, the editor."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Center, Horizontal, VerticalScroll

from study.course.model import Exercise
from study.desk import attempts, ratings
from study.desk.sitting import Sitting, Turn
from study.desk.workbench import Workbench
from study.errors import StudyError
from study.grading.grader import Cancelled
from study.grading.report import Report
from study.language import tr
from study.progress.effort import effort_on
from study.progress.events import Help, Letter
from study.render.palette import Palette
from study.render.title import plain_line
from study.tui import letters
from study.tui.exercise import panes
from study.tui.exercise.editor import Editor
from study.tui.exercise.keys import KEYS
from study.tui.links import once_trusted, read_about
from study.tui.page import Page
from study.tui.prose import Drawing, Lines, nothing, plain
from study.tui.sitting_keys import SUSPENDED
from study.views.report import lessons_for, report_lines

_SIDE_BY_SIDE_FROM_COLUMNS = 130


class ExerciseScreen(Page):
    KEYS = KEYS
    FOOTER_ROWS = 2
    AUTO_FOCUS = "VerticalScroll"
    DEFAULT_CSS = """
    ExerciseScreen #tabs { height: 2; padding: 0 2; }
    ExerciseScreen Horizontal { height: 1fr; }
    ExerciseScreen Editor, ExerciseScreen.editing .sheet { display: none; }
    ExerciseScreen.editing Editor, ExerciseScreen.wide Editor { display: block; }
    ExerciseScreen.wide.editing .sheet { display: block; }
    ExerciseScreen #choices { max-width: 100; padding: 0 2; }
    """

    def __init__(self, sitting: Sitting, turn: Turn) -> None:
        assert isinstance(turn.item, Exercise)
        super().__init__(plain_line(turn.item.title))
        self.ends_sitting = False
        self._sitting, self._turn, self._exercise = sitting, turn, turn.item
        self._desk = self.study.desk
        self._bench = Workbench(self._desk, self._exercise)
        self._kept = self._bench.start()
        self._effort = effort_on(self._exercise, self._desk.history(self._exercise.id))
        self._hints = min(self._effort.hints, len(self._exercise.hints))
        self._pane: panes.Pane = "task"
        self._report: Report | None = None
        self._report_drawing: Drawing = nothing
        self._details = False
        self._grading = self._grade_again = self._asking_letter = self._explained = False
        self._tabs, self._text = Lines(self._draw_tabs, id="tabs"), Lines(self._draw_pane)
        self._choices = Lines(id="choices")
        self._sheet = VerticalScroll(self._text, classes="sheet")
        self._editor = Editor(self._bench, is_code=self._exercise.folder is not None)

    def compose_body(self) -> ComposeResult:
        yield self._tabs
        yield Horizontal(self._sheet, self._editor)
        yield Center(self._choices)

    def on_mount(self) -> None:
        self._say_kept(self._kept)
        if self._exercise.folder:
            self.call_after_refresh(self.study.grader.warm)

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _SIDE_BY_SIDE_FROM_COLUMNS, "wide")

    def on_descendant_focus(self) -> None:
        self.set_class(self.focused is self._editor, "editing")
        self._tabs.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        graded, editing = self._exercise.folder is not None, self.has_class("editing")
        available = {
            "write": not editing,
            "leave_editor": editing,
            "back": not editing,
            "grade": graded,
            "keep": not graded,
            "cancel": self._grading,
            "hint": self._hints < len(self._exercise.hints),
            "rate": self._asking_letter,
            "finish": not self._asking_letter and not self._grading,
            "other_pane": self._report is not None,
            "details": self._report is not None,
            "reference": graded,
            "attempts": graded,
            "undo": self._sitting.letters,
        }
        return bool(available.get(action, True))

    def action_show(self, pane: panes.Pane) -> None:
        self.remove_class("editing")
        self.set_focus(self._sheet)
        self._turn_to(pane)

    def _turn_to(self, pane: panes.Pane) -> None:
        self._pane = pane
        self._text.draw()
        self._tabs.draw()
        self._sheet.scroll_home(animate=False, immediate=True)

    def action_other_pane(self) -> None:
        self.action_show("task" if self._pane == "report" else "report")

    def action_details(self) -> None:
        self._details = not self._details
        self.action_show("report")

    def action_write(self) -> None:
        self.add_class("editing")
        self.set_focus(self._editor)
        self._ask_letter(False)

    def action_leave_editor(self) -> None:
        self.remove_class("editing")
        self.set_focus(self._sheet)

    def action_outside(self) -> None:
        self._editor.save()
        self.study.edit_outside(self._bench.file)
        self._editor.look_outside()

    def on_editor_saved_outside(self) -> None:
        if self._exercise.folder and self.is_current:
            with self.study.explaining():
                self.action_grade()

    def action_hint(self) -> None:
        self._peek("hint")
        self._hints += 1
        self.action_show("task")
        self._sheet.scroll_end(animate=False)
        self.refresh_keys()

    def action_reference(self) -> None:
        self._peek("reference")
        self.action_show("reference")

    def _peek(self, what: Help) -> None:
        attempts.peek(self._desk, self._exercise, what)
        self._ask_letter(self._asking_letter)

    def action_attempts(self) -> None:
        from study.tui.exercise.attempts import Attempts

        self.app.push_screen(Attempts(self._exercise))

    def action_read(self) -> None:
        mistakes = self._report.mistakes if self._report else ()
        cards = self._desk.catalogue.entries([m.card for m in mistakes if m.card])
        self._peek("section")
        read_about(self.study, cards[0].id if cards else self._exercise.id)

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
        self._editor.save()
        attempts.keep_explanation(self._desk, self._exercise, self._editor.text)
        self.action_leave_editor()
        self._ask_letter(True)

    def action_grade(self) -> None:
        self._editor.save()
        once_trusted(self.study, str(attempts.checks_folder(self._exercise)), self._start_grading)

    def _start_grading(self) -> None:
        self._grade_again = self._grading
        if not self._grading:
            self._grading = True
            self._ask_letter(False)
            (self._turn_to if self.has_class("wide") else self.action_show)("report")
            self._grade(self._bench.read())

    def action_cancel(self) -> None:
        self._grade_again = False
        self.study.grader.cancel()

    @work(thread=True)
    def _grade(self, code: bytes) -> None:
        folder, bench = attempts.checks_folder(self._exercise), self._bench
        result: Report | str
        try:
            result = self.study.grader.grade(folder, code, bench.file, figures=bench.figures)
        except Cancelled:
            result = tr("Cancelled.", "已取消。")
        except (StudyError, OSError) as error:
            result = str(error)
        self.call_later(self._graded, code, result)

    def _graded(self, code: bytes, result: Report | str) -> None:
        self._grading = False
        with self.study.explaining():
            if isinstance(result, str):
                self._report_drawing = plain(result)
            else:
                self._take(code, result)
        self._turn_to("report")
        self.refresh_keys()
        self.call_after_refresh(
            self._start_grading if self._grade_again else self.study.grader.warm
        )

    def _take(self, code: bytes, report: Report) -> None:
        self._report = report
        lessons = lessons_for(self._desk, report)
        self._report_drawing = lambda width, palette: report_lines(
            report, lessons, width, palette, in_app=True, details=self._details
        )
        self._sitting.add(attempts.record_attempt(self._desk, self._exercise, code, report))
        # The keys are left with the editor if the learner has typed on since.
        if (report.passed and self._editor.text.encode() == code) or not self.has_class("editing"):
            self.action_leave_editor()
            self._ask_letter(report.passed and not self._owes_explanation)

    @property
    def _owes_explanation(self) -> bool:
        solved = effort_on(self._exercise, self._desk.history(self._exercise.id)).solved
        return bool(solved and self._exercise.reflection and not self._explained)

    def action_finish(self) -> None:
        if self._exercise.folder is None:
            self.action_keep()
        elif self._owes_explanation:
            from study.tui.exercise.reflection import ReflectionScreen

            self._explained = True
            self.app.push_screen(ReflectionScreen(self._exercise), lambda _: self._ask_letter(True))
        else:
            self._ask_letter(True)

    def _ask_letter(self, asking: bool) -> None:
        self._asking_letter = asking
        drawing: Drawing = nothing
        if asking:
            desk, exercise = self._desk, self._exercise
            days = ratings.next_days(desk, exercise, practice=self._turn.practice)
            suggested = effort_on(exercise, desk.history(exercise.id)).suggested
            drawing = partial(letters.choice_lines, days, suggested, desk.today())
        elif not self._grading and not self.has_class("editing") and self._owes_explanation:
            drawing = panes.invitation_lines
        self._choices.draw(drawing)
        self.refresh_keys()

    def action_rate(self, letter: Letter) -> None:
        self._leave(partial(self._sitting.rate, self._turn, letter))

    def action_undo(self) -> None:
        self._leave(self._sitting.undo)

    def action_skip(self) -> None:
        self._leave(partial(self._sitting.skip, self._turn))

    def action_suspend(self) -> None:
        self._leave(partial(self._sitting.suspend, self._turn))
        self.study.tell(str(SUSPENDED))

    def action_back(self) -> None:
        self._leave(None)

    def _leave(self, step: Callable[[], None] | None) -> None:
        """Stays open if the text, or the step, cannot be saved."""
        self._editor.save()
        if self._exercise.folder is None:
            attempts.keep_explanation(self._desk, self._exercise, self._editor.text)
        if self._grading:
            self.action_cancel()
        if step:
            step()
        self.ends_sitting = step is None
        self.dismiss()

    def _draw_tabs(self, width: int, palette: Palette) -> list[Text]:
        current = "code" if self.has_class("editing") else self._pane
        return panes.tab_lines(self._exercise, current, self._report, width, palette)

    def _draw_pane(self, width: int, palette: Palette) -> list[Text]:
        if self._pane == "task":
            return panes.task_lines(self._exercise, self._hints, width, palette)
        if self._pane == "reference":
            return panes.reference_lines(self._exercise, width, palette)
        if self._grading or self._report_drawing is nothing:
            return panes.waiting_lines(self._grading, width, palette)
        return self._report_drawing(width, palette)
