"""The search for the faulty lines of one failed attempt, and which of them the learner sees."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from study.grading.cells import CodePlace, place_of
from study.grading.report import PlantedBug
from study.grading.source_code import solution_text
from study.language import tr

if TYPE_CHECKING:  # Showing a task starts no process, and the grader takes 5 ms to load.
    from study.grading.host.grader import Grader


class Failure(NamedTuple):
    """The code of a failed attempt, its file, and the seed of the inputs that it failed on."""

    code: bytes
    path: Path
    seed: int


class Finding(NamedTuple):
    """A faulty line, as the learner is shown it."""

    place: CodePlace
    function: str
    source: str
    observed: str
    # The mended line. Empty if none was found, or until the learner asks for it.
    repair: str


class LineSearch:
    def __init__(self, failure: Failure, checks: Path, planted: PlantedBug | None) -> None:
        self._failure, self._checks, self._planted = failure, checks, planted
        self._found: tuple[Finding, ...] = ()
        self.repair_open = False

    def run(self, grader: Grader, ticket: int | None = None) -> tuple[Finding, ...]:
        """Changes nothing, so it may run in any thread. Pass its result to `take`."""
        code, path, seed = self._failure
        text = solution_text(code)
        if (bug := self._planted) and (line := bug.line_in(text)):
            observed = tr("The bug was planted here.", "错误就埋在这一行。")
            return (Finding(CodePlace(line), bug.function, bug.source, observed, bug.repair),)
        lines = grader.locate(self._checks, code, path, seed=seed, ticket=ticket)
        return tuple(
            Finding(place_of(text, path, at.line), at.function, at.source, at.observed, at.repair)
            for at in lines
        )

    def take(self, found: tuple[Finding, ...]) -> None:
        self._found = found

    @property
    def found(self) -> list[Finding]:
        return [one if self.repair_open else one._replace(repair="") for one in self._found]

    @property
    def shown(self) -> list[Finding]:
        """Finding a planted bug is the learner's task, so its line waits for the repair."""
        return [] if self._planted and not self.repair_open else self.found

    @property
    def has_unopened_repair(self) -> bool:
        return not self.repair_open and any(finding.repair for finding in self._found)
