"""Using a grader in the background, where each new run cancels the one before."""

import threading
from collections.abc import Callable
from typing import TypeVar

from textual.message_pump import MessagePump

from study.errors import StudyError
from study.grading.host.grader import Cancelled, Grader

_Result = TypeVar("_Result")


class BackgroundRun:
    def __init__(self, screen: MessagePump) -> None:
        self.grader, self._screen = Grader(), screen
        self.running = False

    def start(
        self, work: Callable[[Grader, int], _Result], ended: Callable[[_Result | str], None]
    ) -> None:
        """Calls `work` in a thread, with the grader and a ticket.

        Unless it is cancelled, the screen then calls `ended` with the result or an error's text.
        """
        self.cancel()
        self.running, ticket = True, self.grader.ticket()

        def deliver(result: _Result | str) -> None:
            if ticket == self.grader.ticket():
                self.running = False
                ended(result)

        def run() -> None:
            try:
                self._screen.call_later(deliver, work(self.grader, ticket))
            except Cancelled:
                pass
            except (StudyError, OSError) as error:
                self._screen.call_later(deliver, str(error))

        threading.Thread(target=run).start()

    def cancel(self) -> None:
        self.running = False
        self.grader.cancel()
