"""Choosing an export's format by its file name, and saying what was written."""

from pathlib import Path

from study.errors import StudyError
from study.language import counted, tr
from study.ticker import Ticker, silent, stage
from study.workspace.transfer.backup import export_backup, not_replaced, usual_backup_name
from study.workspace.transfer.csv import export_spreadsheet, is_spreadsheet_export
from study.workspace.workspace import Workspace


def export(workspace: Workspace, path: Path, tick: Ticker = silent) -> str:
    """Returns the message to show. A backup needs only the log, not the notes or the cache."""
    if path.is_dir():
        path /= usual_backup_name(workspace)
    if not path.parent.is_dir():
        raise StudyError(f"There is no folder {path.parent}.", f"文件夹 {path.parent} 不存在。")
    if path.suffix.lower() == ".csv":
        write, is_ours, noun = export_spreadsheet, is_spreadsheet_export, ("rating", "条评级")
    elif path.suffix.lower() == ".apkg":
        # Deferred: genanki and Markdown take 130 ms.
        from study.workspace.transfer.anki.exporting import export_anki, is_anki_export

        write, is_ours, noun = export_anki, is_anki_export, ("card", "张卡片")
    else:
        events = counted(export_backup(workspace, path, tick), "event", "条记录")
        return tr(f"Backed up {events} to {path}", f"已将 {events}备份到 {path}")

    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_ours(path))):
        raise not_replaced(path, tr("It is not an earlier export.", "它不是之前导出的文件。"))
    workspace.refresh(stage(tick, 0, 0.05))
    earlier = _identity(path)
    try:
        written = counted(write(workspace, path, stage(tick, 0.05, 1)), *noun)
    except BaseException as stop:
        if _identity(path) == earlier:
            stop.add_note(tr(f"Nothing was written to {path}.", f"没有向 {path} 写入任何内容。"))
        else:
            stop.add_note(tr(f"{path} is complete.", f"{path} 已完整写入。"))
        raise
    return tr(
        f"Wrote {written} to {path}\nThis is not a backup: `study export` alone makes one.",
        f"已将 {written}写入 {path}\n这不是备份：备份请直接运行 `study export`。",
    )


def _identity(path: Path) -> int | None:
    """Changes when the file is replaced."""
    return path.stat().st_ino if path.exists() else None
