"""Opening the workspace for a command, and the arguments that name things on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from study.cli.output import at_terminal, progress_bar, remark
from study.errors import StudyError
from study.language import tr
from study.workspace.trust import pin_earlier_trust, trust, trust_question, untrusted_folder
from study.workspace.workspace import Workspace


@contextmanager
def open_workspace(*, refreshed: bool = True) -> Iterator[Workspace]:
    """Afterwards, if the command recorded anything, the day's automatic backup is made."""
    with Workspace() as workspace:
        pin_earlier_trust(workspace)
        if refreshed:
            with progress_bar(tr("Reading notes", "正在读取笔记")) as tick:
                workspace.refresh(tick)
        try:
            yield workspace
        finally:
            if workspace.has_recorded:
                back_up(workspace)


def back_up(workspace: Workspace) -> None:
    try:
        with progress_bar(tr("Backing up", "正在备份")) as tick:
            workspace.back_up(tick)
    except StudyError as error:
        remark(tr(f"Saved, but not backed up. {error}", f"已保存，但自动备份失败。{error}"))


def agreed_to_run(workspace: Workspace, path: str) -> bool:
    """Whether the Python of the chapter at `path` may run, asking if there is someone to ask."""
    folder = untrusted_folder(workspace, path)
    if folder and at_terminal():
        remark(trust_question(workspace, folder))
        if click.confirm(tr("Run it?", "允许运行吗？"), err=True):
            trust(workspace, folder)
            return True
    return folder is None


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
complete_item_or_chapter = completing(
    lambda workspace: chapter_ids(workspace) + workspace.catalogue.search("")
)
complete_exercise = completing(lambda workspace: workspace.catalogue.exercises())
complete_lab = completing(lambda workspace: list(workspace.catalogue.labs()))

# Click does not check the path: the command says what is wrong, in the learner's language.
ANY_PATH = click.Path(path_type=Path, readable=False)
exercise_argument = click.argument("id", metavar="EXERCISE", shell_complete=complete_exercise)
