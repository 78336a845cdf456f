"""Waits to be told that the notes, the settings or the log have changed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event

import watchfiles

from study.course.sources import BUILT_IN, folders_at
from study.errors import StudyError
from study.home import Home
from study.machine import read_machine

# A new day, a network drive and the file behind a link send no notice, so it looks each minute.
_TIMEOUTS_BETWEEN_LOOKS = 120
_RETRY_SECONDS = 2


def outside_changes(home: Home, stop: Event) -> Iterator[None]:
    """Yields when something may have changed, until `stop` is set."""
    while not stop.is_set():
        try:
            yield from _changes_in(_folders(home), home, stop)
        except (OSError, RuntimeError):  # The system has no watches left, or a folder just went.
            yield
            stop.wait(_RETRY_SECONDS)


def _changes_in(folders: set[str], home: Home, stop: Event) -> Iterator[None]:
    """Ends when there are other folders to watch."""
    notices = watchfiles.watch(
        *folders,
        recursive=False,
        watch_filter=lambda _, path: not Path(path).is_relative_to(home.cache),
        step=125,
        rust_timeout=500,
        yield_on_timeout=True,
        ignore_permission_denied=True,
        stop_event=stop,
    )
    # The first look finds whatever changed before the watching began.
    for timeouts, changes in enumerate(notices):
        if changes or timeouts % _TIMEOUTS_BETWEEN_LOOKS == 0:
            yield
            if _folders(home) != folders:
                return


def _folders(home: Home) -> set[str]:
    folders = {str(home.data), str(home.config), *folders_at(BUILT_IN)}
    with suppress(StudyError):
        for root in map(Path, read_machine(home.machine).notes):
            # Editors save a file by renaming another, which only its folder is told of.
            folders.update(folders_at(root) or [str(root.parent)])
    return set(filter(os.path.isdir, folders))
