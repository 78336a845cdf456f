"""Estimating the minutes that a list of items will take."""

import math
from collections.abc import Sequence

from study.course.model import Exercise
from study.index.tallies import seconds_per_card
from study.progress.scheduling.queue import exercises_among
from study.workspace.workspace import Workspace


class Pace:
    """Cards go at the learner's own pace, exercises as their authors say."""

    def __init__(self, workspace: Workspace, items: Sequence[str]) -> None:
        self._card = seconds_per_card(workspace.cache, workspace.today()) / 60
        exercises = map(workspace.item, exercises_among(workspace.cache, items))
        self.exercises = {e.id: e.minutes for e in exercises if isinstance(e, Exercise)}

    def minutes(self, items: Sequence[str]) -> int:
        exercises = [minutes for id, minutes in self.exercises.items() if id in items]
        return math.ceil(sum(exercises) + (len(items) - len(exercises)) * self._card)
