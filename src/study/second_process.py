"""Shares a list of jobs with a second process, which works from the end of the list.

This process never waits for the other: it does any job whose result is not there yet. So if the
other fails, or has no core to run on, the results and the errors are the same.
"""

import gc
import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from study.language import current_language, use_language

_Result = TypeVar("_Result")
_JOBS = "jobs"


@contextmanager
def shared(
    jobs: Sequence[Callable[[], _Result]], *, worthwhile: bool
) -> Iterator[Sequence[Callable[[], _Result]]]:
    """Gives the jobs back, each now taking the second process's result if that is ready.

    A job must pickle and change nothing. Starting the process pays from half a second of work.
    """
    with ExitStack() as stack:
        if worthwhile and len(jobs) > 1:
            with suppress(OSError):
                folder = stack.enter_context(_working_on(jobs))
                jobs = [partial(_result_of, job, folder / str(at)) for at, job in enumerate(jobs)]
        yield jobs


@contextmanager
def _working_on(jobs: Sequence[Callable[[], object]]) -> Iterator[Path]:
    """Runs the second process. It leaves its results in a folder that only this user can open."""
    with TemporaryDirectory(prefix="study-", ignore_cleanup_errors=True) as folder:
        Path(folder, _JOBS).write_bytes(pickle.dumps((current_language(), jobs)))
        # multiprocessing would import from the current folder, and print the other's tracebacks.
        command, unread = [sys.executable, "-P", "-m", __name__, folder], subprocess.DEVNULL
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=unread, stderr=unread
        ) as other:
            try:
                yield Path(folder)
            finally:
                other.kill()


def _result_of(job: Callable[[], _Result], file: Path) -> _Result:
    try:
        result: _Result = pickle.loads(file.read_bytes())
    except OSError:
        return job()
    return result


def _work(folder: Path) -> None:
    gc.set_threshold(200_000, 100, 100)
    language, jobs = pickle.loads((folder / _JOBS).read_bytes())
    use_language(language)
    for at in reversed(range(len(jobs))):
        (unfinished := folder / "unfinished").write_bytes(pickle.dumps(jobs[at]()))
        unfinished.rename(folder / str(at))
    # The input ends only if the first process was killed before it could clean up.
    sys.stdin.buffer.read()
    shutil.rmtree(folder)


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
