"""Estimating the minutes that a list of items will take."""

import math
from collections.abc import Sequence

from study.course.model import Exercise
from study.desk.desk import Desk
from study.progress.queue import exercises_among
from study.progress.statistics import seconds_per_card


class Pace:
    """Cards go at the learner's own pace, exercises as their authors say."""

    def __init__(self, desk: Desk, items: Sequence[str]) -> None:
        self._card = seconds_per_card(desk.cache, desk.today()) / 60
        exercises = map(desk.item, exercises_among(desk.cache, items))
        self.exercises = {e.id: e.minutes for e in exercises if isinstance(e, Exercise)}

    def minutes(self, items: Sequence[str]) -> int:
        exercises = [minutes for id, minutes in self.exercises.items() if id in items]
        return math.ceil(sum(exercises) + (len(items) - len(exercises)) * self._card)
