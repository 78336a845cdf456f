"""Opening the exercise that a command names."""

from study.course.model import Card
from study.errors import StudyError
from study.workspace.exercise_session import ExerciseSession
from study.workspace.workspace import Workspace


def open_exercise(workspace: Workspace, id: str, *, needs_code: bool = True) -> ExerciseSession:
    """Prepares one from the notes. Without consent, that is an error only with `needs_code`."""
    item = workspace.item(id)
    if isinstance(item, Card):
        item = workspace.item(workspace.function_named(id) or id)
    if isinstance(item, Card):
        raise StudyError(
            f"{item.id} is a card, not an exercise. `study review {item.id}` asks it.",
            f"{item.id} 是卡片，不是练习。可以用 `study review {item.id}` 复习它。",
        )
    if not item.functions:
        return ExerciseSession(workspace, item)
    # Deferred: it takes about 10 ms to load, and the course's exercises do without it.
    from study.cli.function_dialogue import open_functions

    return open_functions(workspace, item, needs_code=needs_code)
