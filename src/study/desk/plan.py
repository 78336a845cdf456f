"""Today's work in figures."""

from typing import NamedTuple

from study.desk.desk import Desk
from study.desk.pace import Pace
from study.progress import statistics
from study.progress.days import Day


class Plan(NamedTuple):
    today: Day
    reviews: int
    new: int
    exercises: int
    waiting: int
    minutes: int
    streak: int
    # The title of the chapter that the new material begins in.
    next_chapter: str
    # Worked out only when the day's work is done.
    forecast: list[int]


def plan_for_today(desk: Desk) -> Plan:
    today, queue = desk.today(), desk.queue()
    pace = Pace(desk, queue.items)
    return Plan(
        today=today,
        reviews=sum(item not in pace.exercises for item in queue.reviews),
        new=sum(item not in pace.exercises for item in queue.new),
        exercises=len(pace.exercises),
        waiting=queue.waiting,
        minutes=pace.minutes(queue.items),
        streak=statistics.streak(desk.cache, today),
        next_chapter=desk.catalogue.title_of(desk.entry(queue.new[0]).chapter) if queue.new else "",
        forecast=[] if queue.items else statistics.forecast(desk.cache, today),
    )
