"""What grading one attempt found. All text is plain, and in the learner's language."""

from msgspec import Struct

from study.plot import Plot


class CheckResult(Struct, frozen=True):
    name: str
    title: str
    passed: bool
    # One line: what the check shows, or what went wrong.
    message: str
    tried: str = ""
    expected: str = ""
    got: str = ""
    # A header row and its data rows, such as a gradcheck's coordinates.
    table: tuple[tuple[str, ...], ...] = ()
    # What the solution printed during this check, clipped.
    output: str = ""
    # What the check measured, in a sentence that is shown on a pass too.
    finding: str = ""


class Mistake(Struct, frozen=True):
    id: str
    message: str
    # The card that teaches the point. The card knows its section.
    card: str | None = None


class Problem(Struct, frozen=True):
    """Why the checks could not run to the end: an error on loading, or an accident."""

    kind: str
    message: str
    # In a notebook, it counts within the cell.
    line: int | None = None
    # The learner's own frames and source lines.
    trace: str = ""
    cell: int | None = None


class FaultyLine(Struct, frozen=True):
    """A line that experiments on a failed solution point to."""

    # From 1, in the code that was graded.
    line: int
    # The innermost function or method that holds it. Empty at the top level.
    function: str
    # The line's text, without its indentation.
    source: str
    # What is seen to go wrong there. It does not give the repair away.
    observed: str
    # The mended line, if one was found. It is a last hint, to be shown only when asked for.
    repair: str = ""


class PlantedBug(Struct, frozen=True):
    """A working solution with one line changed, so that it fails the checks."""

    code: str
    # From 1.
    line: int
    function: str
    # The line as it is now and as it was, without its indentation.
    source: str
    repair: str
    # The id of the known mistake that the grader takes it for, if any.
    mistake: str = ""

    def line_in(self, text: str) -> int | None:
        """Where its line has moved to in the learner's file. None once they have changed it."""
        lines = [at for at, line in enumerate(text.split("\n"), 1) if line.strip() == self.source]
        # The solution may have the same line elsewhere, and rightly so.
        if len(lines) < [line.strip() for line in self.code.split("\n")].count(self.source):
            return None
        return min(lines, key=lambda at: abs(at - self.line))


class Report(Struct, frozen=True):
    passed: bool
    seed: int
    checks: tuple[CheckResult, ...] = ()
    # Root cause first.
    mistakes: tuple[Mistake, ...] = ()
    problem: Problem | None = None
    remarks: tuple[str, ...] = ()
    plots: tuple[Plot, ...] = ()
    # What the solution printed on loading, and during a check that an accident cut short.
    output: str = ""
    # Paths of the matplotlib figures that the solution drew.
    figures: tuple[str, ...] = ()
    # It passed by running a library's version of the function, or the reference. A remark says so.
    ready_made: bool = False


class ProgramRun(Struct, frozen=True, tag=True):
    """What came of running a file as a program. It ended well if there is no problem."""

    output: str = ""
    figures: tuple[str, ...] = ()
    problem: Problem | None = None
