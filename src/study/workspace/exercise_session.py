"""Working on an exercise: the help opened and the attempts made, up to its rating."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from study.course.model import Exercise
from study.course.sources import is_built_in
from study.errors import StudyError
from study.grading.report import PlantedBug, ProgramRun, Report
from study.grading.source_code import read_solution, reference_code, solution_text
from study.index.catalogue import Entry
from study.language import tr
from study.progress.events import Attempt, Event, Peek, Reminder, Response, by_time
from study.progress.scheduling.exercise_turns import planted_lines
from study.progress.scheduling.suggestion import (
    Effort,
    effort_on,
    is_failed_check,
    since_last_rating,
)
from study.workspace.item_session import ItemSession
from study.workspace.line_search import Failure, Finding, LineSearch
from study.workspace.working_file import WorkingFile
from study.workspace.workspace import Workspace
from study.workspace.written_explanation import WrittenExplanation

if TYPE_CHECKING:  # Showing a task starts no process, and the grader takes 5 ms to load.
    from study.grading.host.grader import Grader


class SectionLink(NamedTuple):
    """The section that teaches the point of a mistake."""

    chapter: str
    section: str
    title: str


class ExerciseSession(ItemSession[Exercise]):
    """The log holds the state, so the app and each command carry on where another left off."""

    def __init__(self, workspace: Workspace, exercise: Exercise) -> None:
        super().__init__(workspace, exercise)
        self.work = WorkingFile(workspace, exercise)
        self.explanation = WrittenExplanation(workspace, exercise, self.work)
        self.report: Report | None = None
        # Where each mistake in the report is taught, by the mistake's id.
        self.taught_in: dict[str, SectionLink] = {}
        self._failure: Failure | None = None
        self.search: LineSearch | None = None
        # The planted bug that the last report was about, whether or not it is mended.
        self.hunted: PlantedBug | None = None
        # In a test, a report points neither to a line nor to a section.
        self.closed_book = False
        self.refresh()

    def refresh(self) -> None:
        """Reads the exercise's history again, which another program may have added to."""
        self._history = self._read_history()
        self._recent = since_last_rating(self._history)
        peeks = [event for event in self._recent if isinstance(event, Peek)]
        hints = sum(peek.what == "hint" and not peek.repair for peek in peeks)
        self.hints_open = min(max(hints, self.hints_open), len(self.item.hints))

    def _read_history(self) -> list[Event]:
        return sorted(self.workspace.history(self.item.id), key=by_time)

    @property
    def graded(self) -> bool:
        """Whether it has checks. If not, the learner rates their own code or prose."""
        return self.item.is_code

    @property
    def task(self) -> str:
        return self.item.task

    @property
    def effort(self) -> Effort:
        effort = effort_on(self._recent, graded=self.graded)
        return effort._replace(solved=False) if self.missed and not self.graded else effort

    @property
    def points(self) -> tuple[str, ...]:
        return self.explanation.reference.points

    @property
    def missed(self) -> tuple[str, ...]:
        """The key points left unticked. An answer in the head need not be ticked off at all."""
        counts = self.explanation.compared and (self.ticked or self.explanation.draft.strip())
        return self._points_where(ticked=False) if counts else ()

    @property
    def response(self) -> Response | None:
        ticked = self._points_where(ticked=True)
        return Response(ticked=ticked, missed=self.missed) if ticked or self.missed else None

    @property
    def shortfall(self) -> str:
        attempts = [event for event in self._recent if isinstance(event, Attempt)]
        if said := dict.fromkeys(message for each in attempts for message in each.diagnosis):
            # The grader writes plain text, in which these would be read as marks.
            return re.sub(r"[\\*_`$<]", r"\\\g<0>", " ".join(said))
        effort = self.effort
        if self.missed:
            # A long point opens with its gist in bold.
            gists = (re.sub(r"(?s)^\*\*(.+?)[.:。：]?\*\*.*", r"\1", each) for each in self.missed)
            return tr("You left out: ", "漏掉了：") + " · ".join(gists)
        if effort.solved is False:
            return tr("It did not pass its checks.", "没有通过检查。")
        if effort.failures:
            return tr("It failed a check before it passed.", "通过之前有检查未通过。")
        if effort.ready_made:
            return tr("Ready-made code did the work.", "用了现成的实现。")
        return super().shortfall

    @property
    def attempts(self) -> list[Attempt]:
        return [event for event in self._history if isinstance(event, Attempt)]

    def require_checks(self) -> Path:
        """Returns the folder of its checks, or raises an error if it is self-rated."""
        if self.work.source is None:
            id = self.item.id
            raise StudyError(
                f"{id} has no checks: write your answer with `study review {id}` or "
                f"`study explain {id}`, and rate it yourself.",
                f"{id} 没有自动检查：请用 `study review {id}` 或 "
                f"`study explain {id}` 写下答案，再自己评级。",
            )
        return self.work.source

    @property
    def reference(self) -> str:
        return reference_code(self.work.source) if self.work.source else ""

    @property
    def used_bugs(self) -> set[str]:
        """The lines that were planted before, and the last one's mistake, to avoid next time."""
        bug = self.work.bug()
        return planted_lines(self._history) | ({bug.source, bug.mistake} if bug else set())

    def open_hints(self, count: int) -> None:
        """Opens the first `count` hints. Each is recorded once, however often it is shown."""
        for opened in range(self.hints_open, min(count, len(self.item.hints))):
            self._record(Peek.new(self.item.id, what="hint"))
            self.hints_open = opened + 1

    def reveal(self) -> None:
        """Records a look at the reference, if there is one."""
        if self.item.is_code:
            self._record(Peek.new(self.item.id, what="reference"))

    def open_section(self) -> str:
        """Returns the item to read about: the first mistake's card, or else the exercise."""
        self._record(Peek.new(self.item.id, what="section"))
        return next((card.id for card in self._cards_for_mistakes()), self.item.id)

    def _cards_for_mistakes(self) -> list[Entry]:
        mistakes = self.report.mistakes if self.report else ()
        return self.workspace.catalogue.entries(list({m.card: m for m in mistakes if m.card}))

    def warm(self, grader: Grader) -> None:
        """Starts a worker, with the checks if they are the course's: others may yet be edited."""
        checks = self.work.source
        grader.warm(checks if checks and is_built_in(checks) else None)

    def submit(
        self, grader: Grader, path: Path, seed: int | None = None, ticket: int | None = None
    ) -> Report:
        """Grades a file and records the attempt."""
        code = read_solution(path)
        report = self.grade(grader, code, path, seed=seed, ticket=ticket)
        self.take_report(code, path, report)
        return report

    def grade(
        self,
        grader: Grader,
        code: bytes,
        path: Path,
        *,
        seed: int | None = None,
        ticket: int | None = None,
    ) -> Report:
        """Records nothing, so it may run in any thread. `take_report` follows it."""
        checks, figures = self.require_checks(), self.work.figures
        return grader.grade(
            checks, code, path, seed=seed, figures=figures, ticket=ticket, project=self.item.project
        )

    def forget_report(self) -> None:
        self.report = self.hunted = self._failure = self.search = None
        self.taught_in = {}

    def take_report(self, code: bytes, path: Path, report: Report) -> list[str]:
        """Records the attempt. Returns the cards that teach its mistakes, now in today's queue."""
        self.forget_report()
        self.report = report
        text, problem = solution_text(code), _why_unchecked(report)
        self.hunted = self.work.bug() if path.resolve() == self.work.file.resolve() else None
        if problem == "untouched" or (not report.passed and text == self.work.starter()):
            return []
        # The planted bug is not the learner's mistake, and grading it shows what to look for.
        if self.hunted and not report.passed and text == self.hunted.code:
            self._note_failure(Failure(code, path, report.seed))
            return []
        cards = self._cards_for_mistakes()
        attempt = Attempt.new(
            self.item.id,
            code=text,
            passed=report.passed,
            seed=report.seed,
            mistakes=tuple(mistake.id for mistake in report.mistakes),
            diagnosis=tuple(mistake.message for mistake in report.mistakes),
            problem=problem,
            ready_made=report.ready_made,
            planted=self.hunted.source if self.hunted else "",
        )
        if is_failed_check(attempt) and not self.item.project:
            self._note_failure(Failure(code, path, report.seed))
        put_away = self.workspace.catalogue.put_away()
        called = [card for card in cards if card.chapter not in put_away]
        self._record(attempt, *(Reminder.new(c.id) for c in called if c.standing.called is None))
        if not self.closed_book:
            self._link_sections(report, cards)
        return [card.id for card in called]

    def _note_failure(self, failure: Failure) -> None:
        self._failure = failure
        if self.work.source and not self.closed_book:
            self.search = LineSearch(failure, self.work.source, self.hunted)

    def _link_sections(self, report: Report, cards: list[Entry]) -> None:
        for card in cards:
            section = self.workspace.item(card.id).section
            if section and (title := self.workspace.chapter(card.chapter).section_title(section)):
                link = SectionLink(card.chapter, section, title)
                self.taught_in |= {m.id: link for m in report.mistakes if m.card == card.id}

    def find_lines(self, grader: Grader, ticket: int | None = None) -> None:
        """Waits for the search, if the last report leaves a line to find."""
        if self.search:
            self.search.take(self.search.run(grader, ticket))

    @property
    def findings(self) -> list[Finding]:
        """The faulty lines to show."""
        return self.search.shown if self.search else []

    @property
    def offers_repair(self) -> bool:
        return bool(self.search and self.search.has_unopened_repair) and not self.has_passed

    def open_repair(self) -> None:
        """Adds the mended lines to `findings`, and records that as help if there are any."""
        if self.search and self.offers_repair:
            self._record(Peek.new(self.item.id, what="hint", repair=True))
            self.search.repair_open = True

    def run(self, grader: Grader, code: bytes, ticket: int | None = None) -> ProgramRun:
        """Runs the code as the working file, in any thread, and records nothing."""
        file, figures = self.work.file, self.work.figures
        return grader.run(code, file, figures=figures, ticket=ticket, project=self.item.project)

    @property
    def has_passed(self) -> bool:
        """Whether the latest report counts as a pass."""
        return bool(self.report and self.report.passed)

    @property
    def is_done(self) -> bool:
        """Whether the code is finished, so that only an explanation and the letter are left."""
        return bool(self.effort.solved or self.has_passed)

    @property
    def owes_explanation(self) -> bool:
        return bool(self.is_done and self.item.reflection and not self.explanation.compared)

    def _record(self, *events: Event) -> None:
        self.workspace.record(*events)
        self.refresh()


def _why_unchecked(report: Report) -> str:
    """The kind of the report's problem. An unwritten function does not excuse a wrong one."""
    if report.problem is None:
        return ""
    kind, said = report.problem.kind, report.problem.message.replace(" ", "")
    failed = [check for check in report.checks if not check.passed]
    unwritten = {check.got for check in failed if check.message.replace(" ", "") == said}
    wrong = any(check.got not in unwritten for check in failed)
    return "" if wrong and kind in ("unwritten", "missing-function") else kind
