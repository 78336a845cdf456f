"""Where the learner stands, gathered for the statistics screen and `study stats`."""

from datetime import date

from msgspec import Struct

from study.course.model import Chapter
from study.desk.desk import Desk
from study.progress import statistics
from study.progress.days import date_of
from study.progress.events import Attempt
from study.progress.queue import weakest
from study.progress.statistics import Mastery, Recall, RecurringMistake

_LISTED = 8


class ObjectiveMastery(Struct, frozen=True):
    text: str
    items: tuple[str, ...]
    mastery: Mastery


class ChapterMastery(Struct, frozen=True):
    id: str
    title: str
    mastery: Mastery
    objectives: list[ObjectiveMastery]


class WeakItem(Struct, frozen=True):
    id: str
    title: str
    recent: str


class Insight(Struct, frozen=True):
    today: date
    reviews: int
    streak: int
    chapters: list[ChapterMastery]
    calendar: dict[date, int]
    forecast: list[int]
    recall: Recall
    weakest: list[WeakItem]
    mistakes: list[RecurringMistake]


def insight(desk: Desk) -> Insight:
    today, cache = desk.today(), desk.cache
    calendar = statistics.ratings_by_day(cache)
    mastery = statistics.mastery_by_chapter(cache)
    return Insight(
        today=date_of(today),
        reviews=sum(calendar.values()),
        streak=statistics.streak(cache, today),
        chapters=[
            ChapterMastery(
                heading.id,
                heading.title,
                mastery.get(heading.id, Mastery()),
                objectives_of(desk, desk.chapter(heading.id)),
            )
            for heading in desk.catalogue.headings()
        ],
        calendar=calendar,
        forecast=statistics.forecast(cache, today),
        recall=statistics.recall(cache, today, desk.settings.retention),
        weakest=[
            WeakItem(entry.id, entry.title, entry.standing.recent)
            for entry in desk.catalogue.entries(weakest(cache, _LISTED))
        ],
        mistakes=statistics.recurring_mistakes(desk.log.every(Attempt))[:_LISTED],
    )


def objectives_of(desk: Desk, chapter: Chapter) -> list[ObjectiveMastery]:
    return [
        ObjectiveMastery(
            objective.text,
            objective.items,
            statistics.mastery_of(
                entry.standing.rating for entry in desk.catalogue.entries(objective.items)
            ),
        )
        for objective in chapter.objectives
    ]
