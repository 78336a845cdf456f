"""What commands share: opening the workspace, asking for trust, and completing ids."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from study.cli.output import at_terminal, progress_bar, remark
from study.errors import StudyError
from study.language import tr
from study.views.sentences.phrases import done_before_stop
from study.workspace.card_edits import open_matches
from study.workspace.trust import pin_earlier_trust, trust, trust_question, untrusted_folder
from study.workspace.workspace import Workspace


@contextmanager
def open_workspace(*, refreshed: bool = True) -> Iterator[Workspace]:
    """Afterwards, if the log is ahead of the automatic backups, the day's backup is made."""
    with Workspace() as workspace:
        size = workspace.log.size()
        try:
            pin_earlier_trust(workspace)
            if refreshed:
                with progress_bar("Reading notes", "正在读取笔记") as tick:
                    workspace.refresh(tick)
            try:
                yield workspace
            finally:
                back_up(workspace)
        except KeyboardInterrupt as stop:
            saved = workspace.log.size() - size if workspace.log.has_saved() else 0
            if not (done := done_before_stop(stop, saved)):
                raise
            raise click.Abort(done) from None


def back_up(workspace: Workspace) -> None:
    try:
        with progress_bar("Backing up", "正在备份") as tick:
            workspace.back_up(tick)
    except StudyError as error:
        remark(f"The automatic backup failed. {error}", f"自动备份失败。{error}")


def agreed_to_run(workspace: Workspace, path: str) -> bool:
    """Whether the Python of the chapter at `path` may run, asking if there is someone to ask."""
    folder = untrusted_folder(workspace, path)
    if folder and at_terminal():
        remark(trust_question(workspace, folder))
        if click.confirm(tr("Run it?", "允许运行吗？"), err=True):
            trust(workspace, folder)
            return True
    return folder is None


def mention_open_match(workspace: Workspace, id: str) -> None:
    if any(match.new == id for match in open_matches(workspace)):
        remark(
            "This may be an edit of a card that you studied: `study match`",
            "这张卡片可能由学过的卡片修改而来：`study match`",
        )


def completing(ids: Callable[[Workspace], list[str]]) -> Callable[[object, object, str], list[str]]:
    def complete(context: object, parameter: object, typed: str) -> list[str]:
        try:
            with Workspace() as workspace:
                workspace.refresh()
                return [id for id in ids(workspace) if id.startswith(typed)]
        except StudyError:
            return []

    return complete


def chapter_ids(workspace: Workspace) -> list[str]:
    return [heading.id for heading in workspace.catalogue.headings()]


complete_item = completing(lambda workspace: workspace.catalogue.search(""))
complete_chapter = completing(chapter_ids)
complete_any_id = completing(lambda opened: chapter_ids(opened) + opened.catalogue.search(""))
complete_exercise = completing(lambda workspace: workspace.catalogue.exercises())
complete_lab = completing(lambda workspace: list(workspace.catalogue.labs()))


class _AnyPath(click.Path):
    """Expands `~`, which Windows shells leave alone. The command itself checks the path."""

    def convert(self, value: Any, param: object, ctx: object) -> Any:
        return Path(os.path.expanduser(value))


ANY_PATH = _AnyPath()
exercise_argument = click.argument("id", metavar="EXERCISE", shell_complete=complete_exercise)
