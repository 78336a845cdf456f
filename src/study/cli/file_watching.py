"""Grading a file each time it is saved."""

import sys
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event

import click
import watchfiles
from rich.cells import cell_len

from study.cli.output import columns, say, show
from study.cli.report_printing import print_report
from study.errors import StudyError
from study.grading.host.grader import Cancelled, Grader
from study.language import tr
from study.views.report_view import report_lines
from study.workspace.exercise_session import ExerciseSession


def grade_each_save(session: ExerciseSession, grader: Grader, path: Path) -> None:
    """Goes on until Ctrl-C."""
    with closing(_saves(path, grader)) as tickets:
        for ticket in tickets:
            with suppress(Cancelled):
                _grade(session, grader, path, ticket)
                session.warm(grader)


def _grade(session: ExerciseSession, grader: Grader, path: Path, ticket: int) -> None:
    """A terminal shows the report at once, and again if lines are found. A pipe gets it once."""
    watching = tr(f"\nWatching {path}. Ctrl-C stops.", f"\n正在监视 {path}，按 Ctrl-C 结束。")

    def fill_window() -> None:
        click.clear()
        spare = 3 + cell_len(watching) // columns()
        show(partial(report_lines, session, in_app=False, details=False), spare_rows=spare)
        say(watching)

    if at_window := sys.stdout.isatty():
        click.clear()
        say("Grading…", "正在批改……")
    try:
        session.submit(grader, path, ticket=ticket)
    except StudyError as error:
        click.clear()
        say(str(error))
        say(watching)
        return
    if at_window:
        fill_window()
        session.find_lines(grader, ticket)
        if session.findings or session.offers_repair:
            fill_window()
    else:
        print_report(session, partial(session.find_lines, grader, ticket), details=False)
        say(watching)


def _saves(path: Path, grader: Grader) -> Generator[int, None, None]:
    """Yields a ticket for the grader at once, and then for each save.

    A thread does the watching, so that a save at once cancels whatever the grader is doing.
    """
    tickets: SimpleQueue[int] = SimpleQueue()
    stop = Event()

    def watch() -> None:
        for _ in _new_contents(path, stop):
            grader.cancel()
            tickets.put(grader.ticket())

    with ThreadPoolExecutor(1) as pool:
        try:
            watching = pool.submit(watch)
            while not (watching.done() and tickets.empty()):
                with suppress(Empty):
                    yield tickets.get(timeout=0.2)
            watching.result()
        finally:
            stop.set()


def _new_contents(path: Path, stop: Event) -> Iterator[None]:
    """Yields at once, and then whenever the file holds something new."""
    path = path.resolve()
    # The folder is watched because editors often save by renaming. The timeout covers a save made
    # before watching began, and drives that send no notice.
    changes = watchfiles.watch(
        path.parent,
        recursive=False,
        watch_filter=lambda _, changed: Path(changed).name == path.name,
        step=20,
        rust_timeout=500,
        yield_on_timeout=True,
        stop_event=stop,
    )
    last = None
    while not stop.is_set():
        with suppress(FileNotFoundError):
            if (saved := path.read_bytes()) != last and (saved or last is None):
                last = saved
                yield
        next(changes, None)
