"""What the keys of an exercise do: help, grading, a planted bug, and the way to its rating."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from study.course.model import Exercise
from study.grading.report import PlantedBug, Report
from study.progress.events import Letter
from study.tui.exercise.attempts_screen import Attempts
from study.tui.exercise.exercise_keys import EXERCISE_KEYS
from study.tui.exercise.exercise_layout import ExerciseLayout
from study.tui.exercise.reflection_screen import ReflectionScreen
from study.workspace.exercise_session import ExerciseSession
from study.workspace.own_cards.drafts import draft_from_failure
from study.workspace.sitting import Sitting, Turn
from study.workspace.trust import untrusted_folder

# The actions that a closed-book test withholds.
_HELP = ("hint", "repair", "reference", "attempts", "read", "mend")


class ExerciseScreen(ExerciseLayout):
    KEYS = EXERCISE_KEYS
    CSS_PATH = "exercise.tcss"

    def __init__(
        self, sitting: Sitting, turn: Turn, session: ExerciseSession | None = None
    ) -> None:
        assert isinstance(turn.item, Exercise)
        session = session or ExerciseSession(sitting.workspace, turn.item)
        session.closed_book = sitting.closed_book
        super().__init__(session, self._take_report)
        self._sitting, self._turn = sitting, turn
        self._say_where_kept(session.work.start(afresh=sitting.closed_book))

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

    def available(self) -> dict[str, object]:
        session, graded, is_code = self._session, self._session.graded, self._exercise.is_code
        return {
            "write": not self._editing,
            "back_to_code": self._looked_from and not self._editing,
            "leave_editor": self._editing,
            "editor_key": self._editing,
            "grade": graded,
            "mend": graded and self._exercise.takes_planted_bug,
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
