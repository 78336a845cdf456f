"""Backups that grow at their end, so that a sync reads and writes only what is new.

Such a file is a whole backup at all times. Its first line names its edition, which changes
whenever it is written afresh.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import msgspec
from msgspec import Struct

from study.errors import StudyError
from study.files import cannot_write, check_size
from study.progress.backups.format import (
    CLOSING,
    EDITION,
    LIMIT_MB,
    opening_of,
    read_backup,
    records_in,
    write_backup,
)
from study.progress.batch import Batch
from study.progress.log import Log
from study.ticker import Ticker

_LONGEST_OPENING, _ENDING = 200, 4096


class Bookmark(Struct, frozen=True):
    """A state of a file. `ending` is a checksum of the bytes before its closing brackets."""

    opening: bytes
    size: int
    modified: int
    ending: int


class SyncState(Struct, frozen=True):
    """The log, up to the event `last` at `place`, holds all that these files did.

    The one at `own` held just that. Without this state, a sync only takes longer.
    """

    place: int = 0
    last: str | None = None
    own: str = ""
    files: dict[str, Bookmark] = {}


def read_sync_state(path: Path, log: Log) -> SyncState:
    with suppress(OSError, ValueError):
        state = msgspec.json.decode(path.read_bytes(), type=SyncState)
        if log.id_at(state.place) == state.last:
            return state
    return SyncState()


def read_new(path: Path, seen: Bookmark | None, tick: Ticker) -> tuple[Batch, Bookmark]:
    """At least the events that the file has gained since `seen`, and its state now."""
    now = Bookmark(b"", 0, 0, 0)
    # Whatever is wrong, reading the whole file says it better.
    with suppress(OSError, StudyError):
        if path.is_file():
            with path.open("rb") as file:
                now = _bookmark(file)
                check_size(path, now.size, LIMIT_MB)
                if now == seen:
                    return Batch(), now
                if seen and _has_grown(file, seen, now):
                    file.seek(seen.size - len(CLOSING))
                    added = opening_of() + file.read().removeprefix(b",")
                    return Batch(records_in(path, added)), now
    return read_backup(path, tick), now


def write_new(log: Log, path: Path, state: SyncState, tick: Ticker) -> tuple[int, Bookmark | None]:
    """Brings the file up to date. Returns how many events it holds, and its state."""
    if state.place and state.own == str(path):
        try:
            # The lock keeps two processes from adding the same events.
            with log.transaction(), suppress(FileNotFoundError), path.open("r+b") as file:
                if _bookmark(file) == state.files.get(state.own):
                    _append(log, file, state.place)
                    return log.size(), _bookmark(file)
        except OSError as error:
            raise cannot_write(path, error.strerror or str(error)) from error
    edition = os.urandom(8).hex()
    written = write_backup(log, path, tick, edition=edition)
    with suppress(OSError), path.open("rb") as file:
        if (now := _bookmark(file)).opening.startswith(opening_of(edition)):
            return written, now
    return written, None


def _append(log: Log, file: BinaryIO, since: int) -> None:
    if added := [body for page in log.pages(since) for body in page.values()]:
        file.seek(-len(CLOSING), os.SEEK_END)
        file.write(b",\n".join([b"", *added]) + CLOSING)
        file.flush()
        os.fsync(file.fileno())


def _bookmark(file: BinaryIO) -> Bookmark:
    status = os.fstat(file.fileno())
    file.seek(0)
    opening = file.readline(_LONGEST_OPENING)
    return Bookmark(opening, status.st_size, status.st_mtime_ns, _ending(file, status.st_size))


def _ending(file: BinaryIO, size: int) -> int:
    end = max(size - len(CLOSING), 0)
    start = file.seek(max(end - _ENDING, 0))
    return crc32(file.read(end - start))


def _has_grown(file: BinaryIO, seen: Bookmark, now: Bookmark) -> bool:
    same_edition = now.opening == seen.opening and bool(EDITION.search(now.opening))
    return same_edition and now.size > seen.size and _ending(file, seen.size) == seen.ending
