"""Recording what the learner does on an exercise: attempts, looks at its help, explanations."""

from pathlib import Path

from study.course.model import Card, Exercise
from study.errors import StudyError
from study.grading.report import Report
from study.grading.source_code import reference_code, solution_text
from study.language import tr
from study.progress.events import (
    Attempt,
    Explanation,
    Help,
    Peek,
    Reminder,
    in_time_order,
    new_id,
    now,
)
from study.workspace.workspace import Workspace


def exercise_named(workspace: Workspace, id: str) -> Exercise:
    item = workspace.item(id)
    if isinstance(item, Card):
        raise StudyError(
            tr(
                f"{item.id} is a card, not an exercise. `study review {item.id}` asks it.",
                f"{item.id} 是卡片，不是练习。可以用 `study review {item.id}` 复习它。",
            )
        )
    return item


def checks_folder(exercise: Exercise) -> Path:
    if exercise.folder is None:
        raise StudyError(
            tr(
                f"{exercise.id} has no checks: write your answer with `study review "
                f"{exercise.id}` or `study explain {exercise.id}`, and rate it yourself.",
                f"{exercise.id} 没有自动检查：请用 `study review {exercise.id}` 或 "
                f"`study explain {exercise.id}` 写下答案，再自己评级。",
            )
        )
    return Path(exercise.folder)


def record_attempt(
    workspace: Workspace, exercise: Exercise, code: bytes, report: Report
) -> list[str]:
    """Returns the cards that teach its mistakes, which are now in today's queue."""
    attempt = Attempt(
        id=new_id(),
        at=now(),
        item=exercise.id,
        code=solution_text(code),
        passed=report.passed,
        seed=report.seed,
        mistakes=tuple(mistake.id for mistake in report.mistakes),
        diagnosis=tuple(mistake.message for mistake in report.mistakes),
        problem=report.problem.kind if report.problem else "",
    )
    cards = workspace.catalogue.entries(list({m.card: m for m in report.mistakes if m.card}))
    uncalled = [card.id for card in cards if card.standing.called is None]
    workspace.record_on_items(
        attempt, *(Reminder(id=new_id(), at=now(), item=card) for card in uncalled)
    )
    return [card.id for card in cards]


def attempts_at(workspace: Workspace, exercise: Exercise) -> list[Attempt]:
    attempts = [event for event in workspace.history(exercise.id) if isinstance(event, Attempt)]
    return sorted(attempts, key=in_time_order)


def peek(workspace: Workspace, exercise: Exercise, what: Help) -> None:
    workspace.record_about(Peek, exercise.id, what=what)


def reference_of(exercise: Exercise) -> str:
    return reference_code(Path(exercise.folder)) if exercise.folder else ""


def keep_explanation(workspace: Workspace, exercise: Exercise, text: str) -> None:
    written = [event for event in workspace.history(exercise.id) if isinstance(event, Explanation)]
    if text.strip() and not (written and max(written, key=in_time_order).text == text.strip()):
        workspace.record_about(Explanation, exercise.id, text=text.strip())
