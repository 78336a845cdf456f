"""What can happen in a learner's history. Each event is stored, and exported, as its JSON."""

import os
import time
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import Annotated, Any, Literal, Self, get_args

from msgspec import Meta, Struct

Letter = Literal["A", "B", "C"]
Help = Literal["hint", "section", "reference"]
LETTERS: tuple[Letter, ...] = get_args(Letter)
FIRST_YEAR, LAST_YEAR = 1900, 2999

_Name = Annotated[str, Meta(min_length=1)]
_last_tick = 0


def new_id() -> str:
    """Unique, and in order of recording, which breaks ties between equal times."""
    global _last_tick
    _last_tick = max(_last_tick + 1, time.time_ns() // 1000)
    return f"{_last_tick:014x}{os.urandom(5).hex()}"


def now() -> datetime:
    return datetime.now().astimezone()


def after_all(events: "Iterable[Event]") -> datetime:
    """Now, unless a fast clock dated one of these later: then just after that, so as to win."""
    return max([now(), *(event.at + timedelta(microseconds=1) for event in events)])


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False, tag=str.lower):
    id: _Name
    at: Annotated[datetime, Meta(tz=True)]
    item: _Name
    # The fingerprint of the card's wording, where that is not `item`. Ids can be reused.
    wording_id: str = ""

    @classmethod
    def new(cls, item: str, at: datetime | None = None, **fields: Any) -> Self:
        """An event with a fresh id, which happens now unless a time is given."""
        return cls(id=new_id(), at=at or now(), item=item, **fields)

    @property
    def key(self) -> str:
        """What the event is stored under."""
        return self.wording_id or self.item


class Response(Struct, frozen=True, omit_defaults=True, gc=False):
    """The learner's own answer to a card. Key points are kept as text, since cards change."""

    text: str = ""
    # Set where the text was judged as a number or a formula.
    right: bool | None = None
    ticked: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()


class Rating(Event, frozen=True, kw_only=True):
    rating: Letter
    seconds: Annotated[float, Meta(ge=0)] = 0
    # Asked for before it was due. An A then leaves the schedule alone.
    practice: bool = False
    # The learner gave the time; it was not read from the clock.
    dated: bool = False
    # Earlier ratings that are dated after this one, so that one clock or the other was wrong.
    after: tuple[str, ...] = ()
    # Its id moves its interval a little. Older ratings lack this, and so keep their dates.
    spread: bool = False
    # It ends an exercise that was passed, which then stays away for a week.
    passed: bool = False
    response: Response | None = None
    # The button that was pressed in Anki: Again, Hard, Good or Easy. It schedules, not the letter.
    grade: Annotated[int, Meta(ge=1, le=4)] | None = None
    # The card had been reset in Anki, so the ratings before this one do not schedule it.
    afresh: bool = False


class Undo(Event, frozen=True, kw_only=True):
    target: str


class Attempt(Event, frozen=True, kw_only=True):
    code: str
    passed: bool
    seed: int
    mistakes: tuple[str, ...] = ()
    # What the report said of each mistake.
    diagnosis: tuple[str, ...] = ()
    # Why the checks could not run, such as a syntax error, or "ungraded" if there are none.
    problem: str = ""
    # It passed by running a library's version of the function, or the reference.
    ready_made: bool = False
    # The faulty line that the file began with, if the task was to find a planted bug.
    planted: str = ""


class Explanation(Event, frozen=True, kw_only=True):
    text: str


class Peek(Event, frozen=True, kw_only=True):
    """A look at an exercise's help, which bears on the suggested letter."""

    what: Help
    # The hint was the repair of a faulty line. Older versions would refuse another `what`.
    repair: bool = False


class Snippet(Event, frozen=True, kw_only=True):
    """Python that the learner added to an exercise from the notes. The latest of each holds."""

    code: str
    withdrawn: bool = False


class ExampleCall(Snippet, frozen=True, kw_only=True):
    """A call that shows which inputs the function takes."""


class Acceptance(Snippet, frozen=True, kw_only=True):
    """A solution that differs from the notes, and that the learner said is right too."""


class Reminder(Event, frozen=True, kw_only=True):
    """Brings a card into the queue, because a mistake showed that it is needed."""


class Rest(Event, frozen=True, kw_only=True):
    """Keeps an item out of the queue for some days, unless it is rated again before then."""

    days: Annotated[int, Meta(ge=1, le=365)]
    # The rating that it follows. Undoing that ends the rest.
    rating_id: str


class Suspension(Event, frozen=True, kw_only=True):
    suspended: bool


class Wording(Event, frozen=True, kw_only=True):
    """How an item in the learner's own notes read when it was rated."""

    question: str
    answer: str
    own_id: str = ""
    # A fingerprint of its file's path.
    file: str = ""


class Rename(Event, frozen=True, kw_only=True):
    """The events under `alias` and under `item` are one history."""

    alias: _Name
    # `item` is an id from the notes, which names only the first card that was rated with it.
    if_unused: bool = False


class Distinction(Event, frozen=True, kw_only=True):
    """The learner said that `other` is not an edit of `item`. It takes back a rename."""

    other: str


class Fitting(Event, frozen=True, kw_only=True):
    """FSRS parameters fitted to the learner. It concerns no one item."""

    item: str = ""
    parameters: tuple[float, ...]


class Focus(Event, frozen=True, kw_only=True):
    """The chapter that new material comes from first. The latest holds; no chapter ends it."""

    item: str = ""
    chapter: str = ""
    # The day on which the learner wants to know the chapter.
    by: date | None = None


class Visit(Event, frozen=True, kw_only=True):
    """The learner read a chapter's section, or tried a lab, or chose to skip it."""

    item: str = ""
    chapter: str = ""
    section: str = ""
    lab: str = ""
    skipped: bool = False


KnownEvent = (
    Rating
    | Undo
    | Attempt
    | Explanation
    | Peek
    | ExampleCall
    | Acceptance
    | Reminder
    | Rest
    | Suspension
    | Wording
    | Rename
    | Distinction
    | Fitting
    | Focus
    | Visit
)
TYPE_NAMES = {kind: kind.__name__.lower() for kind in get_args(KnownEvent)}
# The sort key that every machine agrees on.
by_time: Callable[[Event], tuple[datetime, str]] = attrgetter("at", "id")
