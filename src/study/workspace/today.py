"""Today's work in figures."""

from typing import NamedTuple

from study.index import tallies
from study.progress.days import Day
from study.workspace.pace import Pace
from study.workspace.workspace import Workspace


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


def plan_for_today(workspace: Workspace) -> Plan:
    today, queue = workspace.today(), workspace.queue()
    pace = Pace(workspace, queue.items)
    return Plan(
        today=today,
        reviews=sum(item not in pace.exercises for item in queue.reviews),
        new=sum(item not in pace.exercises for item in queue.new),
        exercises=len(pace.exercises),
        waiting=queue.waiting,
        minutes=pace.minutes(queue.items),
        streak=tallies.streak(workspace.cache, today),
        next_chapter=workspace.catalogue.title_of(workspace.entry(queue.new[0]).chapter)
        if queue.new
        else "",
        forecast=[] if queue.items else tallies.forecast(workspace.cache, today),
    )
