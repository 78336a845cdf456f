"""Working on functions from the learner's notes: their preparation, calls and versions."""

from pathlib import Path

from msgspec.structs import replace

from study.course.markdown.spans import fenced
from study.course.model import Exercise
from study.errors import StudyError
from study.grading.host.grader import Grader
from study.grading.note_functions import Preparation
from study.grading.report import Report
from study.grading.source_code import solution_text
from study.language import tr
from study.progress.events import Acceptance, Attempt, Event, ExampleCall, Snippet, by_time
from study.workspace.exercise_session import ExerciseSession
from study.workspace.functions.consent import trust_snippets
from study.workspace.functions.note_exercise import NoteExercise, note_exercises
from study.workspace.functions.snippets import checked_call, empty_functions, keep_snippet
from study.workspace.line_search import Failure
from study.workspace.workspace import Workspace

_UNGRADED = "ungraded"


class FunctionSession(ExerciseSession):
    """Until `preparation` is set, it has no starter, reference or checks."""

    def __init__(self, workspace: Workspace, exercise: Exercise) -> None:
        [self.noted] = note_exercises(workspace, [workspace.entry(exercise.id)])
        self.preparation: Preparation | None = None
        super().__init__(workspace, exercise)
        self._take(self.noted, self.noted.preparation())

    def take_edits(self) -> None:
        """Takes in changes to the notes, to consent and to the snippets. It runs nothing."""
        self.workspace.catch_up()
        found = note_exercises(self.workspace, self.workspace.catalogue.entries([self.item.id]))
        if not found:
            raise StudyError(
                f"{self.item.title} is no longer in your notes.",
                f"你的笔记里已经没有 {self.item.title} 了。",
            )
        self.noted = found[0]
        self.refresh()

    def prepare(self, grader: Grader, ticket: int | None = None) -> None:
        """Runs the notes' code unless it is prepared already, in any thread."""
        noted = self.noted
        self._take(noted, noted.prepare(grader, ticket))

    def _take(self, noted: NoteExercise, preparation: Preparation | None) -> None:
        if preparation:
            self.preparation, self.work.source = preparation, noted.folder

    def _read_history(self) -> list[Event]:
        """An attempt counts as a pass for as long as its code is accepted."""
        accepted = self.snippets(Acceptance)
        return [
            replace(event, passed=True, mistakes=(), diagnosis=())
            if isinstance(event, Attempt) and event.code in accepted
            else event
            for event in super()._read_history()
        ]

    @property
    def graded(self) -> bool:
        return self.preparation is None or bool(self.preparation.graded)

    @property
    def task(self) -> str:
        names = tr(", ", "、").join(f"`{name}`" for name in self.item.functions)
        if self.item.from_memory:
            chapter = self.workspace.catalogue.title_of(self.noted.entry.chapter)
            ask = tr(
                f"Write {names} from memory. It is in “{chapter}”.",
                f"凭记忆写出《{chapter}》里的 {names}。",
            )
            parts = [self.item.task] if self.work.bug() else [ask, self.item.task]
        else:
            ask = tr(
                f"First write the page's functions from memory: {names}. "
                "The rest of the task is not graded, and you explain it afterwards.",
                f"先凭记忆写出本页的函数：{names}。任务的其余部分不批改，之后由你写出解释。",
            )
            parts = [self.item.task] if self.work.bug() else [self.item.task, ask]
        if self.preparation and self.preparation.example:
            parts += [f"### {tr('Example', '示例')}", fenced(self.preparation.example)]
        return "\n\n".join(parts)

    def require_checks(self) -> Path:
        if self.preparation and not self.graded:
            id, why = self.item.id, self.preparation.why_not
            raise StudyError(
                f"{id} is not graded. {why} Write it from memory, then: study compare {id}",
                f"{id} 无法批改。{why}请凭记忆写出来，再运行：study compare {id}",
            )
        return super().require_checks()

    def grade(
        self,
        grader: Grader,
        code: bytes,
        path: Path,
        *,
        seed: int | None = None,
        ticket: int | None = None,
    ) -> Report:
        self.prepare(grader, ticket)
        return super().grade(grader, code, path, seed=seed, ticket=ticket)

    def keep_for_comparing(self, code: bytes) -> None:
        """Records code that is about to be set beside the notes' version instead of graded."""
        text, last = solution_text(code), self.compared_code
        if text.strip() in ("", self.work.starter().strip()):
            raise StudyError("Write it from memory first.", "请先凭记忆把它写出来。")
        # A second version was written with the notes' in sight.
        if self.graded or last not in ("", text):
            self.reveal()
        if text != last:
            attempt = Attempt.new(self.item.id, code=text, passed=False, seed=0, problem=_UNGRADED)
            self._record(attempt)

    @property
    def compared_code(self) -> str:
        """The latest code that was kept for comparing since the last rating, if any."""
        kept = [e.code for e in self._recent if isinstance(e, Attempt) and e.problem == _UNGRADED]
        return "".join(kept[-1:])

    @property
    def is_done(self) -> bool:
        return super().is_done if self.graded else bool(self.compared_code)

    def snippets(self, kind: type[Snippet]) -> list[str]:
        """The code of the example calls, or of the accepted versions, the latest last."""
        return [e.code for e in sorted(self.noted.snippets, key=by_time) if isinstance(e, kind)]

    def keep_call(self, typed: str) -> None:
        """`prepare` then shows whether it has helped."""
        code = checked_call(typed, self.item.functions)
        keep_snippet(self.workspace, self.item.id, ExampleCall, code)
        self.take_edits()

    @property
    def is_accepted(self) -> bool:
        """Whether the report is of a failure that the learner has overruled."""
        return bool(
            self._failure and solution_text(self._failure.code) in self.snippets(Acceptance)
        )

    @property
    def has_passed(self) -> bool:
        return super().has_passed or self.is_accepted

    @property
    def can_accept(self) -> bool:
        """Whether the report is of code that ran to the end, and only gave other results."""
        if not (self._failure and self.report) or self.report.problem or self.is_accepted:
            return False
        text = solution_text(self._failure.code)
        if self.hunted and self.hunted.line_in(text):
            return False
        empty = empty_functions(text)
        return not empty or empty <= empty_functions(self.noted.functions.program)

    def check_last_attempt(self, grader: Grader) -> None:
        """Gets the report of the latest attempt again, and records nothing."""
        attempt = next(reversed(self.attempts), None)
        # An attempt from a backup is someone's Python too, which nobody agreed to run.
        if attempt and not attempt.passed and self.workspace.log.was_recorded_here(attempt.id):
            code, path = attempt.code.encode(), self.work.file
            self.report = self.grade(grader, code, path, seed=attempt.seed)
            self._failure = None if self.report.passed else Failure(code, path, attempt.seed)

    def accept(self) -> None:
        if not (self._failure and self.can_accept):
            raise StudyError(
                "Only a solution that ran and gave other results than the notes can be accepted. "
                "The last one that you submitted here did not.",
                "只有能正常运行、但结果与笔记不同的代码才能认可。你在本机最近一次提交的不是这种情况。",
            )
        keep_snippet(self.workspace, self.item.id, Acceptance, solution_text(self._failure.code))
        self.take_edits()

    def take_back(self, kind: type[Snippet]) -> None:
        """Takes back the latest example call, or the latest accepted version."""
        if not (standing := self.snippets(kind)):
            raise StudyError("There is nothing to take back.", "没有可以撤回的内容。")
        keep_snippet(self.workspace, self.item.id, kind, standing[-1], withdrawn=True)
        self.take_edits()

    def trust_foreign(self) -> None:
        trust_snippets(self.workspace, self.noted.foreign)
        self.take_edits()
