"""Grading the working file in the background, one run at a time."""

import threading
from pathlib import Path

from textual.message import Message
from textual.message_pump import MessagePump

from study.errors import StudyError
from study.grading.host.grader import Cancelled, Grader
from study.grading.report import Report
from study.language import tr
from study.workspace.working_file import WorkingFile


class Graded(Message):
    def __init__(self, code: bytes, result: Report | str) -> None:
        """A result that is text says why there is no report."""
        super().__init__()
        self.code, self.result = code, result


class Grading:
    def __init__(self, bench: WorkingFile, listener: MessagePump) -> None:
        self.grader, self._bench, self._listener = Grader(), bench, listener
        self.running = False
        self._next: Path | None = None

    def start(self, checks: Path) -> None:
        """A save made during a run is graded after it."""
        if self.running:
            self._next = checks
        else:
            self.running = True
            job = checks, self._bench.read(), self.grader.ticket()
            threading.Thread(target=self._run, args=job).start()

    def finish(self) -> None:
        """Call it on `Graded`."""
        self.running, checks, self._next = False, self._next, None
        if checks:
            self.start(checks)
        else:
            self.grader.warm()

    def cancel(self) -> None:
        self._next = None
        self.grader.cancel()

    def _run(self, checks: Path, code: bytes, ticket: int) -> None:
        result: Report | str
        try:
            result = self.grader.grade(
                checks, code, self._bench.file, figures=self._bench.figures, ticket=ticket
            )
        except Cancelled:
            result = tr("Cancelled.", "已取消。")
        except (StudyError, OSError) as error:
            result = str(error)
        self._listener.post_message(Graded(code, result))
