"""Running a program in a pseudo-terminal, and timing how long text takes to appear there."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence
from typing import Self

import psutil

_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]|\x1b\].*?(?:\x07|\x1b\\)")
_PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self._since = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={**environment, "TERM": "xterm-256color"},
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def until(self, pattern: str) -> float:
        """The seconds from the start, or the last key, until the pattern was drawn."""
        drawn = b""
        while not re.search(pattern, _ESCAPES.sub("", drawn.decode(errors="replace"))):
            if not select.select([self._ours], [], [], _PATIENCE_SECONDS)[0]:
                raise TimeoutError(f"{pattern!r} was never drawn")
            drawn += os.read(self._ours, 1 << 16)
        return time.perf_counter() - self._since

    def press(self, keys: str, until: str) -> float:
        """Lets the screen settle first, as a person does."""
        while select.select([self._ours], [], [], 0.15)[0]:
            os.read(self._ours, 1 << 16)
        self._since = time.perf_counter()
        os.write(self._ours, keys.encode())
        return self.until(until)

    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self._process.pid).cpu_times()[:2])

    def mebibytes(self) -> float:
        return psutil.Process(self._process.pid).memory_info().rss / 2**20
