"""Waits to be told that the notes, the settings or the log have changed."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event

import watchfiles

from study.course.sources import BUILT_IN, folders_at
from study.errors import StudyError
from study.home import Home
from study.machine import read_machine

# The watcher gathers notices in a thread of its own, and can only be asked whether it has any.
_ASK_EVERY_SECONDS = 1
# An editor may empty a file before it writes it, so a change is read once no more follow.
_QUIET_SECONDS = 0.1
_MOST_WAITS_FOR_QUIET = 15
# A new day, a network drive and the file behind a link send no notice, so it also looks unasked.
# These looks keep to the clock, so that one comes as the day starts, or the computer wakes.
_LOOK_EVERY_SECONDS = 300
_RETRY_SECONDS = 2


def outside_changes(home: Home, stop: Event, wanted: Event) -> Iterator[None]:
    """Yields when something may have changed or `wanted` is set, until `stop` is set."""
    while not stop.is_set():
        try:
            yield from _changes_in(_folders(home), home, stop, wanted)
        except (OSError, RuntimeError):  # The system has no watches left, or a folder just went.
            yield
            stop.wait(_RETRY_SECONDS)


def _changes_in(folders: set[str], home: Home, stop: Event, wanted: Event) -> Iterator[None]:
    """Ends when there are other folders to watch."""
    notices = watchfiles.watch(
        *folders,
        recursive=False,
        watch_filter=lambda _, path: not Path(path).is_relative_to(home.cache),
        # It answers at once. Its own waiting would wake more often, or hold up quitting.
        step=1,
        rust_timeout=1,
        yield_on_timeout=True,
        ignore_permission_denied=True,
        stop_event=stop,
    )
    # The first look finds whatever changed before the watching began.
    looked_in = None
    for changes in notices:
        for _ in range(_MOST_WAITS_FOR_QUIET * bool(changes)):
            if stop.wait(_QUIET_SECONDS) or not next(notices, None):
                break
        period = time.time() // _LOOK_EVERY_SECONDS
        if (changes or wanted.is_set() or period != looked_in) and not stop.is_set():
            looked_in = period
            wanted.clear()
            yield
            if _folders(home) != folders:
                return
        stop.wait(_ASK_EVERY_SECONDS)


def _folders(home: Home) -> set[str]:
    folders = {str(home.data), str(home.config), *folders_at(BUILT_IN)}
    with suppress(StudyError):
        for root in map(Path, read_machine(home.machine).notes):
            # Editors save a file by renaming another, which only its folder is told of.
            folders.update(folders_at(root) or [str(root.parent)])
    return set(filter(os.path.isdir, folders))
