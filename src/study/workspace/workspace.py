"""Opens the event log and the index, and keeps the index in step with the log and the notes."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any, Self

from msgspec.structs import replace

from study.course.model import Chapter, Fault, Item
from study.did_you_mean import unknown
from study.errors import StudyError
from study.home import Home, find_home
from study.index.catalogue import Catalogue, Entry
from study.index.index import Index
from study.index.note_files import look_for_notes
from study.index.tallies import Tallies
from study.language import tr
from study.machine import Machine, read_machine, write_machine
from study.progress.days import Day, date_of, study_day
from study.progress.events import Event, Fitting, Focus, now
from study.progress.log import is_backed_up, open_log
from study.progress.scheduling.deadline import Deadline, deadline_of
from study.progress.scheduling.queue import Queue, build_queue
from study.progress.scheduling.replay import Rules, rules_of
from study.progress.wordings import with_wording
from study.settings import read_settings
from study.ticker import Ticker, silent

_RATINGS_LOOKED_BACK = 10


class Workspace:
    """Call `refresh` before reading. A workspace belongs to the thread that opened it."""

    def __init__(self, home: Home | None = None) -> None:
        self.home = home or find_home()
        self.settings = read_settings(self.home.settings)
        self.log = open_log(self.home)
        self._index: Index | None = None
        # Added paths, or parts of them, that could not be looked at.
        self.unreachable: list[Fault] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.log.close()
        if self._index:
            self._index.close()

    @property
    def index(self) -> Index:
        """Opened at its first use, so that a backup can be exported from a full disk."""
        self._index = self._index or Index(self.home.cache)
        return self._index

    @property
    def catalogue(self) -> Catalogue:
        return self.index.catalogue

    @property
    def tallies(self) -> Tallies:
        return self.index.tallies

    @property
    def machine(self) -> Machine:
        return read_machine(self.home.machine)

    def remember(self, **changes: Any) -> None:
        with self.log.transaction():  # The log's lock keeps two processes from racing here.
            write_machine(self.home.machine, replace(self.machine, **changes))

    def refresh(self, tick: Ticker = silent) -> None:
        """Takes in new events and edited notes."""
        if self._index and self._index.was_deleted():
            self._index.close()
            self._index = None
        machine = self.machine
        found, self.unreachable = look_for_notes(machine)
        away = machine.course_put_away
        self.index.update(self.log, self.settings, tick, found, course_put_away=away)
        numbered = machine.numbered_chapters | self.catalogue.numbered_ids()
        if numbered != machine.numbered_chapters:
            with suppress(StudyError):  # Reading goes on where nothing can be written.
                self.remember(numbered_chapters=numbered)

    def catch_up(self, tick: Ticker = silent) -> None:
        """Takes in new events only, which is all that a rating needs."""
        if self.index.was_deleted():
            self.refresh(tick)
        else:
            self.index.update(self.log, self.settings, tick)

    def has_ratings(self) -> bool:
        return self.tallies.first_day_studied() is not None

    def fingerprint(self) -> object:
        """Differs whenever anything that a screen shows may have changed."""
        return self.log.size(), self.today(), self.settings, self.machine, self.catalogue.stamps()

    def record(self, *events: Event) -> list[Event]:
        """Stores each event with the wording that its item has now. Returns all that it stored."""
        stored = []
        for event in events:
            card = self.catalogue.wording(event.item)
            stored += with_wording(event, card, self.log) if card else [event]
        self.log.append(*stored)
        return stored

    def back_up(self, tick: Ticker = silent) -> None:
        """Makes the day's backup, if the log is ahead of the backups."""
        if is_backed_up(self.log, self.home):
            return
        # Deferred: it takes 5 ms, and most commands find nothing to back up.
        from study.progress.backups.snapshots import back_up_day

        back_up_day(self.log, self.home, date_of(self.today()), tick)

    def rules(self) -> Rules:
        return rules_of(self.log.every(Fitting), self.settings)

    def focus(self) -> Focus | None:
        """The focus that holds, if any. This machine may lack its chapter."""
        latest = self.log.every(Focus)[-1:]
        return latest[0] if latest and latest[0].chapter else None

    def deadline(self) -> Deadline | None:
        return deadline_of(self.focus(), self.settings.day_starts_at)

    def history(self, id: str) -> list[Event]:
        """The events of the item with this id."""
        entry = self.catalogue.entry(id)
        return self.log.history(entry.history if entry else id)

    def now(self) -> datetime:
        """After a flight west, in the old time zone until the day that was begun there is over."""
        moment, starts_at = now(), self.settings.day_starts_at
        recent = islice(self.log.rated_here(), _RATINGS_LOOKED_BACK)
        last = next((rating.at for rating in recent if not rating.dated), moment)
        begun = last <= moment and study_day(last, starts_at) > study_day(moment, starts_at)
        return moment.astimezone(last.tzinfo) if begun else moment

    def today(self) -> Day:
        return study_day(self.now(), self.settings.day_starts_at)

    def queue(
        self,
        day: Day | None = None,
        *,
        all_due: bool = False,
        chapters: Collection[str] | None = None,
    ) -> Queue:
        """With `all_due`, its `later` lists everything that waits beyond the daily limits."""
        today = self.today()
        day = day or today
        candidates = self.index.candidates.for_day(
            day, self.settings, self.focus(), all_due=all_due, chapters=chapters
        )
        return build_queue(candidates, day, today, self.settings)

    def find(self, id: str) -> Entry | None:
        """Also takes an id that the item had before an edit, or its wording's fingerprint."""
        if entry := self.catalogue.entry(id):
            return entry
        present_id = self.catalogue.id_for(self.log.aliases().item(id))
        return self.catalogue.entry(present_id or "")

    def entry(self, id: str) -> Entry:
        """Also takes a function's name without its chapter, if only one exercise has that name."""
        if entry := self.find(id) or self.find(id.casefold()):
            return entry
        if function := self.function_named(id):
            return self.entry(function)
        if self.catalogue.chapter(id):
            raise StudyError(
                f"{id} is a chapter. `study list {id}` shows its cards and exercises, "
                f"and `study read {id}` its text.",
                f"{id} 是一章。`study list {id}` 列出其中的卡片和练习，"
                f"`study read {id}` 显示正文。",
            )
        raise unknown(id, self.catalogue.search(""), tr("card or exercise", "卡片或练习"), "list")

    def function_named(self, name: str) -> str | None:
        """The id of the exercise for the one function in the notes that has this name."""
        ids = [id for id in self.catalogue.search("") if id.endswith(f".{name}")]
        ids = [entry.id for entry in self.catalogue.entries(ids) if entry.kind == "exercise"]
        if len(ids) > 1:
            raise StudyError(
                f"Which {name} do you mean: {', '.join(ids)}?",
                f"你指的是哪个 {name}：{'、'.join(ids)}？",
            )
        return ids[0] if ids else None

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
