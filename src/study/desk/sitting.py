"""One run through a list of items, with undo."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from study.course.model import Item
from study.course.sources import BUILT_IN
from study.desk import ratings
from study.desk.catalogue import Entry
from study.desk.desk import Desk
from study.desk.pace import Pace
from study.progress.events import Letter, Rating

# After a C, this many other items pass before it is asked again.
_RELEARNING_GAP = 6


class Turn(NamedTuple):
    item: Item
    entry: Entry
    # The titles of its chapter and section.
    chapter: str
    section: str
    has_prose: bool
    # It is new, and the first of its section.
    opens_section: bool
    # It is from the learner's own notes, not the built-in course.
    own: bool
    # It is not due, so an A leaves its schedule alone.
    practice: bool


class Sitting:
    def __init__(self, desk: Desk, chosen: Sequence[str] | None = None) -> None:
        """Goes through the chosen items, or through today's queue."""
        self._desk = desk
        self._from_queue = chosen is None
        self._ahead = desk.queue().items if chosen is None else list(dict.fromkeys(chosen))
        self._pace = Pace(desk, self._ahead)
        self._given: list[Rating] = []
        # The rating just given, until it is undone.
        self.last: tuple[Turn, ratings.Rated] | None = None
        self._asked_at = time.monotonic()

    @property
    def left(self) -> int:
        return len(self._ahead)

    @property
    def letters(self) -> Counter[Letter]:
        return Counter(rating.rating for rating in self._given)

    @property
    def minutes_left(self) -> int:
        return self._pace.minutes(self._ahead)

    def turn(self) -> Turn | None:
        """The item to ask now, passing over any that was dealt with elsewhere in the meantime."""
        self._desk.catch_up()
        today = self._desk.today()
        while self._ahead:
            id = self._ahead[0]
            entry, item = self._desk.catalogue.entry(id), self._desk.catalogue.item(id)
            if entry and item:
                due = entry.standing.is_due(today)
                if not self._from_queue or (due and not entry.standing.suspended):
                    return self._turn_for(item, entry, practice=not due)
            del self._ahead[0]
        return None

    def _turn_for(self, item: Item, entry: Entry, *, practice: bool) -> Turn:
        chapter = self._desk.chapter(entry.chapter)
        before = self._desk.catalogue.item_before(entry.id)
        return Turn(
            item,
            entry,
            chapter=chapter.title,
            section=chapter.section_title(item.section),
            has_prose=chapter.has_prose,
            opens_section=not entry.standing.reviews
            and not (before and before.section == item.section),
            own=not Path(item.place.path).is_relative_to(BUILT_IN),
            practice=practice,
        )

    def rate(self, turn: Turn, letter: Letter) -> None:
        seconds = time.monotonic() - self._asked_at
        rated = ratings.rate(self._desk, turn.item, letter, seconds=seconds, practice=turn.practice)
        self._given.append(rated.rating)
        self.last = turn, rated
        self.skip(turn)
        if letter == "C":
            self._ahead.insert(_RELEARNING_GAP, turn.item.id)

    def skip(self, turn: Turn) -> None:
        self._ahead = [item for item in self._ahead if item != turn.item.id]
        self._asked_at = time.monotonic()

    def suspend(self, turn: Turn) -> None:
        ratings.suspend(self._desk, [turn.item.id], suspended=True)
        self.skip(turn)

    def add(self, items: Sequence[str]) -> None:
        """Cards that a diagnosis called for come straight after the present item."""
        self._ahead[1:1] = [item for item in items if item not in self._ahead]

    def undo(self) -> None:
        """Takes back this sitting's latest rating, and asks its item next."""
        ratings.undo(self._desk, self._given[-1])
        undone = self._given.pop().item
        self._ahead = [undone, *(item for item in self._ahead if item != undone)]
        self.last, self._asked_at = None, time.monotonic()
