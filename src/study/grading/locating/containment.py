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
from types import FrameType, ModuleType
from typing import Any

import numpy as np

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# The starts of the names of audit events that act outside the process.
_OUTSIDE = (
    *("os.ch", "os.exec", "os.fork", "os.link", "os.mkdir", "os.posix_spawn"),
    *("os.remove", "os.rename", "os.rmdir", "os.setxattr", "os.spawn", "os.startfile"),
    *("os.symlink", "os.system", "os.truncate", "os.utime", "shutil.", "socket.", "sqlite3."),
    *("subprocess.", "webbrowser.", "_winapi.Create"),
)
_deadline = math.inf


class Forbidden(BaseException):
    """The code tried to change a file, start a program or use the network."""


class OutOfTime(BaseException):
    """The code used more CPU time than `time_limit` gave it."""


class _Inert(ModuleType):
    """Stands in for matplotlib, whose import alone would take a third of the time."""

    def __getattr__(self, name: str) -> "_Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **options: object) -> "_Inert":
        return self

    def __iter__(self) -> Iterator["_Inert"]:
        return iter((self, self))


def contain() -> None:
    """For the rest of this process: output, plots and written files are discarded, sleeps take no
    time, other acts outside the process raise `Forbidden`, and `time_limit` works."""
    real_open, sleep = open, time.sleep

    def open_or_discard(file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
        if set(mode) & set("wax"):
            file, mode = os.devnull, mode.replace("x", "w")
        return real_open(file, mode, *rest, **options)

    def forbid(event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & _WRITING and arguments[0] != os.devnull
        if writes or event.startswith(_OUTSIDE):
            raise Forbidden(event)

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
        sys.modules[name] = _Inert(name)
    # A full collection would use up the time of whichever experiment it interrupted.
    gc.set_threshold(5000, 1 << 20)
    sys.dont_write_bytecode = True
    sys.stdout = sys.stderr = real_open(os.devnull, "w", encoding="utf-8", errors="replace")
    builtins.open = io.open = open_or_discard
    time.sleep = lambda seconds: None
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    signal.signal(signal.SIGINT, check_time)
    threading.Thread(target=keep_checking, daemon=True).start()
    sys.addaudithook(forbid)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    global _deadline
    _deadline = time.process_time() + seconds
    try:
        yield
    finally:
        _deadline = math.inf
