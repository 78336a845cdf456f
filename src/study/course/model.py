"""The parts of a course, in one language. All text is Markdown unless it is a title."""

import unicodedata

# It is hashlib's own, but importing that would load OpenSSL, which takes 3 ms at every start.
from _blake2 import blake2b
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from study.language import tr


class Place(Struct, frozen=True):
    """Where something was written. Line 0 stands for the whole file."""

    path: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def fault(self, en: str, zh: str) -> "Fault":
        return Fault(self, tr(en, zh))

    def repeats(self, first: "Place", id: str) -> "Fault":
        """The fault of repeating an id or, with no id, a card."""
        if not id:
            return self.fault(f"This repeats the card at {first}.", f"与 {first} 的卡片重复。")
        return self.fault(
            f"Not taken: the id {id} is also used at {first}. Give it another.",
            f"未收录：id {id} 已在 {first} 使用，请换一个。",
        )


class Fault(Struct, frozen=True):
    """Something in the notes that was not taken, or is wrong, and how to mend it."""

    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class Slip(Struct, frozen=True):
    """A usual wrong answer to a calculation or a formula card."""

    value: str
    message: str


class Calculation(Struct, frozen=True):
    """How a card gets fresh numbers. Every string but a slip's message is arithmetic."""

    given: dict[str, tuple[str, ...]]
    answer: str
    let: dict[str, str] = {}
    require: tuple[str, ...] = ()
    slips: tuple[Slip, ...] = ()


class Formula(Struct, frozen=True):
    """An answer that is checked by its values. `where` declares or defines its symbols."""

    answer: str
    where: tuple[str, ...] = ()
    slips: tuple[Slip, ...] = ()


class Judgement(Struct, frozen=True):
    """What a typed number or formula turned out to be. The message is Markdown."""

    outcome: Literal["right", "slip", "wrong", "unreadable"]
    message: str


class Card(Struct, frozen=True, tag="card"):
    id: str
    title: str
    question: str
    answer: str
    place: Place
    hints: tuple[str, ...] = ()
    section: str | None = None
    calculation: Calculation | None = None
    # False when the notes give no id, and `id` is a fingerprint of the wording.
    named: bool = False
    # The question and answer that identify the card, where they differ from the displayed ones.
    # An unnamed card's id is always `fingerprint(*(wording or (question, answer)))`.
    wording: tuple[str, str] | None = None
    # What a good answer says, for the learner to tick.
    points: tuple[str, ...] = ()
    # The explanation, which is folded below the answer.
    more: str = ""
    formula: Formula | None = None
    tags: tuple[str, ...] = ()
    # The text that it is one deletion of, as it was written.
    cloze: str = ""


class Reflection(Struct, frozen=True):
    """What the learner explains in their own words after passing an exercise."""

    question: str
    answer: str


class Exercise(Struct, frozen=True, tag="exercise"):
    id: str
    title: str
    task: str
    place: Place
    hints: tuple[str, ...] = ()
    section: str | None = None
    minutes: int = 10
    # Holds the starter, reference and checks. Without one, the learner writes prose and self-rates.
    folder: str | None = None
    reflection: Reflection | None = None
    named: bool = False
    # The functions and classes in the chapter's `program` that it asks for.
    functions: tuple[str, ...] = ()
    # A function's name and code, which identify its exercise in place of the task and the title.
    wording: tuple[str, str] | None = None
    # It has no one right answer, so no faulty line to find or to plant, and it gets more time.
    project: bool = False

    @property
    def from_memory(self) -> bool:
        """Whether this asks for one function of the notes again. Its task does not say so."""
        return self.wording is not None

    @property
    def is_code(self) -> bool:
        """Whether the learner writes Python for it, and not prose."""
        return bool(self.folder or self.functions)

    @property
    def takes_planted_bug(self) -> bool:
        return self.is_code and not self.project


Item = Card | Exercise


def digest_of(data: bytes, size: int = 32) -> str:
    return blake2b(data, digest_size=size).hexdigest()


def fingerprint(question: str, answer: str) -> str:
    """The id of an item that has none: it depends on the wording alone."""
    wording = f"{' '.join(question.split())}\n{' '.join(answer.split())}"
    return digest_of(unicodedata.normalize("NFC", wording).encode(), 6)


def wording_of(item: Item) -> tuple[str, str]:
    """The question and the answer by which an item is known."""
    if isinstance(item, Card):
        return item.wording or (item.question, item.answer)
    if item.wording:
        # The id tells apart two notes that have the very same function.
        return item.wording[0], f"{item.wording[1]}\n\n`{item.id.rpartition('.')[0]}`"
    return item.task, item.title


class LabFile(Struct, frozen=True):
    """A lab as the course lists it, without running its Python."""

    id: str
    title: str
    introduction: str
    prediction: Reflection
    script: str
    section: str | None = None
    # The Markdown file that the text came from.
    path: str = ""

    @property
    def place(self) -> Place:
        return Place(self.path or self.script)


class Section(Struct, frozen=True):
    """A heading and the prose under it, without its cards. The opening text has no title."""

    id: str
    title: str
    level: int
    text: str
    line: int
    # It gives an exercise's solution away, so it is shown only when asked for.
    folded: bool = False


class Objective(Struct, frozen=True):
    text: str
    items: tuple[str, ...] = ()


class Chapter(Struct, frozen=True):
    id: str
    title: str
    path: str
    order: int = 0
    objectives: tuple[Objective, ...] = ()
    # The ids of the few items that matter most. They come first when the chapter is in focus.
    core: tuple[str, ...] = ()
    # Chapter ids, or plain words where the notes name no chapter that exists.
    prerequisites: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    # In teaching order: each exercise follows the cards of its section.
    items: tuple[Item, ...] = ()
    # Set by `without_items`, in their place.
    sections_with_items: tuple[str, ...] = ()
    labs: tuple[LabFile, ...] = ()
    # Set for a chapter folder, whose `path` is the Markdown file in it.
    folder: str | None = None
    # The Python in the notes as one text that parses, if it defines a function or a class.
    program: str = ""
    # What a saved page says that its code printed.
    run_record: str = ""
    # `study check` holds its cards to one question each, and to short answers.
    short_cards: bool = False
    # How many headings and bold lines would be cards, if the learner agreed.
    questions_offered: int = 0
    # The lines of the titles that could be cards too, though they do not clearly ask.
    topics_offered: tuple[int, ...] = ()

    @property
    def has_prose(self) -> bool:
        return any(section.text for section in self.sections)

    def with_id(self, id: str) -> "Chapter":
        """The chapter under this id, with which the ids of its functions' exercises begin."""
        items = tuple(
            replace(item, id=f"{id}.{item.title}")
            if isinstance(item, Exercise) and item.from_memory
            else item
            for item in self.items
        )
        return replace(self, id=id, items=items)

    def without_items(self, id: str) -> "Chapter":
        """The chapter under this id, as the cache keeps it apart from its items."""
        asked = dict.fromkeys(item.section for item in self.items if item.section)
        return replace(self, id=id, items=(), sections_with_items=tuple(asked))

    def section_title(self, id: str | None) -> str:
        """Empty unless the section has a title and some prose to read."""
        return next((each.title for each in self.sections if each.id == id and each.text), "")
