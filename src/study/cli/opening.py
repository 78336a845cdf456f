"""Opening the desk for a command, and the arguments that name things on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from study.cli.output import at_terminal, progress_bar, remark
from study.desk.desk import Desk
from study.errors import StudyError
from study.language import tr


@contextmanager
def open_desk(*, refreshed: bool = True) -> Iterator[Desk]:
    """Afterwards, if the command recorded anything, the day's automatic backup is made."""
    with Desk() as desk:
        if refreshed:
            with progress_bar(tr("Reading notes", "正在读取笔记")) as tick:
                desk.refresh(tick)
        try:
            yield desk
        finally:
            if desk.has_recorded:
                back_up(desk)


def back_up(desk: Desk) -> None:
    try:
        with progress_bar(tr("Backing up", "正在备份")) as tick:
            desk.back_up(tick)
    except StudyError as error:
        remark(tr(f"Saved, but not backed up. {error}", f"已保存，但自动备份失败。{error}"))


def agreed_to_run(desk: Desk, path: str) -> bool:
    """Whether the Python of the chapter at `path` may run, asking if there is someone to ask."""
    from study.desk.trust import trust, trust_question, untrusted_folder

    folder = untrusted_folder(desk, path)
    if folder and at_terminal():
        remark(trust_question(folder))
        if click.confirm(tr("Run it?", "允许运行吗？"), err=True):
            trust(desk, folder)
            return True
    return folder is None


def completing(ids: Callable[[Desk], list[str]]) -> Callable[[object, object, str], list[str]]:
    def complete(context: object, parameter: object, typed: str) -> list[str]:
        try:
            with Desk() as desk:
                desk.refresh()
                return [id for id in ids(desk) if id.startswith(typed)]
        except StudyError:
            return []

    return complete


def chapter_ids(desk: Desk) -> list[str]:
    return [heading.id for heading in desk.catalogue.headings()]


complete_item = completing(lambda desk: desk.catalogue.search(""))
complete_chapter = completing(chapter_ids)
complete_item_or_chapter = completing(lambda desk: chapter_ids(desk) + desk.catalogue.search(""))
complete_exercise = completing(lambda desk: desk.catalogue.exercises())
complete_lab = completing(lambda desk: list(desk.catalogue.labs()))

# Click does not check the path: the command says what is wrong, in the learner's language.
ANY_PATH = click.Path(path_type=Path, readable=False)
exercise_argument = click.argument("id", metavar="EXERCISE", shell_complete=complete_exercise)
