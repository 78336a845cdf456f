"""The file in which the learner works on an exercise. Nothing they wrote is ever overwritten."""

import re
from pathlib import Path

from study.course.model import Exercise
from study.files import write_text
from study.grading.source_code import starter_code
from study.progress.events import now
from study.progress.scheduling.replay import standing_ratings
from study.workspace.workspace import Workspace


class WorkingFile:
    def __init__(self, workspace: Workspace, exercise: Exercise) -> None:
        self._workspace, self._exercise = workspace, exercise
        # A backup can rename an item, and must not thereby name a folder elsewhere.
        self.folder = workspace.home.work / re.sub(r"[^\w-]", "_", exercise.id)
        self.file = self.folder / ("solution.py" if exercise.folder else "answer.md")
        self.figures = self.folder / "figures"
        # Holds the id of the rating that was the latest when the file was begun.
        self._round = self.folder / ".round"

    def start(self, *, afresh: bool = False) -> Path | None:
        """Writes the starter if there is no file yet, or if the exercise has come due again.

        Returns the path to which any earlier work was moved.
        """
        ratings = standing_ratings(self._workspace.history(self._exercise.id))
        latest = ratings[-1].id if ratings else ""
        if self.file.exists() and not afresh:
            due = self._workspace.entry(self._exercise.id).standing.due
            begun = self._round.read_text("utf-8") if self._round.exists() else ""
            if due is None or due > self._workspace.today() or begun == latest:
                return None
        starter = self.starter()
        kept = self._keep_unless(starter.encode())
        write_text(self.file, starter)
        write_text(self._round, latest)
        return kept

    def read(self) -> bytes:
        return self.file.read_bytes() if self.file.exists() else b""

    def save(self, text: str, over: bytes) -> Path | None:
        """Writes the editor's text. If another program changed the file, that version is kept."""
        kept = self._keep_unless(over)
        write_text(self.file, text)
        return kept

    def starter(self) -> str:
        return starter_code(Path(self._exercise.folder)) if self._exercise.folder else ""

    def _keep_unless(self, expected: bytes) -> Path | None:
        """Moves the file to `earlier/`, unless it is empty or holds what was expected."""
        if self.read() in (expected, b""):
            return None
        kept = self.folder / "earlier" / f"{now():%Y-%m-%d-%H%M%S-%f}{self.file.suffix}"
        kept.parent.mkdir(exist_ok=True)
        return self.file.rename(kept)
