"""Keeping several machines in step through a shared folder, where each writes one backup."""

import os
import platform
import re
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from study.errors import StudyError
from study.files import write_text
from study.progress.backups.format import is_in_log, items_in, unseen
from study.progress.backups.growing import SyncState, read_new, read_sync_state, write_new
from study.progress.backups.snapshots import SMALL_LOG
from study.progress.batch import Batch
from study.progress.days import date_of
from study.ticker import Ticker, silent, stage
from study.workspace.transfer.backup import count_absent, store_imported
from study.workspace.workspace import Workspace


class Synced(NamedTuple):
    new: Counter[str]
    machines: int
    skipped: list[StudyError]
    own_file: Path
    # How many of the items that the new events concern are not in the notes here.
    absent: int


def sync(workspace: Workspace, folder: Path, tick: Ticker = silent) -> Synced:
    """Imports every machine's file, then writes this machine's, which is a whole backup."""
    if not folder.is_dir():
        raise StudyError(
            f"{folder} is not a folder. Create it, or connect its drive, first.",
            f"{folder} 不是文件夹。请先创建它，或连接它所在的磁盘。",
        )
    log, own_file = workspace.log, folder / _own_name(workspace)
    # Sync services name a conflicting copy by adding words before the last dot.
    files = sorted(folder.glob("[!.]*.study*.json"))
    new = Batch()
    skipped, size, bookmarks = [], log.size(), {}
    state = read_sync_state(workspace.home.synced, log)
    for done, file in enumerate(files):
        reading = stage(tick, 0.4 * done / len(files), 0.4 * (done + 1) / len(files))
        try:
            batch, bookmark = read_new(file, state.files.get(str(file)), reading)
            if batch:
                new = unseen(log, Batch(chain(new, batch)) if new else batch, file)
            bookmarks[str(file)] = bookmark
        except StudyError as error:
            if file == own_file:
                if is_in_log(log, file):
                    continue
                # It may be the only copy of something, so this machine moves on to another file.
                own_file = folder / _own_name(workspace, afresh=True)
            skipped.append(error)
    if new:
        # Copying a large log would be most of the wait, and the day's backup is there.
        with_backup = size <= SMALL_LOG or len(new) > SMALL_LOG
        store_imported(workspace, new, folder, size, stage(tick, 0.4, 0.5), with_backup=with_backup)
        workspace.catch_up(stage(tick, 0.5, 0.8))
    place, written = write_new(log, own_file, state, stage(tick, 0.8, 1))
    if written:
        bookmarks[str(own_file)] = written
        state = SyncState(place, log.id_at(place), str(own_file), bookmarks)
        write_text(workspace.home.synced, msgspec.json.encode(state).decode())
    workspace.remember(sync_folder=str(folder), last_export=date_of(workspace.today()))
    absent = count_absent(workspace, items_in(new)) if new else 0
    machines = sum(file != own_file for file in files)
    return Synced(new.count_types(), machines, skipped, own_file, absent)


def _own_name(workspace: Workspace, *, afresh: bool = False) -> str:
    """This machine's file name. The host is in it, so that a copied home writes another file."""
    if afresh or workspace.machine.sync_name is None:
        workspace.remember(sync_name=os.urandom(4).hex())
    host = re.sub(r"\W+", "-", platform.node().partition(".")[0]) or "machine"
    return f"{host}-{workspace.machine.sync_name}.study.json"
