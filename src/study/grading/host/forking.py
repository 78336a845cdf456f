"""Making a worker of a copy of this process, which saves starting Python and loading it twice."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType


def can_fork() -> bool:
    """Whether a copy would behave as a worker that was started afresh does."""
    is_plain = not (sys.flags.optimize or sys.warnoptions) and "numpy" not in sys.modules
    has_streams = None not in (sys.stdin, sys.stdout, sys.stderr)
    # The system libraries of macOS do not survive a fork.
    return sys.platform == "linux" and is_plain and has_streams and threading.active_count() == 1


if sys.platform != "win32":

    class ForkedWorker:
        """Has as much of `subprocess.Popen` as a `WorkerProcess` uses."""

        def __init__(self, environment: Mapping[str, str]) -> None:
            # Both processes need these, and msgspec with them.
            for name in "pathlib", "pickle", "study.grading.protocol":
                import_module(name)
            (stdin, requests), (replies, stdout), (output, stderr) = (os.pipe() for _ in range(3))
            self.pid = os.fork()
            if not self.pid:
                try:
                    _become_worker((stdin, stdout, stderr), environment)
                finally:
                    os._exit(1)
            for descriptor in stdin, stdout, stderr:
                os.close(descriptor)
            self.stdin = os.fdopen(requests, "wb")
            self.stdout, self.stderr = os.fdopen(replies, "rb"), os.fdopen(output, "rb")
            self._status: int | None = None

        def poll(self) -> int | None:
            return self.wait(os.WNOHANG)

        def wait(self, options: int = 0) -> int | None:
            if self._status is None:
                try:
                    ended, status = os.waitpid(self.pid, options)
                except ChildProcessError:
                    # SIGCHLD is ignored, so the system keeps no status.
                    ended, status = self.pid, 0
                self._status = os.waitstatus_to_exitcode(status) if ended else None
            return self._status

        def send_signal(self, number: int) -> None:
            if self.poll() is None:
                os.kill(self.pid, number)

        def kill(self) -> None:
            self.send_signal(signal.SIGKILL)

    def _become_worker(streams: tuple[int, ...], environment: Mapping[str, str]) -> None:
        os.setsid()
        gc.disable()
        gc.set_threshold(700, 10, 10)
        atexit._clear()
        for number, descriptor in enumerate(streams):
            os.dup2(descriptor, number)
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            mode = "w" if number else "r"
            stream = os.fdopen(number, mode, 1, "utf-8", "backslashreplace", closefd=False)
            vars(sys).update({name: stream, f"__{name}__": stream})
        os.environ.update(environment)
        sys.argv, sys.modules["__main__"] = ["-c"], ModuleType("__main__")
        if not sys.flags.safe_path:
            del sys.path[0]
        import_module("study.grading.worker.serving").main()
