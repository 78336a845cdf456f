"""One learner's notes and progress, open and up to date."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from datetime import datetime
from itertools import islice
from typing import Any, Self

from msgspec.structs import replace

from study.course.model import Chapter, Fault, Item
from study.did_you_mean import unknown
from study.home import Home, find_home
from study.index import note_files
from study.index.catalogue import Catalogue, Entry
from study.index.placing import SECOND, ids_where, place
from study.index.schema import open_cache
from study.index.standings import catch_up, rules_of
from study.language import tr
from study.machine import Machine, read_machine, write_machine
from study.progress.days import Day, date_of, study_day
from study.progress.events import Event, now
from study.progress.log import is_backed_up, open_log
from study.progress.scheduling.queue import Queue, queue_for
from study.progress.scheduling.replay import Rules
from study.settings import read_settings
from study.ticker import Ticker, silent

_RATINGS_LOOKED_BACK = 10


class Workspace:
    """Call `refresh` before reading. A workspace belongs to the thread that opened it."""

    def __init__(self, home: Home | None = None) -> None:
        self.home = home or find_home()
        self.settings = read_settings(self.home.settings)
        with ExitStack() as opening:
            self.log = opening.enter_context(closing(open_log(self.home)))
            self.cache = opening.enter_context(closing(open_cache(self.home.cache)))
            self.close = opening.pop_all().close
        self.catalogue = Catalogue(self.cache)
        # Added paths, or parts of them, that could not be looked at.
        self.unreachable: list[Fault] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def machine(self) -> Machine:
        return read_machine(self.home.machine)

    def remember(self, **changes: Any) -> None:
        with self.log.transaction():  # The log's lock keeps two processes from racing here.
            write_machine(self.home.machine, replace(self.machine, **changes))

    def refresh(self, tick: Ticker = silent) -> None:
        """Takes in new events and edited notes."""
        found, self.unreachable = note_files.look_for_notes(self.machine.notes)
        with self.cache.in_bulk(), self.cache.transaction():
            self.catch_up(tick)
            stale = note_files.stale_paths(self.cache, found)
            if stale:
                from study.workspace.edits import follow_edits

                before = note_files.shelved(self.cache, stale)
                note_files.reshelve(self.cache, stale, found, tick)
                names = note_files.written_in(self.cache, stale)
                names += [note.written for notes in before.values() for note in notes]
                place(self.cache, self.log.aliases(), names)
                follow_edits(self.log, self.cache, before, note_files.shelved(self.cache, stale))
                self.catch_up()

    def catch_up(self, tick: Ticker = silent) -> None:
        """Takes in new events only, which is all that a rating needs."""
        with self.cache.transaction():
            names = catch_up(self.log, self.cache, self.settings, tick)
            if names:
                aliases = self.log.aliases()
                renamed = [n for n in names if n.endswith(SECOND) or len(aliases.family(n)) > 1]
                place(self.cache, aliases, renamed)
                if missing := ids_where(self.cache, "note IS NULL AND reviews", names):
                    from study.workspace.edits import look_for_missing

                    look_for_missing(self.log, self.cache, missing)

    def has_ratings(self) -> bool:
        return bool(self.cache.value("SELECT 1 FROM days"))

    def fingerprint(self) -> object:
        """Differs whenever anything that a screen shows may have changed."""
        stamps = self.cache.run("SELECT path, stamp FROM sources")
        return self.log.size(), self.today(), self.settings, self.machine, stamps

    def record(self, *events: Event) -> None:
        self.log.append(*events)

    def back_up(self, tick: Ticker = silent) -> None:
        """Makes the day's backup, if the log is ahead of the backups."""
        if is_backed_up(self.log, self.home):
            return
        # Deferred: it takes 5 ms, and most commands find nothing to back up.
        from study.progress.backups.snapshots import back_up_day

        back_up_day(self.log, self.home, date_of(self.today()), tick)

    def rules(self) -> Rules:
        return rules_of(self.log, self.settings)

    def history(self, item: str) -> list[Event]:
        return self.log.history(self.log.aliases().family(item))

    def now(self) -> datetime:
        """After a flight west, in the old time zone until the day that was begun there is over."""
        moment, starts_at = now(), self.settings.day_starts_at
        recent = islice(self.log.rated_here(), _RATINGS_LOOKED_BACK)
        last = next((rating.at for rating in recent if not rating.dated), moment)
        begun = last <= moment and study_day(last, starts_at) > study_day(moment, starts_at)
        return moment.astimezone(last.tzinfo) if begun else moment

    def today(self) -> Day:
        return study_day(self.now(), self.settings.day_starts_at)

    def queue(self, day: Day | None = None) -> Queue:
        courses: dict[str, list[str]] = {}
        for heading in self.catalogue.headings():
            courses.setdefault(heading.root, []).append(heading.id)
        today = self.today()
        return queue_for(self.cache, day or today, today, self.settings, list(courses.values()))

    def entry(self, id: str) -> Entry:
        entry = self.catalogue.entry(id) or self.catalogue.entry(
            self.log.aliases().item(id.casefold())
        )
        if entry is None:
            raise unknown(
                id, self.catalogue.search(""), tr("card or exercise", "卡片或练习"), "list"
            )
        return entry

    def entries_named(self, ids: Iterable[str]) -> list[Entry]:
        """Each id is an item's, or a chapter's, which stands for all of its items."""
        entries = []
        for id in ids:
            if self.catalogue.entry(id) is None and self.catalogue.chapter(id):
                entries += self.catalogue.entries_in(id)
            else:
                entries.append(self.entry(id))
        return entries

    def item(self, id: str) -> Item:
        return self.catalogue.item(id) or self.item(self.entry(id).id)

    def chapter(self, id: str) -> Chapter:
        chapter = self.catalogue.chapter(id) or self.catalogue.chapter(id.casefold())
        if chapter is None:
            known = [heading.id for heading in self.catalogue.headings()]
            raise unknown(id, known, tr("chapter", "章节"), "read")
        return chapter
