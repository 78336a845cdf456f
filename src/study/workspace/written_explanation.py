"""What the learner writes in their own words for an exercise, and the reference to compare with."""

from study.course.markdown.answer_parts import AnswerParts, closing_list
from study.course.model import Exercise
from study.files import write_text
from study.progress.events import Event, Explanation, by_time
from study.progress.scheduling.suggestion import since_last_rating
from study.workspace.working_file import WorkingFile
from study.workspace.workspace import Workspace


class WrittenExplanation:
    def __init__(self, workspace: Workspace, exercise: Exercise, work: WorkingFile) -> None:
        self._workspace, self._exercise, self._work = workspace, exercise, work
        self._draft = work.folder / "explanation-draft.md"
        # The learner has seen the reference explanation.
        self.compared = False

    @property
    def reference(self) -> AnswerParts:
        """That of a written task or a project ends in key points."""
        exercise = self._exercise
        answer = exercise.reflection.answer if exercise.reflection else ""
        has_points = exercise.project or not exercise.is_code
        return closing_list(answer) if has_points else AnswerParts(answer)

    @property
    def draft(self) -> str:
        """The unfinished text, or else the last one kept since the last rating."""
        if self._draft.exists():
            return self._draft.read_text("utf-8")
        recent = since_last_rating(self._workspace.history(self._exercise.id))
        return _latest_in(recent) or self._work.unrated_prose()

    def save_draft(self, text: str) -> None:
        write_text(self._draft, text)

    def keep(self, text: str) -> None:
        """Records the text, unless it is blank or the same as the last one."""
        id, text = self._exercise.id, text.strip()
        if text and text != _latest_in(self._workspace.history(id)):
            self._workspace.record(Explanation.new(id, text=text))

    def finish_draft(self, text: str) -> None:
        self.keep(text)
        self._draft.unlink(missing_ok=True)


def _latest_in(events: list[Event]) -> str:
    written = [event for event in events if isinstance(event, Explanation)]
    return max(written, key=by_time).text if written else ""
