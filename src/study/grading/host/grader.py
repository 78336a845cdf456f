"""Grades solutions, each in a worker process of its own.

`study submit` imports this file first, to start its worker at once. The imports in its methods
are deferred because msgspec and the protocol would delay that start by about 40 ms.
"""

from __future__ import annotations

import os
import threading

from study.grading.host.process import WorkerProcess

TYPE_CHECKING = False  # Importing it from typing would delay the worker by 4 ms.
if TYPE_CHECKING:
    from pathlib import Path

    from study.grading.host.transcript import Transcript
    from study.grading.protocol import Request
    from study.grading.report import FaultyLine, ProgramRun, Report

# In seconds of CPU time.
TIME_LIMIT = 10.0
# A project, whose every call may cross-validate a model, has so many times as long.
_PROJECT_ALLOWANCE = 12
# By the wall clock. It leaves time to end the worker within 3 seconds.
SEARCH_LIMIT = 2.8
_SEARCH_CPU_SECONDS = 2.4


class Cancelled(Exception):
    """`cancel` was called while grading."""


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


class Grader:
    def __init__(self, preload: bool = True, seconds: float = TIME_LIMIT) -> None:
        """With `preload`, a waiting worker also loads scipy.special, which many solutions use."""
        self._preload = preload
        self._seconds = seconds
        self._lock = threading.Lock()
        self._waiting: WorkerProcess | None = None
        self._running: set[WorkerProcess] = set()
        self._cancels = 0

    def __enter__(self) -> Grader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self, checks: Path | None = None, fork: bool = False) -> None:
        """Starts the next worker, unless one is waiting. Does not wait for it.

        With `preload`, it loads the `checks` in advance: they must be trusted, and not change.
        Only a process that has just started may `fork`, since the worker inherits all its state.
        """
        arguments = ["--preload"] * self._preload
        if checks and self._preload:
            from study.language import current_language

            arguments += [str(checks.absolute()), current_language()]
        with self._lock:
            self._waiting = self._waiting or WorkerProcess(arguments, fork)

    def ticket(self) -> int:
        """A token for a later `grade` on another thread, so that any `cancel` from now stops it."""
        return self._cancels

    def grade(
        self,
        folder: Path,
        code: bytes,
        path: Path,
        *,
        seed: int | None = None,
        figures: Path,
        ticket: int | None = None,
        project: bool = False,
    ) -> Report:
        """Runs the checks in `folder` on `code`, as if it were the file at `path`."""
        ticket = self.ticket() if ticket is None else ticket

        from study.grading.protocol import Grade
        from study.grading.source_code import solution_text
        from study.language import current_language

        request = Grade(
            folder=str(folder.absolute()),
            language=current_language(),
            seconds=self._seconds * (_PROJECT_ALLOWANCE if project else 1),
            code=solution_text(code),
            path=str(path.absolute()),
            seed=fresh_seed() if seed is None else seed,
            figures=str(figures.absolute()),
        )
        return self.ask(request, ticket).report(request)

    def locate(
        self,
        folder: Path,
        code: bytes,
        path: Path,
        *,
        seed: int,
        ticket: int | None = None,
        seconds: float | None = None,
        cpu_seconds: float = _SEARCH_CPU_SECONDS,
    ) -> tuple[FaultyLine, ...]:
        """Searches code that failed `grade` for its faulty lines, the likeliest first.

        Returns what it has found by the time limit, and nothing when unsure. Like `grade`, it uses
        up a worker and can be cancelled.
        """
        ticket = self.ticket() if ticket is None else ticket

        from study.grading.protocol import Locate
        from study.grading.source_code import solution_text
        from study.language import current_language

        request = Locate(
            folder=str(folder.absolute()),
            language=current_language(),
            seconds=seconds or SEARCH_LIMIT,
            cpu_seconds=cpu_seconds,
            code=solution_text(code),
            path=str(path.absolute()),
            seed=seed,
        )
        return self.ask(request, ticket).lines

    def run(
        self,
        code: bytes,
        path: Path,
        *,
        figures: Path,
        ticket: int | None = None,
        project: bool = False,
    ) -> ProgramRun:
        """Runs `code` as the program at `path`, main guard included, within the same limits."""
        ticket = self.ticket() if ticket is None else ticket

        from study.grading.protocol import Run
        from study.grading.source_code import solution_text
        from study.language import current_language

        request = Run(
            folder=str(path.absolute().parent),
            language=current_language(),
            seconds=self._seconds * (_PROJECT_ALLOWANCE if project else 1),
            code=solution_text(code),
            path=str(path.absolute()),
            figures=str(figures.absolute()),
        )
        return self.ask(request, ticket).program_run(request)

    def ask(self, request: Request, ticket: int | None = None) -> Transcript:
        """Sends the request to a worker, which is ended afterwards."""
        from study.grading.host.transcript import follow

        with self._lock:
            if ticket not in (None, self._cancels):
                raise Cancelled
            worker, self._waiting = self._waiting, None
            if worker and worker.exit_status() is not None:
                worker.end()
                worker = None
            worker = worker or WorkerProcess([])
            self._running.add(worker)
        try:
            transcript = follow(worker, request)
        finally:
            with self._lock:
                cancelled = worker not in self._running
                self._running.discard(worker)
        if cancelled:
            raise Cancelled
        return transcript

    def cancel(self) -> None:
        """Makes any running `grade` or `locate` raise `Cancelled`. Safe from any thread."""
        with self._lock:
            self._cancels += 1
            for worker in self._running:
                worker.lines.put(b"")
            self._running.clear()

    def close(self) -> None:
        self.cancel()
        with self._lock:
            worker, self._waiting = self._waiting, None
        if worker:
            worker.end()
