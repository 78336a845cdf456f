"""Printing a report in parts, so that the verdict does not wait for the faulty lines."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from study.cli.output import say, show
from study.views.report_view import check_lines, finding_lines, verdict_lines
from study.workspace.exercise_session import ExerciseSession


def print_report(session: ExerciseSession, search: Callable[[], None], *, details: bool) -> None:
    """Prints the verdict, and only then calls `search` and prints the rest."""
    show(partial(verdict_lines, session, in_app=False))
    search()
    if session.findings or session.offers_repair:
        say()
        show(partial(finding_lines, session, in_app=False))
    rest = partial(check_lines, session, in_app=False, details=details)
    show(lambda width, palette: [Text(), *rest(width, palette)])
