"""Keeping several machines in step through a shared folder, where each writes one backup."""

import os
import platform
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from study.errors import StudyError
from study.progress.backups.format import count_types, is_in_log, read_backup, unseen, write_backup
from study.progress.days import date_of
from study.progress.log import Record
from study.ticker import Ticker, silent
from study.workspace.transfer.backup import store_imported
from study.workspace.workspace import Workspace


class Synced(NamedTuple):
    new: Counter[str]
    machines: int
    skipped: list[StudyError]
    own_file: Path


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
    new: list[Record] = []
    skipped, size = [], log.size()
    for done, file in enumerate(files, 1):
        try:
            new = unseen(log, [*new, *read_backup(file)], file)
        except StudyError as error:
            if file == own_file:
                if is_in_log(log, file):
                    continue
                # It may be the only copy of something, so this machine moves on to another file.
                own_file = folder / _own_name(workspace, afresh=True)
            skipped.append(error)
        tick(done, len(files) + 2)
    if new:
        store_imported(workspace, new, folder, size, silent)
    write_backup(log, own_file)
    workspace.remember(sync_folder=str(folder), last_export=date_of(workspace.today()))
    return Synced(count_types(new), sum(file != own_file for file in files), skipped, own_file)


def _own_name(workspace: Workspace, *, afresh: bool = False) -> str:
    """This machine's file name. The host is in it, so that a copied home writes another file."""
    if afresh or workspace.machine.sync_name is None:
        workspace.remember(sync_name=os.urandom(4).hex())
    host = re.sub(r"\W+", "-", platform.node().partition(".")[0]) or "machine"
    return f"{host}-{workspace.machine.sync_name}.study.json"
