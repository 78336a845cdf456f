"""For `study check`: finds out whether an exercise's checks tell right from wrong."""

from pathlib import Path

from study.grading.host.grader import TIME_LIMIT, Grader
from study.grading.protocol import Proof, Prove, Stopped
from study.language import current_language, tr

# A proof grades some dozens of implementations.
_PROOF_SECONDS = 6 * TIME_LIMIT


def prove(folder: Path, grader: Grader, ticket: int | None = None) -> Proof:
    """The starter must fail, the reference pass, and each wrong one fail under its own name."""
    missing = [
        tr(f"The exercise has no {name}.", f"这个练习缺少 {name}。")
        for name in ("starter.py", "reference.py", "checks.py")
        if not (folder / name).is_file()
    ]
    if missing:
        return Proof(missing, set())
    request = Prove(str(folder.absolute()), current_language(), _PROOF_SECONDS)
    answer = grader.ask(request, ticket).answer
    assert isinstance(answer, Proof | Stopped)
    return answer if isinstance(answer, Proof) else Proof([answer.problem.message], set())
