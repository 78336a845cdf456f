"""Exporting all progress to a backup file, and importing one."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from study.errors import StudyError
from study.language import tr
from study.progress.backups.format import (
    items_in,
    read_backup,
    unseen,
    write_sorted_backup,
)
from study.progress.backups.snapshots import SMALL_LOG, back_up_before_import, mark_backed_up
from study.progress.batch import Batch
from study.progress.days import date_of
from study.progress.events import now
from study.ticker import Ticker, silent, stage
from study.workspace.workspace import Workspace


class Merged(NamedTuple):
    """What an import added: the new events by type, and the items that they concern."""

    new: Counter[str]
    already_here: int
    items: list[str]
    # How many of the items are not in the notes here.
    absent: int


def usual_backup_name(workspace: Workspace) -> str:
    return f"study-backup-{date_of(workspace.today())}.json"


def export_backup(workspace: Workspace, path: Path, tick: Ticker = silent) -> int:
    """Returns the number of events. It replaces a file only if the log has all of its events."""
    if path.exists() and (path.stat().st_size or not path.is_file()):
        try:
            lost = unseen(workspace.log, read_backup(path, stage(tick, 0, 0.6)), path)
        except StudyError as error:
            raise not_replaced(path, str(error)) from None
        if lost:
            reason = tr(
                f"It holds {len(lost):,} events that are not here: import it first.",
                f"其中有 {len(lost):,} 条记录不在本机：请先导入它。",
            )
            raise not_replaced(path, reason)
        tick = stage(tick, 0.6, 1)
    written = write_sorted_backup(workspace.log, path, tick)
    # A backup matters most when the home folder is full or broken, so that must not fail it.
    with suppress(StudyError):
        workspace.remember(last_export=date_of(workspace.today()))
    return written


def not_replaced(path: Path, reason: str) -> StudyError:
    return StudyError(
        f"{path} exists and was not replaced; choose another name. {reason}",
        f"{path} 已存在，未被覆盖；请换一个文件名。{reason}",
    )


def import_backup(
    workspace: Workspace, path: Path, *, dry_run: bool, tick: Ticker = silent
) -> Merged:
    batch = read_backup(path, stage(tick, 0, 0.25))
    size = workspace.log.size()
    new = unseen(workspace.log, batch, path)
    if new and not dry_run:
        store_imported(workspace, new, path, size, stage(tick, 0.25, 0.45))
        workspace.catch_up(stage(tick, 0.45, 1))
        if not size:  # That backup holds all there is.
            workspace.remember(last_export=date_of(workspace.today()))
    items = items_in(new)
    return Merged(new.count_types(), len(batch) - len(new), items, count_absent(workspace, items))


def count_absent(workspace: Workspace, items: list[str]) -> int:
    """How many of the items are not in the notes here, under any id."""
    catalogue = workspace.catalogue
    # A day's sync concerns few items, and need not list every id.
    listed = catalogue.search("") if len(items) > 1000 else [e.id for e in catalogue.entries(items)]
    unlisted = set(items).difference(listed)
    return catalogue.count_absent(set(map(workspace.log.aliases().item, unlisted)))


def store_imported(
    workspace: Workspace,
    batch: Batch,
    path: Path,
    size_seen: int,
    tick: Ticker,
    *,
    with_backup: bool = True,
) -> None:
    """Stores all of the events or none. They were new when the log held `size_seen` of them."""
    log = workspace.log
    if with_backup and log.size():
        back_up_before_import(log, workspace.home.backups, now())
    with log.in_bulk(), log.transaction():
        if log.size() != size_seen:
            batch = unseen(log, batch, path)
        log.insert(batch, imported=True, tick=tick)
    # A large log is not copied again: the backup just made and the file itself hold it all.
    if with_backup and log.size() > SMALL_LOG:
        mark_backed_up(workspace.home, log.end())
