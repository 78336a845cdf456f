"""Turns a collection's cards into the Markdown entries of each deck."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from study.errors import StudyError
from study.second_process import shared
from study.ticker import Ticker
from study.workspace.transfer.anki.cards import NO_NOTE, LeftOut, Written, has_masks, write_note
from study.workspace.transfer.anki.media import Media
from study.workspace.transfer.anki.own_clozes import whole_clozes
from study.workspace.transfer.anki.unpacking.collection import AnkiCard, Collection

MAX_CHARACTERS = 500_000_000
_NOTES_IN_A_JOB = 200
_CHARACTERS_WORTH_SHARING = 500_000
# Of decks within decks, only so many become folders.
_DEEPEST = 8
_Deck = tuple[str, ...]
_Outcomes = list[Written | LeftOut]


class Decks(NamedTuple):
    entries: dict[_Deck, list[str]]
    ids: list[str]
    left_out: list[LeftOut]


@contextmanager
def converting(
    collection: Collection, cards: Sequence[AnkiCard], ids: Mapping[int, str], media: Media
) -> Iterator[Callable[[Ticker], Decks]]:
    """Starts on many cards in a second process, and gives the function that finishes the work."""
    by_note: dict[tuple[int, int], list[AnkiCard]] = defaultdict(list)
    for card in cards:
        if card.id in ids:
            by_note[card.deck, card.note].append(card)
    notes = list(by_note.values())
    clozes = whole_clozes(collection, [siblings[0] for siblings in notes], ids)
    write = partial(_write_notes, replace(collection, cards=[], log=[]), ids, set(clozes))
    starts = range(0, len(notes), _NOTES_IN_A_JOB)
    jobs = [partial(write, notes[start : start + _NOTES_IN_A_JOB]) for start in starts]
    characters = sum(len(collection.notes[note].joined_fields) for _, note in by_note)

    def finish(tick: Ticker) -> Decks:
        left_out = [LeftOut(card, NO_NOTE) for card in cards if card.id not in ids]
        decks, size = Decks(defaultdict(list), [], left_out), 0
        results = chain.from_iterable(job() for job in started)
        for done, (siblings, result) in enumerate(zip(notes, results, strict=True)):
            written: Iterable[Written | LeftOut] | None = clozes.get(siblings[0].id, result)
            if written is None or not done % _NOTES_IN_A_JOB:
                tick(done, len(notes))
            deck = deck_name(collection, siblings[0].deck)
            for each in (
                write_note(collection, siblings, ids, media) if written is None else written
            ):
                if isinstance(each, LeftOut):
                    left_out.append(each)
                    continue
                decks.entries[deck].append(media.linked(each.markdown, len(deck) - 1))
                decks.ids.extend([ids[card.id] for card in each.cards])
                size = _checked(size + len(each.markdown))
        return decks

    with shared(jobs, worthwhile=characters > _CHARACTERS_WORTH_SHARING) as started:
        yield finish


def deck_name(collection: Collection, id: int) -> _Deck:
    return tuple(collection.decks.get(id, ["Default"])[-_DEEPEST:])


def _write_notes(
    collection: Collection, ids: Mapping[int, str], but: set[int], notes: Sequence[list[AnkiCard]]
) -> list[_Outcomes | None]:
    """None for a note whose first card is in `but`, or that needs the package's images."""
    results: list[_Outcomes | None] = []
    size = 0
    for siblings in notes:
        if siblings[0].id in but or has_masks(collection, siblings[0]):
            results.append(None)
            continue
        results.append(outcomes := [])
        for each in write_note(collection, siblings, ids):
            outcomes.append(each)
            size = _checked(size + len(each.markdown)) if isinstance(each, Written) else size
    return results


def _checked(characters: int) -> int:
    if characters > MAX_CHARACTERS:
        raise StudyError(
            f"The cards have over {MAX_CHARACTERS:,} characters. Export fewer decks.",
            f"卡片合计超过 {MAX_CHARACTERS:,} 个字符，请分批导出牌组。",
        )
    return characters
