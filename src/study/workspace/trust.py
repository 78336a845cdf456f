"""The learner's consent to run a chapter's Python, which holds for the code that they agreed to."""

import os
import re
from contextlib import suppress
from pathlib import Path

from study.course.model import digest_of
from study.course.sources import CHAPTER_FILES, is_built_in, is_chapter_folder
from study.did_you_mean import as_argument
from study.errors import StudyError
from study.language import tr
from study.machine import ANY_CODE
from study.patterns import regex
from study.workspace.workspace import Workspace

_CODE_SUFFIXES = (".py", ".pyc", ".pyd", ".so")
# A quoted path in Python source: a file to borrow, or anything in a folder above.
_QUOTED_PATH = regex(r"""["']([^"'\n{]*\.py(?=["'])|\.\.[/\\][^"'\n{]*)""")
_RELATIVE_IMPORT = regex(r"\bfrom\s+\.(\.+)\s*(?:import\b)?(\s*\([^)]*|(?<=import).*|\w+)")


def untrusted_folder(workspace: Workspace, path: str) -> str | None:
    """The chapter folder that a lab or an exercise is in, if its Python may not be run yet."""
    if is_built_in(path):
        return None
    chapter, machine = _chapter_of(Path(path)), workspace.machine
    folder = str(chapter)
    if machine.is_own(folder):
        return None
    agreed = folder in machine.trusted and machine.trusted_code.get(folder) == _digest(chapter)
    return None if agreed else folder


def trust(workspace: Workspace, folder: str, *, mine: bool = False) -> None:
    """Agrees to a chapter's Python as it is now, or with `mine` to any Python under the folder."""
    code = ANY_CODE if mine else _digest(Path(folder))
    with workspace.log.transaction():
        machine = workspace.machine
        workspace.remember(
            trusted=tuple(dict.fromkeys([*machine.trusted, folder])),
            trusted_code=machine.trusted_code | {folder: code},
        )


def pin_earlier_trust(workspace: Workspace) -> None:
    """Ties a consent from the first release, which named only a folder, to the code there now."""
    with suppress(StudyError):
        machine = workspace.machine
        for folder in machine.trusted:
            if folder not in machine.trusted_code and os.path.isdir(folder):
                trust(workspace, folder)


def trust_question(workspace: Workspace, folder: str) -> str:
    return _why_asked(workspace, folder) + tr(
        " That code can do anything that you can on this computer. "
        "Run it only if you trust its author.",
        "这些代码拥有你在这台电脑上的全部权限，请只在信任其作者时运行。",
    )


def not_trusted(workspace: Workspace, path: str) -> StudyError:
    folder = str(_chapter_of(Path(path)))
    command = f"study add --trust {as_argument(folder)}"
    why = _why_asked(workspace, folder)
    return StudyError(
        f"{why} It was not run. If you trust it: {command} (or --mine, if you write it yourself)",
        f"{why}代码没有运行。如果你信任它，请运行：{command}（自己写的章节可改用 --mine）",
    )


def _why_asked(workspace: Workspace, folder: str) -> str:
    if folder in workspace.machine.trusted:
        return tr(
            f"The Python that {folder} runs has changed since you agreed to it.",
            f"自你上次同意之后，{folder} 要运行的 Python 代码有了改动。",
        )
    return tr(
        f"{folder} has Python in it: checks or labs.", f"{folder} 含有 Python 代码（检查或实验）。"
    )


def _chapter_of(path: Path) -> Path:
    """The chapter folder that holds the path, or else the path itself."""
    return next(filter(is_chapter_folder, (path, *path.parents)), path)


def _digest(chapter: Path) -> str:
    """A digest of the code in a chapter, in `shared` beside it, and at the paths that it names."""
    digests, seen, waiting = [], set(), [chapter]
    while waiting:
        path = waiting.pop()
        with suppress(OSError, ValueError):  # What cannot be read cannot be run either.
            if (real := os.path.realpath(path)) in seen:
                continue
            seen.add(real)
            if path.is_dir():
                names = sorted(name for name in os.listdir(path) if name != "__pycache__")
                waiting += [path / name for name in names if not name.startswith(".")]
                waiting += [path.parent / "shared"] if CHAPTER_FILES.intersection(names) else []
            elif path.is_file() and (path == chapter or path.suffix.lower() in _CODE_SUFFIXES):
                code = path.read_bytes()
                digests.append((str(path), digest_of(code)))
                text = code.decode(errors="replace")
                imported = [
                    "../" * len(dots) + name + suffix
                    for dots, names in _RELATIVE_IMPORT.findall(text)
                    for name in re.findall(r"\w+", names)
                    for suffix in ("", ".py")
                ]
                for quoted in (*_QUOTED_PATH.findall(text), *imported):
                    named = Path(os.path.realpath(Path(real).parent / quoted))
                    if named not in chapter.parents:
                        # A borrowed file can import the helpers of its own chapter.
                        waiting += [named, _chapter_of(named)]
    return digest_of(ascii(sorted(digests)).encode())
