"""The learner's consent to run the Python in a chapter from elsewhere."""

from pathlib import Path

from study.course.sources import BUILT_IN, CHAPTER_FILES
from study.did_you_mean import as_argument
from study.errors import StudyError
from study.language import tr
from study.workspace.workspace import Workspace


def untrusted_folder(workspace: Workspace, path: str) -> str | None:
    """The chapter folder that a lab or an exercise is in, if its Python may not be run yet."""
    here = Path(path)
    if here.is_relative_to(BUILT_IN):
        return None
    folders = (here, *here.parents)
    chapter = next((f for f in folders if any((f / n).exists() for n in CHAPTER_FILES)), here)
    return None if str(chapter) in workspace.machine.trusted else str(chapter)


def trust(workspace: Workspace, folder: str) -> None:
    with workspace.log.transaction():
        workspace.remember(trusted=tuple(dict.fromkeys([*workspace.machine.trusted, folder])))


def trust_question(folder: str) -> str:
    return tr(
        f"{folder} has Python in it: checks or labs. That code can do anything that you can on "
        "this computer. Run it only if you trust its author.",
        f"{folder} 含有 Python 代码（检查或实验）。这些代码拥有你在这台电脑上的全部权限，"
        "请只在信任其作者时运行。",
    )


def not_trusted(workspace: Workspace, path: str) -> StudyError:
    folder = untrusted_folder(workspace, path)
    command = f"study add --trust {as_argument(folder)}"
    return StudyError(
        tr(
            f"The Python in {folder} was not run. If you trust it: {command}",
            f"没有运行 {folder} 中的 Python 代码。如果你信任它，请运行：{command}",
        )
    )
