"""Opening a file in the learner's own editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from study.errors import StudyError

_TAKE_GOTO = {"code", "codium", "cursor"}
_TAKE_COLON_LINE = {"hx", "helix", "subl", "zed"}


def open_in_editor(path: Path, line: int = 0) -> None:
    """Returns when the editor does."""
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    usual = ("notepad",) if os.name == "nt" else ("nano", "vim", "vi")
    named = chosen or next(filter(shutil.which, usual), usual[0])
    try:
        program, *options = (word.strip('"') for word in shlex.split(named, posix=os.name != "nt"))
        command = [shutil.which(program) or program, *options, *_at_line(program, path, line)]
        subprocess.run(command, check=False)
    except (OSError, ValueError) as error:
        raise StudyError(
            f"Cannot run the editor {named!r}. Set EDITOR to one that is installed.",
            f"无法运行编辑器 {named!r}。请把 EDITOR 设为已安装的编辑器。",
        ) from error


def _at_line(program: str, path: Path, line: int) -> list[str]:
    name, file = Path(program).stem.lower(), str(path.absolute())
    if not line or name.startswith("notepad"):
        return [file]
    if name in _TAKE_GOTO:
        return ["--goto", f"{file}:{line}"]
    return [f"{file}:{line}"] if name in _TAKE_COLON_LINE else [f"+{line}", file]
