"""Grading the working file in the background, one run at a time."""

import threading
from collections.abc import Callable

from study.errors import StudyError
from study.grading.host.grader import Cancelled, Grader
from study.grading.report import Report
from study.language import tr
from study.workspace.exercise_session import ExerciseSession


class BackgroundGrading:
    def __init__(
        self, session: ExerciseSession, ended: Callable[[bytes, Report | str], object]
    ) -> None:
        """`ended` is called in a thread, with the code and its report or why there is none."""
        self.grader, self._session, self._ended = Grader(), session, ended
        self.running = self._again = False

    def start(self) -> None:
        """A save made during a run is graded after it."""
        self._again = self.running
        if not self.running:
            job = self._session.work.read(), self.grader.ticket()
            self.running = True
            threading.Thread(target=self._run, args=job).start()

    def finish(self) -> None:
        """Call this once the run's result is dealt with. It starts any run that is waiting."""
        self.running = False
        if self._again:
            self.start()
        else:
            self.grader.warm()

    def cancel(self) -> None:
        self._again = False
        self.grader.cancel()

    def _run(self, code: bytes, ticket: int) -> None:
        result: Report | str
        try:
            result = self._session.grade(self.grader, code, self._session.work.file, ticket=ticket)
        except Cancelled:
            result = tr("Cancelled.", "已取消。")
        except (StudyError, OSError) as error:
            result = str(error)
        self._ended(code, result)
