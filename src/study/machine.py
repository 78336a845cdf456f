"""What this machine remembers that is not progress, and so does not travel in backups."""

from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from study.errors import StudyError
from study.files import write_text


class Machine(Struct, frozen=True, omit_defaults=True):
    notes: tuple[str, ...] = ()
    # Chapter folders whose Python the learner has agreed to run.
    trusted: tuple[str, ...] = ()
    # For each of those, a digest of the Python that was agreed to, or "mine" for any Python.
    trusted_code: dict[str, str] = {}
    # The ids given to notes whose file name another file had taken, by path.
    numbered_chapters: dict[str, str] = {}
    theme: str = "dark"
    last_export: date | None = None
    sync_name: str | None = None
    sync_folder: str | None = None


def read_machine(path: Path) -> Machine:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Machine)
    except FileNotFoundError:
        return Machine()
    except (OSError, ValueError, RecursionError) as error:
        raise StudyError(
            f"Cannot read {path}: {error}. It holds no progress: move it away, "
            "then `study add` your notes again.",
            f"无法读取 {path}：{error}。它不含学习进度：把它移走，再用 `study add` 重新添加笔记。",
        ) from None


def write_machine(path: Path, machine: Machine) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(machine)).decode() + "\n")
