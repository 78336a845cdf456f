"""Puts the cards of a cloze that study exported back together, as the one entry that they were."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from study.course.conversion.clozes import ANKI_CLOZE, anki_cloze, cloze_sides
from study.course.markdown.cloze import BadCloze, cloze_cards
from study.course.model import fingerprint
from study.text import printable
from study.workspace.transfer.anki.cards import Written, entry_of, safe_cloze, tags_line
from study.workspace.transfer.anki.ids import is_own
from study.workspace.transfer.anki.own_notes import Original, original_in
from study.workspace.transfer.anki.unpacking.collection import AnkiCard, Collection


def whole_clozes(
    collection: Collection, cards: Iterable[AnkiCard], ids: Mapping[int, str]
) -> dict[int, list[Written]]:
    """By Anki's card id: the entry for each cloze's first card, and nothing for its others.

    A cloze is not among them if its entry would not make exactly these cards with these ids, as
    when one was edited or deleted in Anki.
    """
    groups: dict[tuple[object, ...], list[tuple[AnkiCard, Original]]] = defaultdict(list)
    for card in cards:
        note = collection.notes[card.note]
        is_ours = is_own(collection.note_types[note.note_type], card)
        original = original_in(note.fields) if is_ours else None
        if original and original.cloze and original.is_unedited(note.fields):
            key = card.deck, note.tags, original.cloze, original.hints, _more(original)
            groups[key].append((card, original))
    entries: dict[int, list[Written]] = {}
    for group in groups.values():
        siblings, (first, original) = [card for card, _ in group], group[0]
        name = _name(original.cloze, {ids[card.id]: each.question for card, each in group})
        if name is not None:
            parts = [("C", original.cloze), ("More", _more(original))]
            parts += [("H", hint) for hint in original.hints]
            entry = printable(entry_of(parts, name)) + tags_line(collection.notes[first.note].tags)
            entries |= {card.id: [] for card in siblings}
            entries[first.id].append(Written(siblings, entry))
    return entries


def _more(original: Original) -> str:
    return original.answer.partition("\nMore: ")[2]


def _name(text: str, questions: Mapping[str, str]) -> str | None:
    """The entry's id, or "" if it needs none, with which it makes these questions by these ids."""
    if safe_cloze(text) != text:  # It came from a table or from prose, and would not read as one.
        return None
    first = next(iter(questions))
    try:
        if ANKI_CLOZE.search(text):
            numbered, name = cloze_sides(anki_cloze(text)), first.rpartition("-c")[0]
            named = {f"{name}-c{number}": sides[0] for number, sides in numbered.items()}
            unnamed = {fingerprint(*sides): sides[0] for sides in numbered.values()}
        else:
            made, name = cloze_cards(text), first
            named = {name: made[0][0][0]} if len(made) == 1 else {}
            unnamed = {fingerprint(*wording): sides[0] for sides, wording in made}
    except BadCloze:
        return None
    # An image's path changes as the deck is written, and the wording with it.
    if unnamed == questions and "![" not in text:
        return ""
    return name if named == questions else None
