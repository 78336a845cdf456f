"""Short jobs done through dialogs: export, import, undo, unclear edits and faults."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from study.language import Phrase, tr
from study.render.markdown.title import plain_line
from study.ticker import Ticker
from study.tui.dialogs.background_job import Working
from study.tui.dialogs.dialog import Ask, Notice, YesOrNo
from study.tui.widgets.lines import plain
from study.views.match_view import doubt_lines
from study.views.transfer_messages import merged_message
from study.workspace import ratings
from study.workspace.card_edits import open_doubts, settle
from study.workspace.notes import faults_under
from study.workspace.transfer.backup import import_backup, usual_backup_name
from study.workspace.transfer.export import export
from study.workspace.workspace import Workspace

if TYPE_CHECKING:
    from study.tui.app import StudyApp


def ask_to_export(app: "StudyApp") -> None:
    advice = tr(
        "A backup holds all your ratings, code and explanations. End the name in .csv for a "
        "spreadsheet, or in .apkg for Anki; those two are not backups.",
        "备份包含你的全部评级、代码和解释。文件名以 .csv 结尾可导出表格，"
        "以 .apkg 结尾可导出 Anki 卡片；"
        "这两种不是备份。",
    )
    usual = str(Path.cwd() / usual_backup_name(app.workspace))
    _with_file(app, Phrase("Export", "导出"), advice, usual, export)


def ask_to_import(app: "StudyApp") -> None:
    def merge(workspace: Workspace, path: Path, tick: Ticker) -> str:
        merged = import_backup(workspace, path, dry_run=False, tick=tick)
        return merged_message(workspace, merged, dry_run=False)

    advice = tr(
        "Type or paste the backup's path. It is merged in: nothing here is overwritten.",
        "输入或粘贴备份文件的路径。备份会合并进来，不会覆盖现有记录。",
    )
    here = max(Path.cwd().glob("study-backup-*.json"), default="")
    _with_file(app, Phrase("Import", "导入"), advice, str(here), merge)


def _with_file(
    app: "StudyApp",
    verb: Phrase,
    advice: str,
    usual: str,
    job: Callable[[Workspace, Path, Ticker], str],
) -> None:
    def named(typed: str | None) -> None:
        if typed:
            # A file dragged onto a terminal arrives in quotes.
            path = Path(os.path.expanduser(typed.strip("'\"")))
            working = Working(
                str(verb), app.workspace.home, lambda workspace, tick: job(workspace, path, tick)
            )
            app.push_screen(working, finished)

    def finished(message: str | None) -> None:
        app.push_screen(Notice(str(verb), plain(message or "")))

    app.push_screen(Ask(str(verb), plain(advice), Phrase(verb.en.lower(), verb.zh), usual), named)


def ask_to_undo(app: "StudyApp") -> None:
    rating = ratings.last_rating(app.workspace)
    entry = app.workspace.catalogue.entry(rating.item)
    title = plain_line(entry.title) if entry else rating.item

    def answered(agreed: bool | None) -> None:
        if agreed:
            with app.explaining():
                ratings.undo(app.workspace, rating)

    question = tr("Take back this rating?", "撤销这次评级吗？")
    body = plain(f"{rating.at:%Y-%m-%d %H:%M}  {rating.rating}\n{title}")
    app.push_screen(
        YesOrNo(question, body, Phrase("undo", "撤销"), Phrase("keep it", "保留")), answered
    )


def ask_about_edits(app: "StudyApp") -> None:
    doubt = next(iter(open_doubts(app.workspace)), None)
    if doubt is None:
        return

    def answered(same: bool | None) -> None:
        if same is not None:
            with app.explaining():
                settle(app.workspace, doubt.item, doubt.other, same=same)
                ask_about_edits(app)

    body = partial(doubt_lines, doubt, app.workspace.item(doubt.other))
    yes, no = Phrase("keep its history", "是，保留记录"), Phrase("a different card", "不是同一张")
    app.push_screen(
        YesOrNo(tr("Is this the same card?", "这是同一张卡片吗？"), body, yes, no), answered
    )


def show_faults(app: "StudyApp") -> None:
    faults = [*app.workspace.unreachable, *faults_under(app.workspace)]
    text = "\n\n".join(map(str, faults[:200])) or tr("All of it was read.", "所有内容都已读取。")
    app.push_screen(Notice(tr("Not taken from your notes", "笔记中未收录的内容"), plain(text)))
