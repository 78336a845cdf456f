"""Words for the problems that stop a run. problems.toml has a message for each kind."""

import os

from study.grading.messages import Messages
from study.grading.report import Problem

messages = Messages(__file__)


def problem_of(kind: str, **fields: object) -> Problem:
    return Problem(kind, messages.text(kind, **fields))


def frame_text(path: str, line: int, source: str) -> str:
    """One entry of a traceback: the file, the line's number and its source."""
    place = messages.text("place", file=os.path.basename(path), line=line)
    return f"{place}\n    {source.strip()[:200]}"
