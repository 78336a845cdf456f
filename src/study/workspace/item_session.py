"""What working on a card and on an exercise have in common: hints, key points and a rating."""

from typing import Generic, NamedTuple, TypeVar

from study.course.model import Item
from study.language import counted, tr
from study.progress.days import Day
from study.progress.events import Letter, Response
from study.progress.scheduling.suggestion import Effort
from study.workspace import ratings
from study.workspace.workspace import Workspace

AnyItem = TypeVar("AnyItem", bound=Item)


class LetterOffer(NamedTuple):
    """The day on which each letter would bring an item back, and the letter to suggest."""

    days: dict[Letter, Day]
    # None where nothing tells how good the answer was.
    suggested: Letter | None
    today: Day


class ItemSession(Generic[AnyItem]):
    def __init__(self, workspace: Workspace, item: AnyItem) -> None:
        self.workspace, self.item = workspace, item
        self.hints_open = 0
        # The key points that the learner says their answer had.
        self.ticked: set[str] = set()

    @property
    def effort(self) -> Effort:
        raise NotImplementedError

    @property
    def points(self) -> tuple[str, ...]:
        """The key points of the reference answer."""
        raise NotImplementedError

    def tick(self, number: int) -> None:
        """Ticks the key point with this number, counted from 1, or takes the tick back."""
        self.ticked ^= set(self.points[number - 1 : number])

    def _points_where(self, *, ticked: bool) -> tuple[str, ...]:
        return tuple(point for point in self.points if (point in self.ticked) == ticked)

    @property
    def response(self) -> Response | None:
        """What is kept with the rating. An exercise's attempts are events of their own."""
        return None

    @property
    def asked(self) -> str:
        """What the learner was asked, as Markdown to take a title from."""
        return self.item.title

    @property
    def shortfall(self) -> str:
        """Why the answer was not an A, as Markdown, as far as that is known."""
        effort = self.effort
        if effort.hints:
            hints = counted(effort.hints, "hint", "条提示")
            return tr(f"You needed {hints}.", f"用了 {hints}。")
        return tr("You looked it up.", "查看了资料。") if effort.looked_up else ""

    @property
    def is_practice(self) -> bool:
        """Whether the item is not due, so that an A leaves its schedule alone."""
        entry = self.workspace.catalogue.entry(self.item.id)
        return entry is not None and not entry.standing.is_due(self.workspace.today())

    def offer(self) -> LetterOffer:
        days = ratings.next_days(self.workspace, self.item, practice=self.is_practice)
        return LetterOffer(days, self.effort.suggested, self.workspace.today())

    def rate(self, letter: Letter, seconds: float = 0) -> ratings.Rated:
        return ratings.rate(
            self.workspace,
            self.item,
            letter,
            seconds=seconds,
            practice=self.is_practice,
            response=self.response,
        )
