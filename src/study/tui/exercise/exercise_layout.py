"""Which of an exercise's panes is on show, and which has the focus.

A report never takes the focus from the editor, or the next letters typed would act as commands.
"""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center, Container, Vertical, VerticalScroll

from study.course.markdown.spans import fenced
from study.grading.report import Report
from study.render.markdown.document import render
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.exercise import panes
from study.tui.exercise.marking_editor import MarkingEditor
from study.tui.exercise.result_sheet import ResultSheet
from study.tui.page import Page
from study.tui.review import letter_choice
from study.tui.widgets.lines import Lines
from study.views.layout import boxed, paragraph
from study.views.sentences.phrases import same_day_note
from study.workspace.exercise_session import ExerciseSession


class ExerciseLayout(Page):
    FOOTER_ROWS = 2
    AUTO_FOCUS = "#task"

    def __init__(self, session: ExerciseSession, take: Callable[[bytes, Report], None]) -> None:
        """`take` is called with the code and its report, to record them."""
        super().__init__(plain_line(session.item.title))
        self._session, self._exercise = session, session.item
        self.HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]
        # The pane that was turned to last, and the one that the task's sheet holds.
        self._pane: panes.Pane = "task"
        self._reading: panes.Pane = "task"
        # While the learner looks from the code to the task: the pane to come back to.
        self._looked_from: panes.Pane | None = None
        # The learner asked for the letters before the exercise was done.
        self._finishing = False
        self._tabs, self._text = Lines(self._draw_tabs, id="tabs"), Lines(self._draw_task)
        self._next_step = Lines(self._draw_next_step, id="next-step")
        self._sheet = VerticalScroll(self._text, classes="sheet", id="task")
        self._result = ResultSheet(self._session, take)
        self._editor = MarkingEditor(self._session.work, is_code=self._exercise.is_code)

    def compose_body(self) -> ComposeResult:
        yield self._tabs
        yield Container(self._sheet, Vertical(self._editor, self._result, id="bench"))
        yield Center(self._next_step)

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

    def on_result_sheet_filled(self, filled: ResultSheet.Filled) -> None:
        self._turn_to(filled.pane)

    def _draw_tabs(self, width: int, palette: Palette) -> list[Text]:
        current = "code" if self._editing else self._pane
        has_output = "output" in self._result.notes
        return panes.tab_lines(self._session, current, has_output, width, palette)

    def _draw_task(self, width: int, palette: Palette) -> list[Text]:
        if self._reading == "reference":
            return render(fenced(self._session.reference), width, palette)
        written = "" if self._exercise.is_code or self.has_class("wide") else self._editor.text
        return panes.task_lines(self._session, written, width, palette)

    def _draw_next_step(self, width: int, palette: Palette) -> list[Text]:
        session = self._session
        if self._asks_letter:
            offer = session.offer()
            lines = letter_choice.choice_lines(offer, self.app.size.height, width, palette)
            note = same_day_note(offer.days)
            return lines + paragraph(note, width, palette.muted) if note else lines
        if self._editing and session.has_passed:
            return boxed([panes.GO_ON.button(palette)], width, palette.good)
        if session.owes_explanation and not self._editing:
            return boxed([panes.EXPLAIN.button(palette)], width, palette.good)
        return []
