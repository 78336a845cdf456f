"""An exercise: its task, the editor, and the result of grading or running the code.

A report never takes the focus from the editor, or the next letters typed would act as commands.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center, Container, Vertical, VerticalScroll

from study.course.markdown.spans import fenced
from study.course.model import Exercise
from study.grading.report import PlantedBug, Report
from study.progress.events import Letter
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.exercise import panes
from study.tui.exercise.attempts_screen import Attempts
from study.tui.exercise.exercise_keys import EXERCISE_KEYS
from study.tui.exercise.marking_editor import MarkingEditor
from study.tui.exercise.reflection_screen import ReflectionScreen
from study.tui.exercise.result_sheet import ResultSheet
from study.tui.page import Page
from study.tui.review import letter_choice
from study.tui.widgets.lines import Lines
from study.views.layout import boxed
from study.views.markdown_view import markdown_lines
from study.workspace.exercise_session import ExerciseSession
from study.workspace.own_cards.drafts import draft_from_failure
from study.workspace.sitting import Sitting, Turn
from study.workspace.trust import untrusted_folder

# The actions that a closed-book test withholds.
_HELP = ("hint", "repair", "reference", "attempts", "read", "mend")


class ExerciseScreen(Page):
    KEYS = EXERCISE_KEYS
    FOOTER_ROWS = 2
    AUTO_FOCUS = "#task"
    CSS_PATH = "exercise.tcss"

    def __init__(
        self, sitting: Sitting, turn: Turn, session: ExerciseSession | None = None
    ) -> None:
        assert isinstance(turn.item, Exercise)
        super().__init__(plain_line(turn.item.title))
        self._sitting, self._turn, self._exercise = sitting, turn, turn.item
        self._session = session or ExerciseSession(self.workspace, turn.item)
        self._session.closed_book = sitting.closed_book
        self._say_where_kept(self._session.work.start(afresh=sitting.closed_book))
        self.HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]
        # The pane that was turned to last, and the one that the task's sheet holds.
        self._pane: panes.Pane = "task"
        self._reading: panes.Pane = "task"
        # While the learner looks from the code to the task: the pane to come back to.
        self._looked_from: panes.Pane | None = None
        self._finishing = False
        self._tabs, self._text = Lines(self._draw_tabs, id="tabs"), Lines(self._draw_task)
        self._next_step = Lines(self._draw_next_step, id="next-step")
        self._sheet = VerticalScroll(self._text, classes="sheet", id="task")
        self._result = ResultSheet(self._session, self._take_report)
        self._editor = MarkingEditor(self._session.work, is_code=self._exercise.is_code)

    def compose_body(self) -> ComposeResult:
        yield self._tabs
        yield Container(self._sheet, Vertical(self._editor, self._result, id="bench"))
        yield Center(self._next_step)

    def on_mount(self) -> None:
        work, folder = self._session.work, self._exercise.folder
        if not self._session.graded or (folder and untrusted_folder(self.workspace, folder)):
            work.forgo_bug()
        elif work.awaits_bug:
            self._result.choose_bug(self._take_turn_to_mend)

    def _take_turn_to_mend(self, bug: PlantedBug | str) -> None:
        """The file stays blank if no bug was found, or if the learner has begun to write."""
        with self.study.showing_errors():
            self._editor.save()
            if isinstance(bug, PlantedBug) and self._session.work.awaits_bug:
                self._plant(bug)
            self._session.work.forgo_bug()
            self._text.draw()

    def reload(self) -> None:
        self._session.refresh()
        # A click can move the focus from one sheet to the other.
        if self.focused is self._sheet:
            self._pane = self._reading
        elif self.focused is self._result:
            self._pane = self._result.pane or "report"
        self.set_class(self._editing, "editing")
        self.set_class(self._pane == self._result.pane, "reporting")
        self.set_class(self._result.pane is not None, "has-result")
        is_stale = self._result.notes["report"] or self._session.has_passed
        self._editor.mark([] if is_stale else self._session.findings)
        self._tabs.draw()
        self._next_step.draw()
        self.refresh_keys()

    on_descendant_focus = on_result_sheet_searched = reload

    @property
    def _editing(self) -> bool:
        return self.focused is self._editor

    @property
    def _asks_letter(self) -> bool:
        busy = self._editing or self._result.busy or self._session.owes_explanation
        return bool(self._finishing or self._session.is_done) and not busy

    def available(self) -> dict[str, object]:
        session, graded, is_code = self._session, self._session.graded, self._exercise.is_code
        return {
            "write": not self._editing,
            "back_to_code": self._looked_from and not self._editing,
            "leave_editor": self._editing,
            "editor_key": self._editing,
            "grade": graded,
            "mend": graded and not self._exercise.project,
            "new_card": session.report and not session.report.passed,
            "keep": not graded,
            "run_file": is_code,
            "look_at_task": self._editing,
            "cancel": self._result.busy,
            "repair": session.offers_repair and not self._result.notes["report"],
            "hint": session.hints_open < len(self._exercise.hints),
            "rate": self._asks_letter,
            "explain": session.owes_explanation,
            "finish": not (self._asks_letter or self._result.busy or session.owes_explanation),
            "other_pane": session.report or self._result.pane == "report",
            "details": session.report,
            "reference": is_code,
            "attempts": is_code,
            "undo": self._sitting.can_undo,
        } | dict.fromkeys(_HELP if self._sitting.closed_book else (), False)

    def action_show(self, pane: panes.Pane) -> None:
        self._turn_to(pane)
        self.action_leave_editor()

    def _turn_to(self, pane: panes.Pane) -> None:
        """Shows the pane from its top, but leaves the task where it was scrolled to."""
        if pane in ("report", "output"):
            self._result.turn_to(pane)
        elif pane != self._reading:
            self._reading = pane
            self._text.draw()
            self._sheet.scroll_home(animate=False, immediate=True)
        self._pane = pane
        if self._editing:
            self.reload()
        else:
            self.action_leave_editor()

    def action_other_pane(self) -> None:
        self.action_show("task" if self._pane == "report" else "report")

    def action_look_at_task(self) -> None:
        self._looked_from = self._pane
        self.action_show("task")

    def action_back_to_code(self) -> None:
        if self._looked_from in ("report", "output"):
            self._pane = self._result.pane or self._pane
        self.action_write()

    def action_details(self) -> None:
        self._result.details = not self._result.details
        self.action_show("report")

    def action_write(self) -> None:
        self._finishing, self._looked_from = False, None
        self.add_class("editing")
        self.set_focus(self._editor)

    def action_leave_editor(self) -> None:
        self.remove_class("editing")
        self.set_class(reporting := self._pane == self._result.pane, "reporting")
        self.set_focus(self._result if reporting else self._sheet)
        self._text.draw()
        self.reload()

    def action_outside(self) -> None:
        self._editor.save()
        self.study.edit_outside(self._session.work.file)
        self._editor.take_outside_save()

    def on_editor_saved_outside(self) -> None:
        if self._session.graded and self.is_active:
            with self.study.showing_errors():
                self.action_grade()

    def action_hint(self) -> None:
        self._session.open_hints(self._session.hints_open + 1)
        self.action_show("task")
        self._sheet.scroll_end(animate=False)

    def action_repair(self) -> None:
        self._session.open_repair()
        self.action_show("report")

    def action_reference(self) -> None:
        self._session.reveal()
        self.action_show("reference")

    def action_attempts(self) -> None:
        self.app.push_screen(Attempts(self._session))

    def action_read(self) -> None:
        self.study.read_about(self._session.open_section())

    def action_new_card(self) -> None:
        self.study.open("new card", draft_from_failure(self._session))

    def action_fresh(self) -> None:
        self._editor.save()
        self._show_new_file(self._session.work.start(afresh=True))
        self.action_write()

    def action_mend(self) -> None:
        self.study.tell("Planting a bug…", "正在埋下错误……")
        self._once_trusted(lambda: self._result.choose_bug(self._plant))

    def _plant(self, bug: PlantedBug | str) -> None:
        if isinstance(bug, str):
            self.study.tell(bug)
            return
        with self.study.showing_errors():
            self._editor.save()
            self._show_new_file(self._session.work.plant(bug))
            self._editor.move_cursor((0, 0))

    def _show_new_file(self, kept: Path | None) -> None:
        self._say_where_kept(kept)
        self._editor.load()
        self._result.clear()
        self._turn_to("task")
        self._text.draw()

    def _say_where_kept(self, kept: Path | None) -> None:
        if kept:
            self.study.tell(f"Your earlier work is kept in {kept}", f"之前写的内容已保存在 {kept}")

    def action_keep(self) -> None:
        self._keep_text()
        self.action_leave_editor()
        self.action_finish()

    def _keep_text(self) -> None:
        self._editor.save()
        if not self._exercise.is_code:
            self._session.explanation.keep(self._editor.text)

    def action_grade(self) -> None:
        self._editor.save()
        self._once_trusted(self._result.grade)

    def action_run_file(self) -> None:
        self._editor.save()
        # The file began as the chapter's starter, so it holds the chapter's Python.
        self._once_trusted(self._result.run_file)

    def _once_trusted(self, then: Callable[[], object]) -> None:
        self.study.once_trusted(str(self._session.require_checks()), then)

    def action_cancel(self) -> None:
        self._result.cancel()

    def _take_report(self, code: bytes, report: Report) -> None:
        with self.study.showing_errors():
            self._sitting.add(self._session.take_report(code, self._session.work.file, report))

    def on_result_sheet_filled(self, filled: ResultSheet.Filled) -> None:
        self._turn_to(filled.pane)

    def action_explain(self) -> None:
        self.app.push_screen(ReflectionScreen(self._session))

    def action_finish(self) -> None:
        self._finishing = True
        self.reload()
        if self._exercise.reflection and not self._exercise.is_code:
            self._keep_text()
            self.action_explain()

    def action_rate(self, letter: Letter) -> None:
        self._leave(partial(self._sitting.rate, self._turn, self._session, letter))

    def action_undo(self) -> None:
        self._leave(self._sitting.undo)

    def action_skip(self) -> None:
        self._leave(partial(self._sitting.skip, self._turn))

    def action_suspend(self) -> None:
        self._leave(partial(self._sitting.suspend, self._turn))

    def action_back(self) -> None:
        self._leave(None)

    def _leave(self, step: Callable[[], None] | None) -> None:
        """Takes the step and closes, unless saving fails. Without a step, the sitting ends."""
        self._keep_text()
        if step:
            step()
        self.dismiss(step is None)

    def _draw_tabs(self, width: int, palette: Palette) -> list[Text]:
        current = "code" if self._editing else self._pane
        has_output = "output" in self._result.notes
        return panes.tab_lines(self._session, current, has_output, width, palette)

    def _draw_task(self, width: int, palette: Palette) -> list[Text]:
        if self._reading == "reference":
            return markdown_lines(fenced(self._session.reference), width, palette)
        written = "" if self._exercise.is_code or self.has_class("wide") else self._editor.text
        return panes.task_lines(self._session, written, width, palette)

    def _draw_next_step(self, width: int, palette: Palette) -> list[Text]:
        session = self._session
        if self._asks_letter:
            return letter_choice.choice_lines(session.offer(), self.app.size.height, width, palette)
        if self._editing and session.has_passed:
            return boxed([panes.GO_ON.button(palette)], width, palette.good)
        if session.owes_explanation and not self._editing:
            return boxed([panes.EXPLAIN.button(palette)], width, palette.good)
        return []
