"""Where the learner stands, gathered for the statistics screen and `study stats`."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec import Struct

from study.index.catalogue import Entry
from study.progress.days import date_of
from study.progress.events import Acceptance, Attempt
from study.progress.mastery import (
    Mastery,
    RecallRate,
    RecurringMistake,
    recall_on,
    recurring_mistakes,
)
from study.workspace.chapter_progress import ObjectiveMastery, objectives_of
from study.workspace.today import Plan, plan_for
from study.workspace.workspace import Workspace

_LISTED = 8
_MOST_STEPS = 4


class ChapterMastery(Struct, frozen=True):
    id: str
    title: str
    mastery: Mastery
    objectives: list[ObjectiveMastery]


class WeakItem(Struct, frozen=True):
    id: str
    title: str
    recent: str
    recall: float | None


class NextStep(Struct, frozen=True):
    """Something that is worth doing now."""

    action: Literal["begin", "reread", "practise", "test"]
    # The title of what it concerns, and the ids that the action takes.
    title: str = ""
    ids: tuple[str, ...] = ()
    # For an objective or a chapter, the recall of what was studied of it.
    recall: float | None = None


class StudyFigures(Struct, frozen=True):
    today: date
    reviews: int
    streak: int
    chapters: list[ChapterMastery]
    calendar: dict[date, int]
    forecast: list[int]
    recall: RecallRate
    weakest: list[WeakItem]
    mistakes: list[RecurringMistake]
    next: list[NextStep]


class PageFigures(Struct, frozen=True):
    """What the statistics page shows: the figures that scripts get, and the coming work."""

    study: StudyFigures
    # Today's, or tomorrow's once today's is done.
    plan: Plan


def gather_figures(workspace: Workspace) -> PageFigures:
    today, tallies, memory = workspace.today(), workspace.tallies, workspace.rules().memory
    calendar, letters = tallies.ratings_by_day(), tallies.letters_by_chapter()
    put_away = workspace.catalogue.put_away()
    chapters = [
        ChapterMastery(
            heading.id,
            heading.title,
            tallies.with_recall([heading.id], letters.get(heading.id, Mastery()), today, memory),
            objectives_of(workspace, workspace.chapter(heading.id)),
        )
        for heading in workspace.catalogue.headings()
        if heading.id not in put_away
    ]
    weakest = workspace.catalogue.entries(workspace.index.candidates.weakest(_LISTED))
    plan = plan_for(workspace, today)
    steps = [NextStep("begin")] if plan.has_work else []
    steps += _rereading(workspace, weakest) + _practice(workspace, chapters) + _tests(chapters)
    if weakest and not steps:
        steps.append(NextStep("practise", ids=tuple(entry.id for entry in weakest)))
    hidden = {entry.id for id in put_away for entry in workspace.catalogue.entries_in(id)}
    attempts = [each for each in _not_overruled(workspace) if each.item not in hidden]
    figures = StudyFigures(
        today=date_of(today),
        reviews=sum(calendar.values()),
        streak=tallies.streak(today),
        chapters=chapters,
        calendar=calendar,
        forecast=tallies.forecast(today),
        recall=tallies.recall_rate(today, workspace.settings.retention),
        weakest=[
            WeakItem(e.id, e.title, e.standing.recent, recall_on(today, e.standing, memory))
            for e in weakest
        ],
        mistakes=recurring_mistakes(attempts)[:_LISTED],
        next=steps[:_MOST_STEPS],
    )
    return PageFigures(figures, plan if plan.has_work else plan_for(workspace, today + 1))


def _rereading(workspace: Workspace, weakest: Sequence[Entry]) -> list[NextStep]:
    """The section of the weakest item that is still to be relearnt."""
    for entry in weakest:
        if entry.standing.rating == "C":
            section = workspace.item(entry.id).section
            if title := workspace.chapter(entry.chapter).section_title(section):
                return [NextStep("reread", title, (f"{entry.chapter}#{section}",))]
    return []


def _practice(workspace: Workspace, chapters: Sequence[ChapterMastery]) -> list[NextStep]:
    """The objective whose studied items have faded most, if they are below the target."""
    begun = [each for chapter in chapters for each in chapter.objectives if each.mastery.seen]
    faded = min(begun, key=lambda each: each.mastery.recall_of_seen, default=None)
    if faded is None or faded.mastery.recall_of_seen >= workspace.settings.retention:
        return []
    entries = workspace.catalogue.entries(faded.items)
    ids = tuple(e.id for e in entries if e.standing.rating and not e.standing.suspended)
    return [NextStep("practise", faded.text, ids, faded.mastery.recall_of_seen)] if ids else []


def _tests(chapters: Sequence[ChapterMastery]) -> list[NextStep]:
    """The least well known of the chapters that were gone through to the end."""
    finished = [each for each in chapters if each.mastery.seen and not each.mastery.new]
    finished.sort(key=lambda each: each.mastery.recall)
    return [NextStep("test", each.title, (each.id,), each.mastery.recall) for each in finished[:1]]


def _not_overruled(workspace: Workspace) -> list[Attempt]:
    """The attempts, but for those that the learner said are right too."""
    accepted = {each.code: not each.withdrawn for each in workspace.log.every(Acceptance)}
    return [each for each in workspace.log.every(Attempt) if not accepted.get(each.code)]
