"""Gives each card in the notes its history. docs/editing.md states the rule for learners."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from study.course.edits.comparison import CardText, card_text, comparable_pairs, parts_kept

_SPARE_SUFFIX = re.compile(r"\.\d+$")


class Note(Struct, frozen=True, gc=False):
    """A card or an exercise as it stands in a file."""

    number: int
    # Its own id, or else its fingerprint.
    written: str
    # Of its wording. In the built-in course, whose wording does not count, this is the id.
    fingerprint: str
    file: str
    built_in: bool

    @property
    def own_id(self) -> str:
        return "" if self.written == self.fingerprint else self.written


class History(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the log says about the card that one history belongs to."""

    id: str
    # What its events are stored under, the one last rated first.
    keys: tuple[str, ...]
    # The fingerprints of the wordings that were rated or accepted, the one last rated first.
    # Where the log has no wording, the card's id stands in for one.
    claims: tuple[str, ...]
    # The wording that was last rated, and the file that the card was last known to be in.
    question: str = ""
    answer: str = ""
    own_id: str = ""
    file: str = ""
    # Cards that the learner said are different ones.
    refused: tuple[str, ...] = ()

    @property
    def text(self) -> CardText:
        return card_text(self.question, self.answer, self.own_id)

    def refuses(self, note: Note) -> bool:
        return note.fingerprint in self.refused or note.written in self.refused


class Placement(NamedTuple):
    # What the learner calls the card.
    id: str
    history: str
    # What ratings of this wording are stored under.
    key: str


def fingerprint_in(key: str) -> str:
    """A key is a fingerprint, with .2 or .3 added if another card's history has that one."""
    return _SPARE_SUFFIX.sub("", key)


def assign(
    notes: Sequence[Note], histories: Sequence[History], text_of: Callable[[Note], CardText]
) -> dict[int, Placement]:
    """Places each note by its number. Of several with one id, only the one taken is placed.

    `notes` are in course order, and include all those in the file of any edited card.
    """
    reserved = {note.written for note in notes if note.built_in}
    notes = [note for note in notes if note.built_in or note.written not in reserved]
    claimed = list(_claims(notes, histories))
    owned = {history.id for history, _ in claimed}
    edited = [history for history in histories if history.question and history.id not in owned]
    spoken_for = {note.number for _, note in claimed}
    followed = list(_edits(notes, spoken_for, edited, text_of))

    taken: dict[str, tuple[Note, History | None]] = {}
    given = set()
    for history, note in (*claimed, *followed):
        if note.written not in taken and history.id not in given:
            taken[note.written] = note, history
            given.add(history.id)
    for note in notes:
        taken.setdefault(note.written, (note, None))

    keys_in_use = {key for history in histories for key in history.keys}
    own_ids = {note.written for note in notes if note.own_id or note.built_in}
    placements = {}
    for note, its_history in taken.values():
        key = _key_for(note, its_history, keys_in_use)
        keys_in_use.add(key)
        history_id = its_history.id if its_history else key
        id = key if history_id in own_ids else history_id
        if note.written in own_ids:
            id = note.written
        placements[note.number] = Placement(id, history_id, key)
    return placements


def _claims(notes: Sequence[Note], histories: Sequence[History]) -> Iterator[tuple[History, Note]]:
    """Each history with the notes that have a wording of it, the strongest claim first."""
    by_name = defaultdict(list)
    for position, note in enumerate(notes):
        for name in {note.written, note.fingerprint}:
            by_name[name].append((position, note))
    ranked = []
    for number, history in enumerate(histories):
        for rank, name in enumerate(history.claims):
            for position, note in by_name.get(name, ()):
                by_id_alone, ids_differ = name != note.fingerprint, history.own_id != note.own_id
                weakness = rank, by_id_alone, ids_differ, len(history.claims)
                ranked.append((weakness, position, number))
    return ((histories[number], notes[position]) for _, position, number in sorted(ranked))


def _edits(
    notes: Sequence[Note],
    spoken_for: set[int],
    histories: Sequence[History],
    text_of: Callable[[Note], CardText],
) -> Iterator[tuple[History, Note]]:
    """The histories whose card was plainly edited within its file, each with that card."""
    by_file: dict[str, tuple[list[History], list[Note]]] = {}
    for history in histories:
        by_file.setdefault(history.file, ([], []))[0].append(history)
    for note in notes:
        if note.file in by_file and not note.built_in:
            by_file[note.file][1].append(note)
    for gone, present in by_file.values():
        if not spoken_for.issuperset(note.number for note in present):
            for old, new in _plain_edits(gone, list(map(text_of, present))):
                if not (present[new].number in spoken_for or gone[old].refuses(present[new])):
                    yield gone[old], present[new]


def _plain_edits(old: list[History], new: list[CardText]) -> Iterator[tuple[int, int]]:
    """The pairs that keep the id, the question or all but typos, where no other keeps as much."""
    old_questions: Counter[int] = Counter()

    def old_texts() -> Iterator[CardText]:
        for text in (history.text for history in old):
            old_questions[hash(text.question)] += 1
            yield text

    kept = []
    for left, was, right in comparable_pairs(old_texts(), new):
        if parts := parts_kept(was, now := new[right]):
            plain = was.own_id == now.own_id != "" or parts == 2
            kept.append((left, right, parts, plain, was.question == now.question))
    # For each number of parts, how many of a card's pairs keep at least so many.
    old_rivals, new_rivals = ({n: [0] * len(side) for n in (1, 2, 3)} for side in (old, new))
    for left, right, parts, *_ in kept:
        for least in range(1, parts + 1):
            old_rivals[least][left] += 1
            new_rivals[least][right] += 1
    new_questions = Counter(card.question for card in new)
    for left, right, parts, plain, same_question in kept:
        question = new[right].question
        alone = same_question and old_questions[hash(question)] == new_questions[question] == 1
        if (plain or alone) and old_rivals[parts][left] == new_rivals[parts][right] == 1:
            yield left, right


def _key_for(note: Note, history: History | None, keys_in_use: set[str]) -> str:
    own_keys = history.keys if history else ()
    keys = (f"{note.fingerprint}.{n}" if n > 1 else note.fingerprint for n in count(1))
    return next(key for key in keys if key in own_keys or key not in keys_in_use)
