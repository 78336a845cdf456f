"""Words for the problems that stop a run. problems.toml has a message for each kind."""

import os
import signal

from study.grading.cells import CodePlace
from study.grading.messages import Messages
from study.grading.report import Problem
from study.language import tr

messages = Messages(__file__)


def problem_of(kind: str, **fields: object) -> Problem:
    return Problem(kind, messages.text(kind, **fields))


def crash(status: int | None) -> Problem:
    """The problem of a process that ended with that status and no answer."""
    names = {-number: number.name for number in signal.Signals}
    cause = names.get(status or 0) or tr(f"exit status {status}", f"退出码 {status}")
    return problem_of("crash", cause=cause)


def frame_text(path: str, place: CodePlace, source: str) -> str:
    """One entry of a traceback: the file, the place in it and that line's source."""
    heading = messages.text("place", file=os.path.basename(path), place=place)
    return f"{heading}\n    {source.strip()[:200]}"
