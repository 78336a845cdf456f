"""Turns functions in the notes into exercise folders, which are then graded like the course's."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from study.course.model import digest_of
from study.files import replacing
from study.grading.host.grader import TIME_LIMIT, Grader
from study.grading.note_functions import NoteFunctions, Preparation
from study.grading.protocol import Prepare, Prepared
from study.language import current_language, tr
from study.ticker import Ticker, silent

# Raise it whenever preparing would find or store something else.
_VERSION = 6
_OUTCOME = "preparation.json"
# So many exercises share a worker, and each adds this many CPU seconds to its limit.
_BATCH = 20
_SECONDS_EACH = 2


def prepared(folder: Path, functions: NoteFunctions) -> Preparation | None:
    """What `prepare` found, unless it has not been run on these functions as they are now."""
    with suppress(OSError, msgspec.DecodeError):
        key, outcome = msgspec.json.decode(
            (folder / _OUTCOME).read_bytes(), type=tuple[str, Preparation]
        )
        return outcome if key == _key(functions) else None
    return None


def prepare(
    grader: Grader,
    wanted: Mapping[Path, NoteFunctions],
    tick: Ticker = silent,
    ticket: int | None = None,
) -> None:
    """Fills each folder that is not up to date. It runs the notes' code, in any thread.

    Every folder gets a starter.py and a reference.py, and checks.py if it can be graded.
    """
    waiting = [pair for pair in wanted.items() if prepared(*pair) is None]
    total = len(waiting)
    while waiting:
        tick(total - len(waiting), total)
        batch = tuple(functions for _, functions in waiting[:_BATCH])
        with TemporaryDirectory(prefix="study-", ignore_cleanup_errors=True) as scratch:
            seconds = TIME_LIMIT + _SECONDS_EACH * len(batch)
            done = grader.ask(Prepare(scratch, current_language(), seconds, batch), ticket).prepared
        # One that stops a worker is tried again first in the next, with all of its time.
        for each in done or [_not_finished(batch[0])]:
            _store(*waiting.pop(0), each)


def _not_finished(functions: NoteFunctions) -> Prepared:
    why_not = tr(
        "Trying the code in your notes took too long or too much memory, and was stopped.",
        "试运行笔记里的代码耗时过长或占用内存过多，已中止。",
    )
    files = {"starter.py": b"import numpy as np\n", "reference.py": functions.program.encode()}
    return Prepared(Preparation(why_not=why_not), files)


def _store(folder: Path, functions: NoteFunctions, made: Prepared) -> None:
    """The outcome is written last, so that a folder left half done is prepared again."""
    # The background may come second, when the learner is already using the folder.
    if prepared(folder, functions):
        return
    # Files are replaced one by one, since another process may be filling the folder too.
    if "checks.py" not in made.files:
        (folder / "checks.py").unlink(missing_ok=True)
    outcome = msgspec.json.encode((_key(functions), made.preparation))
    for name, content in (*made.files.items(), (_OUTCOME, outcome)):
        with replacing(folder / Path(name).name, private=True) as file:
            file.write(content)


def _key(functions: NoteFunctions) -> str:
    return digest_of(msgspec.json.encode((_VERSION, current_language(), functions)))
