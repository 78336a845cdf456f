"""Opens the cache, and brings it up to date with the log and the notes."""

import os
from collections.abc import Mapping
from pathlib import Path

from study.index.added_reviews import add_reviews
from study.index.catalogue import Catalogue
from study.index.note_files import FoundSource, NoteChanges, rereading
from study.index.open_matches import OpenMatches
from study.index.placement import keep_in_place, place_notes, place_uncontested
from study.index.put_away import choose_put_away, mark_put_away
from study.index.queue_candidates import QueueCandidates
from study.index.schema import indexed_afterwards, open_cache
from study.index.standings import replay_new_events
from study.index.tallies import Tallies
from study.progress.log import Log
from study.settings import Settings
from study.ticker import Ticker, stage


class Index:
    def __init__(self, folder: Path) -> None:
        self._cache = cache = open_cache(folder)
        self._inode = os.stat(cache.path).st_ino
        self.close = cache.close
        self.catalogue, self.tallies = Catalogue(cache), Tallies(cache)
        self.candidates, self.matches = QueueCandidates(cache, self.catalogue), OpenMatches(cache)

    def was_deleted(self) -> bool:
        """Whether the file is gone or replaced. It can still be read, but gets no more updates."""
        try:
            return os.stat(self._cache.path).st_ino != self._inode
        except FileNotFoundError:
            return True

    def update(
        self,
        log: Log,
        settings: Settings,
        tick: Ticker,
        sources: Mapping[str, FoundSource] | None = None,
        *,
        course_put_away: bool = False,
    ) -> None:
        """Takes in new events and, if the sources are given, edited notes and whether the course
        is put away. It is all or nothing."""
        cache = self._cache
        replaying = tick if sources is None else stage(tick, 0, 0.35)
        reading = stage(tick, 0.35, 0.8)
        # In a rebuild or a first large import, the events and the notes both fill the table.
        is_nearly_empty = not cache.value("SELECT 1 FROM items LIMIT 1 OFFSET 1000")
        # Otherwise the memory is needed for comparing edited cards.
        mebibytes = 96 if is_nearly_empty else 8
        with cache.in_bulk(mebibytes), cache.transaction(), rereading(cache, sources) as reread:
            new_events = log.size() - (cache.value("SELECT place FROM replayed") or 0)
            with indexed_afterwards(cache, new_events if is_nearly_empty else 0):
                with cache.in_bulk():
                    replayed, changed, worded = replay_new_events(log, cache, settings, replaying)
                changed -= keep_in_place(cache, worded)
                # Before the files are reread, so as to know where the rated cards were.
                lost = place_notes(cache, changed) & changed
                batches = reread(reading)
                self._place(batches, lost, stage(tick, 0.8, 1))
            add_reviews(log, cache, settings, None if batches or changed - replayed else replayed)
            if sources is not None:
                choose_put_away(cache, course=course_put_away)
            mark_put_away(cache)

    def _place(self, batches: list[NoteChanges], lost: set[str], tick: Ticker) -> None:
        """Places the reread notes, and looks for the edits of cards that are gone."""
        arrived, matched = set[str](), set[str]()
        with indexed_afterwards(self._cache, sum(batch.size for batch in batches)):
            for done, batch in enumerate(batches):
                tick(done, len(batches))
                contested = place_uncontested(self._cache, batch.files)
                lost_here = place_notes(self._cache, batch.names | contested) & batch.names
                # Comparing all with all takes memory, and most edits stay in their file.
                found = self.matches.look_among(lost_here, batch.arrived) if batches[1:] else {}
                matched.update(found)
                lost.update(lost_here.difference(found))
                arrived.update(batch.arrived.difference(found.values()))
        self.matches.look_for(lost, arrived, matched)
