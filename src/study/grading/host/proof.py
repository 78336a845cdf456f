"""For `study check`: do an exercise's checks tell right from wrong?"""

from pathlib import Path

from study.course.model import Exercise, Fault, Place
from study.grading.host.grader import TIME_LIMIT, Grader
from study.grading.protocol import ListCards, Listed, Prove, Stopped
from study.language import current_language, tr

# A proof grades some dozens of implementations.
_PROOF_SECONDS = 6 * TIME_LIMIT


def prove(exercise: Exercise, grader: Grader) -> list[Fault]:
    """The starter must fail, the reference pass, and each wrong one fail under its own name."""
    if exercise.folder is None:
        return []
    folder = Path(exercise.folder).absolute()
    missing = [
        Fault(Place(str(folder)), tr(f"The exercise has no {name}.", f"这个练习缺少 {name}。"))
        for name in ("starter.py", "reference.py", "checks.py")
        if not (folder / name).is_file()
    ]
    if missing:
        return missing
    answer = grader.ask(Prove(str(folder), current_language(), _PROOF_SECONDS)).answer
    assert isinstance(answer, Listed | Stopped)
    messages = answer.lines if isinstance(answer, Listed) else [answer.problem.message]
    return [Fault(Place(str(folder / "checks.py")), message) for message in messages]


def taught_by(folder: Path) -> set[str]:
    """The cards that its mistakes point to. None if the checks do not load: `prove` says why."""
    with Grader(preload=False) as grader:
        answer = grader.ask(
            ListCards(str(folder.absolute()), current_language(), TIME_LIMIT)
        ).answer
    return set(answer.lines) if isinstance(answer, Listed) else set()
