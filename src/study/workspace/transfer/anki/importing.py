"""Imports an Anki package: its decks as Markdown, and its reviews as events.

All of the package is read and checked before anything is written. Each later step adds only what
is missing, so after an interruption the same import finishes the work.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from study.course.sources import BUILT_IN, find_sources
from study.errors import StudyError
from study.language import tr
from study.progress.batch import Batch, Record
from study.progress.log import Log
from study.text import printable
from study.ticker import Ticker, silent, stage
from study.workspace.notes import root_of
from study.workspace.transfer.anki.cards import LeftOut
from study.workspace.transfer.anki.decks import Decks, converting, deck_name
from study.workspace.transfer.anki.folder import DeckFolder, card_ids_in
from study.workspace.transfer.anki.history import history_of, suspensions_of
from study.workspace.transfer.anki.ids import card_ids
from study.workspace.transfer.anki.media import Media
from study.workspace.transfer.anki.outcome import AnkiImport, Omission
from study.workspace.transfer.anki.own_notes import NOTE_TYPE, guid_of
from study.workspace.transfer.anki.unpacking.collection import Collection, read_collection
from study.workspace.transfer.anki.unpacking.package import open_package
from study.workspace.transfer.backup import store_imported
from study.workspace.workspace import Workspace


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
        with converting(collection, new, ids, media) as finish_decks:
            history = history_of(collection, ids, stage(tick, 0.15, 0.3))
            size = workspace.log.size()
            suspensions = suspensions_of(collection, ids, workspace.log)
            batch = _unseen(workspace.log, history.records + suspensions)
            collection.log.clear()  # The later steps reuse the memory of these two.
            history.records.clear()
            decks = finish_decks(stage(tick, 0.3, 0.45))
        unread: list[str] = []
        if not dry_run:
            try:
                media.write(stage(tick, 0.45, 0.5))
                with workspace.log.transaction():  # Its lock keeps two imports from racing here.
                    _store_decks(workspace, folder, decks, unlisted)
                if batch:
                    store_imported(workspace, batch, path, size, stage(tick, 0.5, 0.6))
                workspace.refresh(stage(tick, 0.6, 1))
            except BaseException as stop:
                if folder.was_written:
                    stop.add_note(_unfinished(target))
                raise
            absent = set(decks.ids).difference(workspace.catalogue.search(""))
            unread = sorted(id for id in absent if not workspace.find(id))
    kinds = batch.count_types()
    changes = [group for group in batch.groups if group.type == "suspension"]
    return AnkiImport(
        folder=str(target),
        cards=len(decks.ids) - len(unread),
        decks=len(decks.entries),
        reviews=kinds["rating"],
        suspended=sum(b'"suspended":true' in group.bodies[0] for group in changes),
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


def _store_decks(
    workspace: Workspace, folder: DeckFolder, decks: Decks, unlisted: set[str]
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


def _unseen(log: Log, records: list[Record]) -> Batch:
    known = log.bodies_of([record[0] for record in records])
    return Batch([record for record in records if record[0] not in known] if known else records)


def _unfinished(folder: Path) -> str:
    return tr(
        f"Files from the package are already in {folder}. Import it again to finish.",
        f"牌组包里的文件已写入 {folder}。再导入一次即可完成。",
    )


def _omissions(collection: Collection, left_out: Sequence[LeftOut]) -> list[Omission]:
    return [
        Omission(card.id, printable("::".join(deck_name(collection, card.deck))), str(reason))
        for card, reason in left_out
    ]
