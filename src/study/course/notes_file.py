"""One file of notes as text, and the faults found in it."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from study.course.model import Fault, Place
from study.course.sources import Source, why_unreadable
from study.errors import StudyError
from study.files import read_text
from study.text import printable

MAX_FILE_MEGABYTES = 64
MAX_COMPANION_MEGABYTES = 8
MAX_FAULTS = 1000

# Two spaces at the end of a line are Markdown's line break. One means nothing.
_STRAY_SPACE = re.compile(" \n(?<!  \n)")


class Refusal(Exception):
    """A whole file cannot be used. Its argument is the Fault that says why."""


class NotesFile:
    """A file being read. Its text has Unix line ends, and nothing in it can steer a terminal."""

    def __init__(self, path: Path, faults: list[Fault], source: Source | None = None) -> None:
        self.companions = source.companions if source else {}
        self.takes_questions = bool(source and source.takes_questions)
        self.takes_topics = bool(source and source.takes_topics)
        self.path = str(path)
        self.stem = printable(path.stem)
        self.suffix = path.suffix.lower()
        try:
            self.text = _cleaned(read_text(path, MAX_FILE_MEGABYTES))
        except StudyError as error:
            reason = str(error).replace(self.path, path.name)
            raise Refusal(Fault(Place(self.path), reason)) from None
        self._faults = faults
        self._reported = 0
        # Lines that another reading has made cards of, and so has said all there is to say about.
        self.settled: Container[int] = ()
        # How many of the file's lines come before `text`. None if its lines are not the file's.
        self._lines_above: int | None = 0

    def excerpt(self, text: str, lines_above: int | None, *, quiet: bool = False) -> "NotesFile":
        """The same file with a text that was taken out of it, such as a notebook's cell.

        The faults in a `quiet` one are dropped.
        """
        part = copy(self)
        part._faults = [] if quiet else self._faults
        part.text, part._lines_above = _cleaned(text), lines_above
        return part

    def companion_text(self, name: str) -> str:
        """The text of one of `companions`. It is empty if there is none that can be read."""
        if name not in self.companions:
            return ""
        try:
            return _cleaned(read_text(Path(self.companions[name]), MAX_COMPANION_MEGABYTES))
        except StudyError as error:
            self.report_companion(name, str(error), str(error))
        except OSError as error:
            self.report_companion(name, *why_unreadable(error))
        return ""

    def report_companion(self, name: str, en: str, zh: str) -> None:
        self._faults.append(Place(self.companions[name]).fault(en, zh))

    def place(self, line: int) -> Place:
        known = line and self._lines_above is not None
        return Place(self.path, line + (self._lines_above or 0) if known else 0)

    def mostly(self, pattern: str) -> bool:
        """Whether the pattern matches over half of the lines that have text, each as a whole."""
        lines = [line for line in self.text.split("\n") if line.strip()]
        return 2 * sum(1 for line in lines if re.fullmatch(pattern, line)) > len(lines)

    def report(self, line: int, en: str, zh: str) -> None:
        if line in self.settled:
            return
        self._faults.append(self.place(line).fault(en, zh))
        self._reported += 1
        if self._reported >= MAX_FAULTS:
            raise self.refusal(
                0,
                f"After {MAX_FAULTS:,} faults, none of this file was taken.",
                f"问题已达 {MAX_FAULTS:,} 处，整个文件未收录。",
            )

    def report_lines(self, lines: Sequence[int], en: str, zh: str) -> None:
        """One fault for them all, if there are any. The messages lack their full stops."""
        if lines:
            numbers = ", ".join(str(self.place(line).line) for line in lines)
            noun = "lines" if len(lines) > 1 else "line"
            self.report(lines[0], f"{en} ({noun} {numbers}).", f"{zh}（第 {numbers} 行）。")

    def refusal(self, line: int, en: str, zh: str) -> Refusal:
        return Refusal(self.place(line).fault(en, zh))


@contextmanager
def noting_refusal(path: Path, faults: list[Fault]) -> Iterator[None]:
    """Adds a fault, in place of raising, if what is at `path` is refused or cannot be read."""
    try:
        yield
    except Refusal as refusal:
        faults.append(refusal.args[0])
    except OSError as error:
        faults.append(Place(str(path)).fault(*why_unreadable(error)))


def _cleaned(text: str) -> str:
    # Files joined end to end have byte order marks in the middle, and pasted text no-break spaces.
    for found, meant in (("\r\n", "\n"), ("\r", "\n"), ("\ufeff", ""), ("\xa0", " ")):
        text = text.replace(found, meant)
    return printable(_STRAY_SPACE.sub("\n", text))
