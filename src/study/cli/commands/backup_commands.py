"""`study export`, `import`, `sync` and `recover`."""

from pathlib import Path

import click
from msgspec import to_builtins

from study.cli.arguments import ANY_PATH, open_workspace
from study.cli.click_translation import command, flag, option
from study.cli.output import json_option, print_json, progress_bar, remark, say
from study.errors import StudyError
from study.files import cannot_write
from study.home import find_home
from study.language import counted, tr
from study.progress.backups.recovery import recover
from study.views.sentences.transfer_messages import imported_message, synced_message
from study.workspace.transfer.backup import Merged
from study.workspace.transfer.export import export
from study.workspace.transfer.incoming import import_file
from study.workspace.transfer.sync import sync


@command(
    "Write a backup of all your progress.\n\nA FILE ending in .csv gets the history for a "
    "spreadsheet instead, and one in .apkg the cards for Anki. Those two are not backups.",
    "导出全部学习进度的备份。\n\nFILE 以 .csv 结尾时导出供表格软件使用的历史记录，"
    "以 .apkg 结尾时导出 Anki 卡片；这两种都不是备份。",
)
@click.argument("file", type=ANY_PATH, required=False)
def export_command(file: Path | None) -> None:
    with open_workspace(refreshed=False) as workspace:
        with progress_bar("Exporting", "正在导出") as tick:
            message = export(workspace, file or Path.cwd(), tick)
        say(message)


@command(
    "Take in a backup, or decks from Anki.\n\nAn .apkg or .colpkg file becomes Markdown decks, "
    "with every review. Nothing here is overwritten, and importing again adds only what is new. "
    "A damaged file is refused whole.",
    "导入备份或 Anki 牌组。\n\n.apkg 和 .colpkg 文件会转成 Markdown 牌组，并带上全部复习记录。"
    "不会覆盖现有内容，再次导入只添加新内容。损坏的文件会整体拒绝。",
)
@click.argument("file", type=ANY_PATH)
@option(
    "--to",
    "The folder for Anki's decks. By default, the one used last.",
    "存放 Anki 牌组的文件夹，默认沿用上次的。",
    type=ANY_PATH,
    metavar="FOLDER",
)
@flag("--dry-run", "Only say what would change.", "只说明会有什么变化。")
@json_option
def import_command(file: Path, to: Path | None, dry_run: bool, as_json: bool) -> None:
    with open_workspace() as workspace:
        with progress_bar("Importing", "正在导入") as tick:
            outcome = import_file(workspace, file, to, dry_run=dry_run, tick=tick)
        if as_json:
            print_json(outcome._asdict() if isinstance(outcome, Merged) else to_builtins(outcome))
        else:
            say(imported_message(outcome, dry_run=dry_run))


@command(
    "Keep machines in step through a shared folder.\n\nEach machine reads the others' files "
    "there and writes only its own. After the first time, FOLDER may be left out.",
    "通过共享文件夹在多台机器间同步。\n\n每台机器读取其他机器的文件，只写自己的那一个。"
    "用过一次后可以省略 FOLDER。",
)
@click.argument("folder", type=ANY_PATH, required=False)
def sync_command(folder: Path | None) -> None:
    with open_workspace() as workspace:
        shared = folder or workspace.machine.sync_folder
        if shared is None:
            raise StudyError("Name the shared folder.", "请指定共享文件夹。")
        with progress_bar("Syncing", "正在同步") as tick:
            synced = sync(workspace, Path(shared).absolute(), tick)
        say(synced_message(synced))


@command(
    "Restore your progress after damage.\n\nThe damaged file is set aside, never deleted. "
    "With BACKUP, your progress goes back to just what that backup holds.",
    "进度文件损坏后恢复。\n\n损坏的文件会另存，不会删除。指定 BACKUP 时，进度会回到该备份的状态。",
)
@click.argument("backup", type=ANY_PATH, required=False)
def recover_command(backup: Path | None) -> None:
    try:
        with progress_bar("Recovering", "正在恢复") as tick:
            recovery = recover(find_home(), backup, tick)
    except PermissionError as error:  # Windows moves no file that another program has open.
        advice = tr(
            "it is read-only, or in use; close study everywhere else and try again",
            "文件是只读的，或正被占用；请关闭其他所有 study 窗口后重试",
        )
        raise cannot_write(error.filename, advice) from error
    for unreadable in recovery.unreadable:
        remark(f"Only partly read: {unreadable}", f"只读出了一部分：{unreadable}")
    if old := recovery.set_aside:
        say(f"The old file is kept as {old}", f"原文件已另存为 {old}")
    restored, salvaged = counted(recovery.from_backups, "event", "条记录"), recovery.salvaged
    if old or recovery.from_backups:
        say(
            f"Restored {restored} from backups, and {salvaged:,} more from the old file.",
            f"已从备份恢复 {restored}，另从原文件中找回 {salvaged:,} 条。",
        )
    else:
        say("Your progress is sound. The cache was cleared.", "进度文件完好，已清空缓存。")
