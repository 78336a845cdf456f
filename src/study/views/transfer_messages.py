"""Saying what an import or a sync did."""

from study.language import counted, tr
from study.views.phrases import events_by_type
from study.workspace.transfer.backup import Merged
from study.workspace.transfer.sync import Synced

_NAMED = 8


def merged_message(merged: Merged, *, dry_run: bool) -> str:
    new = events_by_type(merged.new)
    would = tr(f"Would import {new}; nothing was changed.", f"将导入 {new}；现在未作任何改动。")
    lines = [would if dry_run else tr(f"Imported {new}.", f"已导入 {new}。")]
    if known := merged.already_here:
        events = counted(known, "event", "条")
        lines.append(tr(f"Already here: {events}.", f"另有 {events}本机已有。"))
    if merged.items:
        more = len(merged.items) - _NAMED
        names = ", ".join(merged.items[:_NAMED])
        names += tr(f" and {more:,} more", f" 等 {len(merged.items):,} 项") if more > 0 else ""
        lines.append(tr(f"Items: {names}", f"涉及：{names}"))
    if absent := merged.absent:
        lines.append(
            tr(
                f"Not in your notes here: {counted(absent, 'item', '')}. "
                "That history waits until you `study add` them.",
                f"有 {absent:,} 项不在本机的笔记里；用 `study add` 添加笔记后，这些记录就会生效。",
            )
        )
    return "\n".join(lines)


def synced_message(synced: Synced) -> str:
    new, files = events_by_type(synced.new), counted(synced.machines, "other file", "个其他文件")
    lines = [
        tr(f"Took in {new} from {files}.", f"从 {files}中合并了 {new}。"),
        tr(f"Wrote {synced.own_file}", f"已写入 {synced.own_file}"),
    ]
    lines += [f"{tr('Left for next time', '留待下次')}: {error}" for error in synced.skipped]
    return "\n".join(lines)
