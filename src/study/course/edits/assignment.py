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
    followed = [pair for pair in _edits(notes, edited, text_of) if pair[1].number not in spoken_for]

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
    notes: Sequence[Note], histories: Sequence[History], text_of: Callable[[Note], CardText]
) -> Iterator[tuple[History, Note]]:
    """The histories whose card was plainly edited within its file, each with that card."""
    by_file: dict[str, tuple[list[History], list[Note]]] = {}
    for history in histories:
        by_file.setdefault(history.file, ([], []))[0].append(history)
    for note in notes:
        if note.file in by_file and not note.built_in:
            by_file[note.file][1].append(note)
    for gone, present in by_file.values():
        if present:
            pairs = _plain_edits([history.text for history in gone], list(map(text_of, present)))
            for history, note in ((gone[old], present[new]) for old, new in pairs):
                if not history.refuses(note):
                    yield history, note


def _plain_edits(old: list[CardText], new: list[CardText]) -> Iterator[tuple[int, int]]:
    """The pairs that keep the id, the question or all but typos, where no other keeps as much."""
    kept = {pair: parts_kept(old[pair[0]], new[pair[1]]) for pair in comparable_pairs(old, new)}
    rivals = defaultdict(list)
    for pair, parts in kept.items():
        for card in enumerate(pair):
            rivals[card].append(parts)
    old_questions, new_questions = (Counter(card.question for card in side) for side in (old, new))
    for pair, parts in kept.items():
        was, now = old[pair[0]], new[pair[1]]
        alone = old_questions[was.question] == new_questions[now.question] == 1
        same_id = was.own_id == now.own_id != ""
        plain = (was.question == now.question and alone) or same_id or parts == 2
        contenders = (sum(other >= parts for other in rivals[card]) for card in enumerate(pair))
        if plain and all(number == 1 for number in contenders):
            yield pair


def _key_for(note: Note, history: History | None, keys_in_use: set[str]) -> str:
    own_keys = history.keys if history else ()
    keys = (f"{note.fingerprint}.{n}" if n > 1 else note.fingerprint for n in count(1))
    return next(key for key in keys if key in own_keys or key not in keys_in_use)
