"""Stops code at its first attempt to change a file, start a program or use the network.

It guards against accidents in honest code. Code that sets out to get round it can.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Any

from study.language import tr

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# The starts of the names of audit events, by what the code is attempting.
_EVENTS = {
    "file": (
        *("os.ch", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.setxattr"),
        *("os.symlink", "os.truncate", "os.utime", "shutil.", "sqlite3."),
        # Reading the registry is harmless, and importing pandas does it.
        *("winreg.Create", "winreg.Delete", "winreg.Load", "winreg.Save", "winreg.Set"),
    ),
    "program": (
        *("os.exec", "os.fork", "os.kill", "os.posix_spawn", "os.spawn", "os.startfile"),
        *("os.system", "subprocess.", "webbrowser.", "_winapi.Create"),
    ),
    "network": ("socket.", "urllib."),
}
_ANY_EVENT = sum(_EVENTS.values(), ())
_is_on = False


class Forbidden(BaseException):
    """Its argument says what was stopped: "file", "program", "network" or "input"."""

    @property
    def description(self) -> str:
        return {
            "file": tr("writes or deletes a file", "要写入或删除文件"),
            "program": tr("starts a program", "要启动其他程序"),
            "network": tr("uses the network", "要访问网络"),
            "input": tr("waits for typed input", "要等待键盘输入"),
        }[self.args[0]]


class Inert(ModuleType):
    """Stands in for a plotting library, which is slow to import and writes files."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **options: object) -> "Inert":
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator["Inert"]:
        return iter((self, self))


def set_guard(on: bool) -> None:
    global _is_on
    _install()
    _is_on = on


@contextmanager
def guard(on: bool = True) -> Iterator[None]:
    was_on = _is_on
    set_guard(on)
    try:
        yield
    finally:
        set_guard(was_on)


@cache
def _install() -> None:
    sys.dont_write_bytecode = True
    sys.addaudithook(_audit)
    if sys.platform == "win32":
        # Importing pandas or SciPy asks for this. The first answer takes a socket and a program.
        __import__("platform").uname()
    else:
        # Process pools, such as scikit-learn's, start their programs here with no audit event.
        low_level: Any = __import__("_posixsubprocess")
        fork_exec = low_level.fork_exec

        def audited(*arguments: object) -> object:
            _audit("os.fork", ())
            return fork_exec(*arguments)

        low_level.fork_exec = audited


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _is_on:
        return
    if event == "open" and arguments[2] & _WRITING and arguments[0] != os.devnull:
        raise Forbidden("file")
    if event == "open" and hasattr(arguments[0], "__index__"):
        # A number that was guessed for a path would open, and then close, the worker's own pipe.
        raise FileNotFoundError(arguments[0])
    if event.startswith(_ANY_EVENT):
        raise Forbidden(next(act for act, starts in _EVENTS.items() if event.startswith(starts)))
