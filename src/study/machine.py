"""The choices that hold for this machine alone, such as added notes. Backups leave them out."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from study.errors import StudyError
from study.files import write_text

ANY_CODE = "mine"


class Machine(Struct, frozen=True, omit_defaults=True):
    notes: tuple[str, ...] = ()
    # The built-in course stays out of the queue and the statistics.
    course_put_away: bool = False
    # Chapter folders whose Python the learner has agreed to run.
    trusted: tuple[str, ...] = ()
    # For each of those, a digest of the Python that was agreed to, or "mine" for any Python.
    trusted_code: dict[str, str] = {}
    # By notes file, a digest of the Python in it that the learner agreed to run.
    trusted_notes: dict[str, str] = {}
    # Notes files whose Python the learner refused to run. The app does not offer them again.
    declined_notes: tuple[str, ...] = ()
    # The paths under which the learner agreed that questions in headings and bold lines are cards.
    questions_in: tuple[str, ...] = ()
    # Those under which the titles that only name a topic are cards too.
    topics_in: tuple[str, ...] = ()
    # Digests of the example calls and accepted versions in the log that may run here.
    trusted_snippets: tuple[str, ...] = ()
    # The ids given to notes whose file name another file had taken, by path.
    numbered_chapters: dict[str, str] = {}
    # By chapter, the section where reading stopped and how far into it, from 0 to 1.
    reading_places: dict[str, tuple[str, float]] = {}
    # The Markdown file that got the last card made with `study card` or in the app.
    card_file: str | None = None
    # The folder that got the last decks from Anki.
    anki_folder: str | None = None
    theme: str = "dark"
    last_export: date | None = None
    sync_name: str | None = None
    sync_folder: str | None = None

    def is_own(self, path: str) -> bool:
        """Whether the learner agreed to any Python at the path, now or later."""
        own = (root for root in self.trusted if self.trusted_code.get(root) == ANY_CODE)
        return is_under(path, own)

    def practises(self, path: str) -> bool:
        """Whether the functions in a notes file are exercises. They stay so after an edit."""
        return path in self.trusted_notes or self.is_own(path)


def is_under(path: str, roots: Iterable[str]) -> bool:
    return any(f"{path}{os.sep}".startswith(os.path.join(root, "")) for root in roots)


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
