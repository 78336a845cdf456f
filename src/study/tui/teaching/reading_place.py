"""Follows a window over some sections: where the learner is, and which they have seen whole."""

from contextlib import suppress

from study.errors import StudyError
from study.workspace.teaching.lessons import keep_place
from study.workspace.workspace import Workspace


class ReadingPlace:
    """A place is a section and a share of it, which holds at any width and in either language."""

    def __init__(self, place: tuple[str, float] | None = None) -> None:
        self.section, self.share = place or ("", 0.0)
        self._spans: dict[str, range] = {}
        self._unseen: dict[str, set[int]] = {}

    def lay_out(self, spans: dict[str, range]) -> None:
        """Takes the lines that each section is drawn on."""
        if spans != self._spans:
            self._spans, self._unseen = spans, {}

    def line_of(self, section: str, share: float = 0) -> int:
        """The line to put at the top of the window. A section begins at the gap above it."""
        span = self._spans.get(section)
        return span.start - 1 + round(share * len(span)) if span else 0

    def look_at(self, top: int, rows: int) -> list[str]:
        """Moves to these lines. Returns the sections among them that have been seen whole."""
        self.section, self.share, whole = "", 0.0, []
        for id, span in self._spans.items():
            if span.start - 1 <= top:
                self.section, self.share = id, (top - span.start + 1) / len(span)
            if span.start < top + rows and top < span.stop:
                unseen = self._unseen.setdefault(id, set(span))
                unseen.difference_update(range(top, top + rows))
                whole += [] if unseen else [id]
        return whole

    def keep(self, workspace: Workspace, chapter: str) -> None:
        with suppress(StudyError, OSError):  # Reading goes on where nothing can be written.
            keep_place(workspace, chapter, self.section, self.share)
