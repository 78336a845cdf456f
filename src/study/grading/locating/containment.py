"""Lets a process run edited code thousands of times without side effects or getting stuck."""

import _thread
import builtins
import gc
import io
import math
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import FrameType
from typing import Any

import numpy as np

from study.grading.guard import Inert, set_guard

_MOST_ENTRIES = 1e7
_deadline = math.inf


class OutOfTime(BaseException):
    """The code used more CPU time than `time_limit` gave it."""


def contain() -> None:
    """For the rest of this process: output and plots are discarded, sleeps take no time, acts
    outside the process raise `Forbidden`, and `time_limit` works."""
    sleep = time.sleep

    def check_time(_: int, frame: FrameType | None) -> None:
        # Not while `time_limit` is tidying up, or the limit would stay in force.
        module = frame and frame.f_globals.get("__name__")
        if time.process_time() > _deadline and module not in (__name__, "contextlib"):
            raise OutOfTime

    # A thread, because Windows has no interval timer.
    def keep_checking() -> None:
        while True:
            sleep(0.005)
            if time.process_time() > _deadline:
                _thread.interrupt_main()

    for name in "matplotlib", "matplotlib.pyplot":
        sys.modules[name] = Inert(name)
    # A full collection would use up the time of whichever experiment it interrupted.
    gc.set_threshold(5000, 1 << 20)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    time.sleep = lambda seconds: None
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    signal.signal(signal.SIGINT, check_time)
    threading.Thread(target=keep_checking, daemon=True).start()
    set_guard(True)


def discard_written_files() -> None:
    """For the rest of this process, a file that is opened for writing is the null device."""
    real_open = open

    def open_or_discard(file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
        if set(mode) & set("wax"):
            file, mode = os.devnull, mode.replace("x", "w")
        return real_open(file, mode, *rest, **options)

    builtins.open = io.open = open_or_discard


def fill_empty_arrays() -> None:
    """For the rest of this process, `np.empty` holds the same junk each time, so runs compare."""

    def filled(make: Any, *arguments: Any, **options: Any) -> Any:
        if (array := make(*arguments, **options)).dtype.kind in "fi" and array.size < 10_000:
            array.fill(7)
        return array

    for name in "empty", "empty_like":
        setattr(np, name, wraps(make := getattr(np, name))(partial(filled, make)))


def refuse_huge_arrays() -> None:
    """For the rest of this process, asking for a huge array raises. Filling one takes seconds."""

    def checked(make: Any, shape: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(shape, np.ndarray | list) and np.prod(shape, dtype=float) > _MOST_ENTRIES:
            raise MemoryError
        return make(shape, *arguments, **options)

    for name in "full", "ones", "zeros":
        setattr(np, name, wraps(make := getattr(np, name))(partial(checked, make)))


def refuse_endless_decompositions() -> None:
    """For the rest of this process, an SVD of an inf raises. LAPACK may never return from one."""

    def checked(decompose: Any, *arguments: Any, **options: Any) -> Any:
        if arguments and not np.isfinite(arguments[0]).all():
            raise np.linalg.LinAlgError("SVD did not converge")
        return decompose(*arguments, **options)

    for name in "svd", "lstsq", "pinv", "matrix_rank", "cond":
        setattr(np.linalg, name, wraps(real := getattr(np.linalg, name))(partial(checked, real)))


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Time spent under an inner limit does not count towards an outer one."""
    global _deadline
    left, _deadline = _deadline - time.process_time(), time.process_time() + seconds
    try:
        yield
    finally:
        now = time.process_time()
        is_overdue, _deadline = now > _deadline, now + left
        if is_overdue:
            # NumPy may have been interrupted while it had other error settings in force.
            np.seterr(all="ignore")
