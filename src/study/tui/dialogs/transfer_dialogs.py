"""The dialogs that ask for a file's path, then export to it or import from it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from textual.screen import Screen

from study.language import Phrase, tr
from study.ticker import Ticker
from study.tui.base_app import BaseApp
from study.tui.dialogs.background_job import JobDialog
from study.tui.dialogs.dropped_paths import unquoted_path
from study.tui.widgets.lines import plain
from study.tui.widgets.prompts import Ask
from study.views.sentences.transfer_messages import imported_message
from study.workspace.transfer.backup import usual_backup_name
from study.workspace.transfer.export import export
from study.workspace.transfer.incoming import import_file, is_anki_package, usual_anki_folder
from study.workspace.workspace import Workspace

_IMPORT = Phrase("Import", "导入")
_Transfer = Callable[[Workspace, Path, Ticker], str]


class _PathDialog(Ask):
    """Asks for a path, then runs `transfer` in the background and shows what it returns."""

    def __init__(self, verb: Phrase, advice: str, usual: str, transfer: _Transfer) -> None:
        super().__init__(str(verb), plain(advice), Phrase(verb.en.lower(), verb.zh), usual)
        self._usual, self._transfer = usual, transfer

    def action_accept(self) -> None:
        self.dismiss()
        if typed := self.entry.value.strip():
            path = Path(typed if typed == self._usual else os.path.expanduser(unquoted_path(typed)))
            self.app.push_screen(self.screen_for(path))

    def screen_for(self, path: Path) -> Screen[Any]:
        return JobDialog(self._title, lambda opened, tick: self._transfer(opened, path, tick))


class ExportDialog(_PathDialog):
    def __init__(self) -> None:
        advice = tr(
            "A backup holds all your ratings, code and explanations. End the name in .csv for a "
            "spreadsheet, or in .apkg for Anki; those two are not backups.",
            "备份包含你的全部评级、代码和解释。文件名以 .csv 结尾可导出表格，"
            "以 .apkg 结尾可导出 Anki 卡片；这两种不是备份。",
        )
        usual = Path.cwd() / usual_backup_name(cast(BaseApp, self.app).workspace)
        super().__init__(Phrase("Export", "导出"), advice, str(usual), export)


class ImportDialog(_PathDialog):
    def __init__(self) -> None:
        advice = tr(
            "Type or paste the path of a backup, or of an .apkg or .colpkg file from Anki. "
            "It is merged in: nothing here is overwritten.",
            "输入或粘贴文件路径：备份，或 Anki 的 .apkg、.colpkg 文件。"
            "内容会合并进来，不会覆盖现有记录。",
        )
        newest = max(Path.cwd().glob("study-backup-*.json"), default="")
        super().__init__(_IMPORT, advice, str(newest), _import)

    def screen_for(self, path: Path) -> Screen[Any]:
        if not (path.is_file() and is_anki_package(path)):
            return super().screen_for(path)
        advice = tr(
            "Which folder should the decks go in? They become Markdown files that you can edit.",
            "牌组放进哪个文件夹？它们会转成可以直接编辑的 Markdown 文件。",
        )
        usual = str(usual_anki_folder(cast(BaseApp, self.app).workspace))
        return _PathDialog(
            _IMPORT, advice, usual, lambda opened, to, tick: _import(opened, path, tick, to)
        )


def _import(workspace: Workspace, path: Path, tick: Ticker, to: Path | None = None) -> str:
    outcome = import_file(workspace, path, to, dry_run=False, tick=tick)
    return imported_message(outcome, dry_run=False)
