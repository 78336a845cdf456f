"""A sitting is one run through a list of items, with undo. Each item has a session in it."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from study.course.model import Item, LabFile, fingerprint, wording_of
from study.course.sources import is_built_in
from study.index.catalogue import Entry
from study.progress.events import Letter
from study.workspace import ratings
from study.workspace.card_edits import MatchQuestion, is_edited, match_questions
from study.workspace.item_session import AnyItem, ItemSession
from study.workspace.teaching import lessons
from study.workspace.today import Pace
from study.workspace.workspace import Workspace

# After a C, this many other items pass before it is asked again.
_RELEARNING_GAP = 6


class Turn(NamedTuple):
    """An item that is being asked, and its place in the course."""

    item: Item
    entry: Entry
    # The titles of its chapter and section.
    chapter: str
    section: str
    has_prose: bool
    # It is from the learner's own notes, not the built-in course.
    own: bool
    # Its history was last rated in another wording.
    edited: bool


class SittingStep(NamedTuple):
    """What was done with an item: a rating, or else a suspension."""

    turn: Turn
    rated: ratings.Rated | None
    # For a B or C: what was asked, and what is known of why it was missed.
    miss: tuple[str, str] | None = None
    undone: bool = False

    @property
    def letter(self) -> Letter | None:
        return self.rated.rating.rating if self.rated else None


class Sitting:
    # Each item is asked once, and no help is offered.
    closed_book = False

    def __init__(
        self,
        workspace: Workspace,
        chosen: Sequence[str] | None = None,
        *,
        taught: bool = False,
        chapters: Collection[str] | None = None,
    ) -> None:
        """Goes through today's queue with its lessons, or through the `chosen` items.

        Chosen items have lessons only if `taught`. With `chapters`, the queue is for just those.
        """
        self.workspace = workspace
        self._from_queue = chosen is None
        self._taught = taught or self._from_queue
        items = workspace.queue(chapters=chapters).items if chosen is None else chosen
        self._ahead = list(dict.fromkeys(items))
        self._pace = Pace(workspace, self._ahead, taught=self._taught)
        self.steps: list[SittingStep] = []
        # How many items were still ahead when the learner stopped.
        self.left_over = 0
        self._asked_about: set[str] = set()
        self._offered_help: set[str] = set()
        self.last: SittingStep | None = None
        self._asked_at = time.monotonic()

    @property
    def left(self) -> int:
        return len(self._ahead)

    @property
    def letters(self) -> Counter[Letter]:
        return Counter(step.rated.rating.rating for step in self.steps if step.rated)

    @property
    def can_undo(self) -> bool:
        return bool(self.steps)

    @property
    def minutes_left(self) -> int:
        return self._pace.minutes(self._ahead)

    def turn(self) -> Turn | None:
        """The item to ask now, passing over any that was dealt with elsewhere in the meantime."""
        self.workspace.catch_up()
        today = self.workspace.today()
        while self._ahead:
            # An answer about an edit changes the card's id.
            if entry := self.workspace.find(self._ahead[0]):
                self._ahead[0] = entry.id
                due = entry.standing.is_due(today)
                if not self._from_queue or (due and not entry.standing.suspended):
                    return self._turn_for(self.workspace.item(entry.id), entry)
            del self._ahead[0]
        return None

    def _turn_for(self, item: Item, entry: Entry) -> Turn:
        chapter = self.workspace.chapter(entry.chapter)
        return Turn(
            item,
            entry,
            chapter=chapter.title,
            section=chapter.section_title(item.section),
            has_prose=chapter.has_prose,
            own=not is_built_in(item.place.path),
            edited=is_edited(self.workspace, entry.id),
        )

    def lesson_before(self, turn: Turn) -> lessons.Lesson | None:
        """What is still to be read or tried before the item is asked."""
        id = turn.entry.id
        self._pace.lessons.pop(id, None)
        if self._taught:
            self._pace.lessons |= lessons.lessons_before(self.workspace, [turn.entry])
        return self._pace.lessons.get(id)

    def finish_reading(self, lesson: lessons.Lesson) -> None:
        ids = [section.id for section in lesson.sections]
        lessons.record_reading(self.workspace, lesson.chapter.id, ids)
        self._asked_at = time.monotonic()

    def finish_lab(self, lab: LabFile) -> None:
        lessons.record_lab(self.workspace, lab.id)
        self._asked_at = time.monotonic()

    def skip_lesson(self, lesson: lessons.Lesson) -> None:
        lessons.skip_lesson(self.workspace, lesson)
        self._asked_at = time.monotonic()

    def stop(self) -> None:
        """Ends the sitting here. What was not asked stays in the queue."""
        self.left_over, self._ahead = self.left_over + len(self._ahead), []

    def question_before(self, turn: Turn) -> MatchQuestion | None:
        """Any open question about the item's edit. Each is put once in a sitting."""
        for question in match_questions(self.workspace, turn.item.id):
            if question.old.id not in self._asked_about:
                self._asked_about.add(question.old.id)
                return question
        return None

    def newly_stuck(self) -> Turn | None:
        """The item just rated, if it keeps failing. Each is given once in a sitting."""
        step = self.last
        if self.closed_book or not (step and step.rated and step.rated.standing.stuck):
            return None
        if step.undone or step.turn.item.id in self._offered_help:
            return None
        self._offered_help.add(step.turn.item.id)
        return step.turn

    def keep_as_new(self, turn: Turn) -> None:
        """Asks the item next, though separating it from its history may have changed its id."""
        self._ahead[0] = fingerprint(*wording_of(turn.item))

    def rate(self, turn: Turn, session: ItemSession[AnyItem], letter: Letter) -> None:
        miss = None if letter == "A" else (session.asked, session.shortfall)
        rated = session.rate(letter, time.monotonic() - self._asked_at)
        self._finish_step(SittingStep(turn, rated, miss))
        if letter == "C" and not self.closed_book:
            self._ahead.insert(_RELEARNING_GAP, turn.item.id)

    def skip(self, turn: Turn) -> None:
        self._ahead = [item for item in self._ahead if item != turn.item.id]
        self.last, self._asked_at = None, time.monotonic()

    def suspend(self, turn: Turn) -> None:
        ratings.suspend(self.workspace, [turn.item.id], suspended=True)
        self._finish_step(SittingStep(turn, None))

    def _finish_step(self, step: SittingStep) -> None:
        self.skip(step.turn)
        self.steps.append(step)
        self.last = step

    def typed_before_undo(self, turn: Turn) -> str:
        """What was typed for this item, if its rating has just been taken back."""
        step = self.last
        rated = step.rated if step and step.undone and step.turn.item.id == turn.item.id else None
        return rated.rating.response.text if rated and rated.rating.response else ""

    def add(self, items: Sequence[str]) -> None:
        """Puts the items straight after the present one, unless they are in the sitting."""
        if not self.closed_book:
            self._ahead[1:1] = [item for item in items if item not in self._ahead]

    def undo(self) -> None:
        """Takes back this sitting's latest step, and asks its item next."""
        turn, rated, *_ = self.steps[-1]
        if rated:
            ratings.undo(self.workspace, rated.rating)
        else:
            ratings.suspend(self.workspace, [turn.item.id], suspended=False)
        self.skip(turn)
        self._ahead.insert(0, turn.item.id)
        self.last = self.steps.pop()._replace(undone=True)
