"""A long job in the background, with a progress bar and a key that stops it."""

from collections.abc import Callable
from typing import cast

from rich.text import Text
from textual import work

from study.errors import StudyError
from study.language import tr
from study.render.palette import Palette
from study.ticker import Ticker
from study.tui.base_app import BaseApp
from study.tui.keys import Key
from study.tui.widgets.dialog import Dialog, Notice
from study.tui.widgets.lines import Lines, plain
from study.views.layout import progress_bar
from study.views.sentences.phrases import done_before_stop
from study.workspace.workspace import Workspace


class _Stopped(Exception):
    pass


class JobDialog(Dialog[None]):
    """Runs the job in a thread, then shows the message that it returns, or why it failed.

    After a job that returns no message, it closes and calls `then`.
    """

    def __init__(
        self,
        title: str,
        job: Callable[[Workspace, Ticker], str | None],
        then: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(title, self._draw_bar, [Key("escape ctrl+c", "stop", "stop", "停止")])
        self._home, self._job = cast(BaseApp, self.app).workspace.home, job
        self._share, self._stopping, self._then = 0.0, False, then

    def on_mount(self) -> None:
        self.set_interval(0.1, self.query(Lines).first().draw)
        self._work()

    def action_stop(self) -> None:
        self._stopping = True

    on_unmount = action_stop

    @work(thread=True)
    def _work(self) -> None:
        try:
            with Workspace(self._home) as workspace:
                message = self._run(workspace)
        except (StudyError, OSError) as error:
            message = str(error)
        self.call_later(self._finish, message)

    def _run(self, workspace: Workspace) -> str | None:
        size = workspace.log.size()
        try:
            return self._job(workspace, self._tick)
        except _Stopped as stop:
            saved = workspace.log.size() - size if workspace.log.has_saved() else 0
            return done_before_stop(stop, saved) or tr(
                "Stopped. Nothing is left half done.", "已停止，不会留下做了一半的改动。"
            )

    def _finish(self, message: str | None) -> None:
        if message:
            self.app.switch_screen(Notice(self._title, plain(message)))
            return
        self.dismiss()
        if self._then:
            self.app.call_next(self._then)

    def _tick(self, done: int, total: int) -> None:
        if self._stopping:
            raise _Stopped
        self._share = min(done / (total or 1), 1)

    def _draw_bar(self, width: int, palette: Palette) -> list[Text]:
        return [progress_bar(self._share, width, palette)]
