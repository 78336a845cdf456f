"""The sheet that grades or runs the working file, and shows the report or the output."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.containers import VerticalScroll
from textual.message import Message

from study.grading.host.grader import Grader
from study.grading.host.planting import choose_bug
from study.grading.report import PlantedBug, ProgramRun, Report
from study.language import tr
from study.render.palette import Palette
from study.tui.exercise.background_run import BackgroundRun
from study.tui.exercise.panes import Pane
from study.tui.widgets.lines import Lines
from study.views.function_view import comparison_lines
from study.views.layout import paragraph
from study.views.report_view import report_lines, run_lines
from study.views.sentences.function_phrases import is_from_notes
from study.workspace.exercise_session import ExerciseSession
from study.workspace.line_search import Finding, LineSearch


class ResultSheet(VerticalScroll):
    class Filled(Message):
        """A grading or a run has begun or ended, and its pane should be shown."""

        def __init__(self, pane: Pane) -> None:
            super().__init__()
            self.pane = pane

    class Searched(Message):
        """The faulty lines have joined the report."""

    def __init__(self, session: ExerciseSession, take: Callable[[bytes, Report], None]) -> None:
        """`take` is called with the code and its report, to record them."""
        self._text = Lines(self._draw)
        super().__init__(self._text, classes="sheet", id="result")
        self._session, self._take = session, take
        # The search has a grader of its own, so that a warm worker is left for the next save.
        self._run, self._search = BackgroundRun(self), BackgroundRun(self)
        self._plant = BackgroundRun(self)
        self.pane: Pane | None = None
        self.details = False
        self.output: ProgramRun | None = None
        # What a pane says while it has no result for the latest save.
        self.notes: dict[Pane, str] = {"report": self._how_to_begin()}
        self._waiting: Pane = "report"

    def _how_to_begin(self) -> str:
        if self._session.graded:
            return tr("Ctrl-S grades.", "按 Ctrl-S 批改。")
        return tr("Ctrl-S sets your code beside your notes.", "按 Ctrl-S 与笔记并排对照。")

    def on_mount(self) -> None:
        if self._session.item.is_code:
            self.call_after_refresh(self._session.warm, self._run.grader)

    def on_unmount(self) -> None:
        self._run.grader.close()
        self._search.grader.close()
        self._plant.grader.close()

    @property
    def busy(self) -> bool:
        return self._run.running

    def turn_to(self, pane: Pane) -> None:
        self.pane = pane
        self._text.draw()
        self.scroll_home(animate=False, immediate=True)

    def grade(self) -> None:
        session, code = self._session, self._session.work.read()
        self._search.cancel()
        self._wait_for("report", tr("Grading…", "正在批改……"))
        self._run.start(
            lambda grader, ticket: session.grade(grader, code, session.work.file, ticket=ticket),
            partial(self._graded, code),
        )

    def run_file(self) -> None:
        code = self._session.work.read()
        self._wait_for("output", tr("Running…", "正在运行……"))
        self._run.start(lambda grader, ticket: self._session.run(grader, code, ticket), self._ran)

    def prepare(self, work: Callable[[Grader, int], None], outcome: Callable[[], str]) -> None:
        """Prepares a function from the notes again, and says what came of it."""
        self._wait_for("report", tr("Preparing…", "正在准备……"))
        self._run.start(
            work, lambda error: self._ended(error or f"{outcome()} {self._how_to_begin()}")
        )

    def choose_bug(self, chosen: Callable[[PlantedBug | str], None]) -> None:
        """Calls `chosen` with a bug to plant, or with why there is none."""
        folder, used = self._session.require_checks(), self._session.used_bugs
        self._plant.start(lambda grader, ticket: choose_bug(grader, folder, used, ticket), chosen)

    def clear(self) -> None:
        """Forgets the report, which was about other code."""
        self.cancel()
        self._search.cancel()
        self._plant.cancel()
        self._session.forget_report()
        self.pane, self.notes = None, {"report": self._how_to_begin()}
        self._text.draw()

    def cancel(self) -> None:
        if self.busy:
            self._run.cancel()
            self._ended(tr("Cancelled.", "已取消。"))

    def _wait_for(self, pane: Pane, note: str) -> None:
        self.cancel()
        self._waiting, self.notes[pane] = pane, note
        self.post_message(self.Filled(pane))

    def _ended(self, result: object) -> None:
        self.notes[self._waiting] = result if isinstance(result, str) else ""
        self._session.warm(self._run.grader)
        self.post_message(self.Filled(self._waiting))

    def _ran(self, result: ProgramRun | str) -> None:
        self.output = result if isinstance(result, ProgramRun) else None
        self._ended(result)

    def _graded(self, code: bytes, result: Report | str) -> None:
        if isinstance(result, Report):
            self._take(code, result)
            if search := self._session.search:
                self._search.start(search.run, partial(self._searched, search))
        self._ended(result)

    def _searched(self, search: LineSearch, found: tuple[Finding, ...] | str) -> None:
        if isinstance(found, str):
            return
        rows = len(self._text.lines())
        search.take(found)
        self._text.draw()
        # The lines come in near the top, and must not push down what is being read below them.
        if self.scroll_y:
            self.scroll_to(y=self.scroll_y + len(self._text.lines()) - rows, animate=False)
        self.post_message(self.Searched())

    def _draw(self, width: int, palette: Palette) -> list[Text]:
        if note := self.notes.get(self.pane or "report"):
            return paragraph(note, width)
        if self.pane == "output" and self.output:
            return run_lines(self.output, width, palette)
        session = self._session
        if is_from_notes(session) and not session.graded:
            return comparison_lines(session.compared_code, session.reference, width, palette)
        return report_lines(self._session, width, palette, in_app=True, details=self.details)
