"""The file in which the learner works on an exercise. Nothing they wrote is ever overwritten."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from study.course.model import Exercise, digest_of
from study.files import read_text, write_text
from study.grading.report import PlantedBug
from study.grading.source_code import reference_code, starter_code
from study.progress.events import Event, now
from study.progress.scheduling.exercise_turns import is_turn_to_mend
from study.progress.scheduling.replay import standing_ratings
from study.workspace.workspace import Workspace

_PROSE = "answer.md"


class WorkingFile:
    def __init__(self, workspace: Workspace, exercise: Exercise) -> None:
        self._workspace, self._exercise = workspace, exercise
        # A backup can rename an item, and must not thereby name a folder elsewhere.
        name = re.sub(r"[^\w-]", "_", exercise.id)
        # Some file systems would take the class Softmax for the function softmax.
        if exercise.from_memory and name != name.lower():
            name += f"-{digest_of(name.encode(), 2)}"
        self.folder = workspace.home.work / name
        self.file = self.folder / ("solution.py" if exercise.is_code else _PROSE)
        # Holds the starter and the reference. For a function in the notes, once it is prepared.
        self.source = Path(exercise.folder) if exercise.folder else None
        self.figures = self.folder / "figures"
        # Holds the id of the rating that was the latest when the file was begun.
        self._round = self.folder / ".round"
        # A copy of the code that the file began as.
        self._began_as = self.folder / ".starter"
        # Holds the bug that was planted in the file. It is empty while one is still to be planted.
        self._bug = self.folder / ".bug"

    def start(self, *, afresh: bool = False) -> Path | None:
        """Writes the starter if there is no file yet, or if the exercise has come due again.

        Returns the path to which any earlier work was moved. See `awaits_bug` next.
        """
        history = self._workspace.history(self._exercise.id)
        starter, bug = self.starter(), self.bug()
        # An edit to the notes changes the starter, and a file with no work in it follows.
        is_outdated = self._is_untouched() and (
            not self._fits(bug) if bug else self.read() != starter.encode()
        )
        if self.file.exists() and not (afresh or is_outdated):
            due = self._workspace.entry(self._exercise.id).standing.due
            begun = self._round.read_text("utf-8") if self._round.exists() else ""
            if due is None or due > self._workspace.today() or begun == _latest_rating(history):
                return None
        mends = self._exercise.takes_planted_bug and not afresh and is_turn_to_mend(history)
        return self._begin(starter, "" if mends else None)

    @property
    def awaits_bug(self) -> bool:
        """Whether it is the turn for a planted bug, and the learner has not begun without one."""
        return self._bug.exists() and not self._bug.read_bytes() and self._is_untouched()

    def plant(self, bug: PlantedBug) -> Path | None:
        """Starts afresh from the faulty code. Returns where any earlier work was moved."""
        return self._begin(bug.code, msgspec.json.encode(bug).decode())

    def forgo_bug(self) -> None:
        """Leaves the file blank for this round."""
        if self.awaits_bug:
            self._bug.unlink()

    def bug(self) -> PlantedBug | None:
        """The bug that the file began with, until the exercise is rated as passed."""
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            bug = msgspec.json.decode(self._bug.read_bytes(), type=PlantedBug)
            latest = standing_ratings(self._workspace.history(self._exercise.id))[-1:]
            if not (latest and latest[0].passed and latest[0].id != self._round.read_text("utf-8")):
                return bug
        return None

    def _begin(self, code: str, bug: str | None) -> Path | None:
        """`bug` is the planted bug as JSON, empty if one is to come, or None for a blank round."""
        kept = None if self._is_untouched() else self._keep_unless(self.starter().encode())
        self._bug.unlink(missing_ok=True)
        write_text(self.file, code)
        write_text(self._began_as, code)
        if bug is not None:
            write_text(self._bug, bug)
        write_text(self._round, _latest_rating(self._workspace.history(self._exercise.id)))
        return kept

    def _is_untouched(self) -> bool:
        return self._began_as.exists() and self.read() == self._began_as.read_bytes()

    def _fits(self, bug: PlantedBug) -> bool:
        """Whether it is still one line away from the reference, apart from any comments."""

        def code_of(text: str) -> list[str]:
            lines = (line.strip() for line in text.split("\n"))
            return [line for line in lines if not line.startswith("#")]

        reference = code_of(reference_code(self.source) if self.source else "")
        mended = bug.code.split("\n")
        mended[bug.line - 1] = bug.repair
        return code_of("\n".join(mended)) == reference

    def read(self) -> bytes:
        return self.file.read_bytes() if self.file.exists() else b""

    def save(self, text: str, over: bytes) -> Path | None:
        """Writes the editor's text. If another program changed the file, that version is kept."""
        kept = self._keep_unless(over)
        write_text(self.file, text)
        return kept

    def starter(self) -> str:
        return starter_code(self.source) if self.source else ""

    def unrated_prose(self) -> str:
        """What was written for a task since its last rating, before it came to ask for code."""
        prose = self.folder / _PROSE
        if prose == self.file or not prose.exists():
            return ""
        ratings = standing_ratings(self._workspace.history(self._exercise.id))
        is_rated = ratings and ratings[-1].at.timestamp() >= prose.stat().st_mtime
        return "" if is_rated else read_text(prose, limit_mb=1)

    def _keep_unless(self, expected: bytes) -> Path | None:
        """Moves the file to `earlier/`, unless it is empty or holds what was expected."""
        if self.read() in (expected, b""):
            return None
        kept = self.folder / "earlier" / f"{now():%Y-%m-%d-%H%M%S-%f}{self.file.suffix}"
        kept.parent.mkdir(exist_ok=True)
        return self.file.rename(kept)


def _latest_rating(history: list[Event]) -> str:
    ratings = standing_ratings(history)
    return ratings[-1].id if ratings else ""
