"""The app: its theme, its errors, and keeping up with changes made outside it."""

import gc
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import work
from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.worker import get_current_worker

from study.course.model import Fault
from study.errors import StudyError
from study.language import tr
from study.settings import Settings
from study.text import printable
from study.tui.page import Page
from study.tui.theme import THEMES
from study.tui.widgets.lines import Lines, plain
from study.workspace.workspace import Workspace

if TYPE_CHECKING:
    from study.grading.host.grader import Grader

_LOOK_EVERY_SECONDS = 1.0
_CRASHED = 70


class StudyApp(App[None]):
    TITLE = "study"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+t", "other_theme", priority=True)]

    def __init__(self, workspace: Workspace, first_page: Callable[[], Page]) -> None:
        super().__init__()
        self.workspace = workspace
        self._first_page = first_page
        self._grader: Grader | None = None
        self._fatal: StudyError | None = None
        self._fingerprint: object = None
        self._backed_up_on: int | None = None
        self._looking = False
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = "light" if workspace.machine.theme == "light" else "dark"

    def run_to_end(self) -> None:
        # A full collection over everything imported would stall a key for tens of milliseconds.
        gc.freeze()
        self.run()
        if self._fatal:
            raise self._fatal
        if self.return_code:
            raise SystemExit(_CRASHED)

    def on_mount(self) -> None:
        self.push_screen(self._first_page())
        self._fingerprint = self.workspace.fingerprint()
        self.set_interval(_LOOK_EVERY_SECONDS, self.look_for_changes)

    def on_unmount(self) -> None:
        if self._grader:
            self._grader.close()

    @property
    def grader(self) -> "Grader":
        from study.grading.host.grader import Grader

        self._grader = self._grader or Grader()
        return self._grader

    def tell(self, message: str) -> None:
        self.notify(printable(message), markup=False)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Shows bad input, or a disk that refuses a write, as a message instead of an exit."""
        try:
            yield
        except (StudyError, OSError) as error:
            from study.tui.dialogs.dialog import Notice

            self.push_screen(Notice(tr("That did not work", "操作未完成"), plain(str(error))))

    async def run_action(
        self,
        action: Any,
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        with self.explaining():
            return await super().run_action(action, default_namespace, namespaces)
        return True

    def _handle_exception(self, error: Exception) -> None:
        if isinstance(error, StudyError):
            self._fatal = error
            self.exit()
        else:
            super()._handle_exception(error)

    def action_other_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        self.workspace.remember(theme=self.theme)

    def action_help_quit(self) -> None:
        self.exit()

    def on_lines_followed(self, followed: Lines.Followed) -> None:
        from study.tui.navigation import follow

        with self.explaining():
            follow(self, followed.target)

    def edit_outside(self, path: Path, line: int = 0) -> None:
        from study.external_editor import open_in_editor

        # The error is held back because `suspend` does not restore the screen after one.
        failure = None
        with suppress(SuspendNotSupported), self.suspend():
            try:
                open_in_editor(path, line)
            except StudyError as error:
                failure = error
        if failure:
            raise failure

    def look_for_changes(self) -> None:
        if not self._looking:
            self._looking = True
            self._look()

    @work(thread=True)
    def _look(self) -> None:
        """Reads edited notes and new events in the background, and makes the day's backup."""
        worker = get_current_worker()

        def tick(done: int, total: int) -> None:
            if worker.is_cancelled:
                raise InterruptedError

        # Whatever fails here is reported when the learner next does something that needs it.
        with suppress(StudyError, OSError), Workspace(self.workspace.home) as workspace:
            workspace.refresh(tick)
            self.call_later(
                self._take_in, workspace.fingerprint(), workspace.settings, workspace.unreachable
            )
            if self.workspace.has_recorded and self._backed_up_on != workspace.today():
                self._backed_up_on = workspace.today()
                workspace.back_up(tick)
        self._looking = False

    def _take_in(self, fingerprint: object, settings: Settings, unreachable: list[Fault]) -> None:
        for fault in [fault for fault in unreachable if fault not in self.workspace.unreachable][
            :3
        ]:
            self.tell(str(fault))
        self.workspace.settings, self.workspace.unreachable = settings, unreachable
        if fingerprint != self._fingerprint and isinstance(self.screen, Page):
            self._fingerprint = fingerprint
            with self.explaining():
                self.screen.reload()
