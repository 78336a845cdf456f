"""Imports an Anki package: its decks as Markdown, and its reviews as events.

All of the package is read and checked before anything is written. Each later step adds only what
is missing, so after an interruption the same import finishes the work.
"""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from study.course.sources import BUILT_IN, find_sources
from study.errors import StudyError
from study.progress.batch import Batch, Record
from study.progress.log import Log
from study.text import printable
from study.ticker import Ticker, silent, stage
from study.workspace.notes import root_of
from study.workspace.transfer.anki.cards import NO_NOTE, LeftOut, Written, write_note
from study.workspace.transfer.anki.folder import DeckFolder, card_ids_in
from study.workspace.transfer.anki.history import history_of, suspensions_of
from study.workspace.transfer.anki.ids import card_ids
from study.workspace.transfer.anki.media import Media
from study.workspace.transfer.anki.outcome import AnkiImport, Omission
from study.workspace.transfer.anki.own_clozes import whole_clozes
from study.workspace.transfer.anki.own_notes import NOTE_TYPE, guid_of
from study.workspace.transfer.anki.unpacking.collection import AnkiCard, Collection, read_collection
from study.workspace.transfer.anki.unpacking.package import open_package
from study.workspace.transfer.backup import store_imported
from study.workspace.workspace import Workspace

MAX_CHARACTERS = 500_000_000
_NOTES_BETWEEN_TICKS = 200
# Of decks within decks, only so many become folders.
_DEEPEST = 8
_Deck = tuple[str, ...]


class _Decks(NamedTuple):
    entries: dict[_Deck, list[str]]
    ids: list[str]
    left_out: list[LeftOut]


def import_package(
    workspace: Workspace, path: Path, to: Path, *, dry_run: bool, tick: Ticker = silent
) -> AnkiImport:
    target = _checked_folder(to)
    with open_package(path) as package, _without_collector():
        collection = read_collection(package, stage(tick, 0, 0.1))
        folder = DeckFolder(target, private=target.is_relative_to(workspace.home.data))
        media = Media(package, folder)
        listed = set(workspace.catalogue.search(""))
        ids = card_ids(collection, cache(lambda: {guid_of(id): id for id in listed}))
        unlisted = _unlisted_ids(workspace, target).intersection(ids.values())
        earlier = folder.imported_before().intersection(ids.values())
        present = (listed | unlisted).intersection(ids.values())
        known = present | earlier
        new = [card for card in collection.cards if ids.get(card.id) not in known]
        # An earlier package may have come without its media. Our own export has only copies.
        is_own = all(kind.name.startswith(NOTE_TYPE) for kind in collection.note_types.values())
        if new or (earlier and not is_own):
            media.check(stage(tick, 0.1, 0.15))
        decks = _write_decks(collection, new, ids, media, stage(tick, 0.15, 0.35))
        history = history_of(collection, ids, stage(tick, 0.35, 0.45))
        size = workspace.log.size()
        suspensions = suspensions_of(collection, ids, workspace.log)
        records = _unseen(workspace.log, history.records + suspensions)
        unread: list[str] = []
        if not dry_run:
            media.write(stage(tick, 0.45, 0.5))
            with workspace.log.transaction():  # The log's lock keeps two imports from racing here.
                _store_decks(workspace, folder, decks, unlisted)
            if records:
                store_imported(workspace, Batch(records), path, size, stage(tick, 0.5, 0.8))
            workspace.refresh(stage(tick, 0.8, 1))
            absent = set(decks.ids).difference(workspace.catalogue.search(""))
            unread = sorted(id for id in absent if not workspace.find(id))
    kinds = Counter([record[1] for record in records])
    return AnkiImport(
        folder=str(target),
        cards=len(decks.ids) - len(unread),
        decks=len(decks.entries),
        reviews=kinds["rating"],
        suspended=sum(b'"suspended":true' in r[3] for r in records if r[1] == "suspension"),
        media=len(media.new),
        cards_already_here=len(present),
        reviews_already_here=history.reviews - kinds["rating"],
        deleted_here=len(earlier - present),
        left_out=_omissions(collection, decks.left_out),
        unreadable=unread,
        missing_media=sorted(media.missing),
        reschedules=history.reschedules,
        reviews_without_card=history.strays,
        cards_without_reviews=history.cards_without_reviews,
    )


def _checked_folder(given: Path) -> Path:
    folder = root_of(given)
    if folder.is_relative_to(BUILT_IN) or (folder.exists() and not folder.is_dir()):
        raise StudyError(
            f"The decks cannot go in {given}. Name a folder of your own.",
            f"牌组不能放进 {given}，请指定一个你自己的文件夹。",
        )
    return folder


@contextmanager
def _without_collector() -> Iterator[None]:
    """The cycle collector would go through millions of rows again and again, and free none."""
    gc.freeze()
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 100, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


def _unlisted_ids(workspace: Workspace, folder: Path) -> set[str]:
    """The cards in the folder that are not among the notes, as when another machine made it."""
    read = workspace.catalogue.stamps()
    sources = find_sources(folder)[0] if folder.is_dir() else []
    return {id for each in sources if read.get(each.path) != each.stamp for id in card_ids_in(each)}


def _write_decks(
    collection: Collection,
    cards: Sequence[AnkiCard],
    ids: Mapping[int, str],
    media: Media,
    tick: Ticker,
) -> _Decks:
    decks, size = _Decks(defaultdict(list), [], []), 0
    notes: dict[tuple[int, int], list[AnkiCard]] = defaultdict(list)
    for card in cards:
        if card.id in ids:
            notes[card.deck, card.note].append(card)
        else:
            decks.left_out.append(LeftOut(card, NO_NOTE))
    clozes = whole_clozes(collection, [siblings[0] for siblings in notes.values()], ids)
    for done, ((deck_id, _), siblings) in enumerate(notes.items()):
        if not done % _NOTES_BETWEEN_TICKS:
            tick(done, len(notes))
        deck = _deck_name(collection, deck_id)
        written: Iterable[Written | LeftOut] | None = clozes.get(siblings[0].id)
        if written is None:
            siblings.sort(key=lambda card: card.ordinal)
            written = write_note(collection, siblings, ids, media)
        for each in written:
            if isinstance(each, LeftOut):
                decks.left_out.append(each)
                continue
            decks.entries[deck].append(media.linked(each.markdown, len(deck) - 1))
            decks.ids.extend(ids[card.id] for card in each.cards)
            if (size := size + len(each.markdown)) > MAX_CHARACTERS:
                raise StudyError(
                    f"The cards have over {MAX_CHARACTERS:,} characters. Export fewer decks.",
                    f"卡片合计超过 {MAX_CHARACTERS:,} 个字符，请分批导出牌组。",
                )
    return decks


def _deck_name(collection: Collection, id: int) -> _Deck:
    return tuple(collection.decks.get(id, ["Default"])[-_DEEPEST:])


def _store_decks(
    workspace: Workspace, folder: DeckFolder, decks: _Decks, unlisted: set[str]
) -> None:
    if not decks.ids and not unlisted:
        return
    if not folder.imported_before().isdisjoint(decks.ids):
        raise StudyError(
            "Another import has just added these cards. Try again.",
            "另一次导入刚刚添加了这些卡片，请重试。",
        )
    for deck, entries in decks.entries.items():
        folder.add_to_deck(deck, entries)
    folder.note_imported([*decks.ids, *unlisted])
    added = workspace.machine.notes
    if not any(map(folder.path.is_relative_to, added)):
        added = (*added, str(folder.path))
    workspace.remember(notes=added, anki_folder=str(folder.path))


def _unseen(log: Log, records: list[Record]) -> list[Record]:
    known = log.bodies_of([record[0] for record in records])
    return [record for record in records if record[0] not in known] if known else records


def _omissions(collection: Collection, left_out: Sequence[LeftOut]) -> list[Omission]:
    return [
        Omission(card.id, printable("::".join(_deck_name(collection, card.deck))), str(reason))
        for card, reason in left_out
    ]
