"""What an exercise's checks.py imports. docs/exercises.md has an example."""

from study.grading.api.calls import Arguments, Probe
from study.grading.api.display import show
from study.grading.api.function import Function, check
from study.grading.api.procedure import Procedure
from study.grading.api.trial import Trial
from study.grading.messages import Messages, Pitfall
from study.grading.sharing import borrow
from study.language import Phrase, tr

__all__ = [
    "Arguments",
    "Function",
    "Messages",
    "Phrase",
    "Pitfall",
    "Probe",
    "Procedure",
    "Trial",
    "borrow",
    "check",
    "show",
    "tr",
]
