"""Which functions are graded, and which ones the learner has picked to practise."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from study.course.model import Exercise
from study.errors import StudyError
from study.grading.source_code import starter_code, unwritten_names
from study.index.catalogue import Entry
from study.ticker import Ticker
from study.workspace.ratings import suspend
from study.workspace.workspace import Workspace

_MOST_PREPARED = 10


def pick(workspace: Workspace, among: Sequence[str], picked: Collection[str]) -> None:
    """Resumes the exercises whose ids are picked, and suspends the others."""
    entries = workspace.catalogue.entries(among)
    changed = [entry.id for entry in entries if entry.standing.suspended == (entry.id in picked)]
    suspend(workspace, [id for id in changed if id in picked], suspended=False)
    suspend(workspace, [id for id in changed if id not in picked], suspended=True)
    workspace.catch_up()


def graded_names(
    workspace: Workspace, entries: Sequence[Entry], tick: Ticker
) -> dict[str, Sequence[str]]:
    """By id, the names that each exercise grades. It prepares the next few, to find out.

    One that is not prepared, or awaits consent again, is given the names that it asks for.
    """
    items = (workspace.item(entry.id) for entry in entries if entry.kind == "exercise")
    exercises = [item for item in items if isinstance(item, Exercise)]
    names: dict[str, Sequence[str]] = {each.id: each.functions for each in exercises}
    if any(names.values()):
        # Deferred: it takes about 30 ms to load, and the course's exercises do without it.
        from study.workspace.functions.note_exercise import prepared_exercises

        for noted, preparation in prepared_exercises(workspace, entries, tick, _MOST_PREPARED):
            names[noted.entry.id] = preparation.graded
    for exercise in exercises:
        if exercise.folder:
            with suppress(StudyError):  # `study check` reports a starter that cannot be read.
                names[exercise.id] = unwritten_names(starter_code(Path(exercise.folder)))
    return names
