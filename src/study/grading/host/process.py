"""One worker process: starting it, collecting what it writes, and leaving nothing running."""

import os
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

from study.grading.host import forking

TYPE_CHECKING = False  # Importing it from typing would delay the worker by 4 ms.
if TYPE_CHECKING:
    from subprocess import Popen

OUTPUT_LIMIT = 64 << 20
_KEPT_AT_EACH_END = 4000
_MOST_SECTIONS = 1000

# Imports make no garbage, so collecting it while they run only delays the verdict.
_LAUNCH = "import gc; gc.disable(); from study.grading.worker.serving import main; main()"
_ENVIRONMENT = {
    # Under a memory cap OpenBLAS hangs if it may start threads.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PYTHONOPTIMIZE": "",
    "PYTHONWARNINGS": "",
    # Not merely unset, which would lead to the default folder and the learner's real progress.
    "STUDY_HOME": os.devnull,
}


class ClippedOutput:
    """Keeps the start and the end of what is added to it."""

    def __init__(self, kept: int = _KEPT_AT_EACH_END) -> None:
        self._kept, self._size = kept, 0
        self._head = self._tail = b""

    def add(self, chunk: bytes) -> None:
        room = self._kept - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:])[-self._kept :]
        self._size += len(chunk)

    def __str__(self) -> str:
        left_out = self._size - len(self._head) - len(self._tail)
        gap = f"\n[… {left_out:,} B …]\n".encode() if left_out else b""
        return (self._head + gap + self._tail).decode(errors="replace").replace("\r\n", "\n")


def _start(arguments: list[str], fork: bool) -> "Popen[bytes] | forking.ForkedWorker":
    if fork and forking.can_fork():
        return forking.ForkedWorker(_ENVIRONMENT)

    import subprocess  # Deferred: it takes 2 ms to load, and a fork does without it.

    return subprocess.Popen(
        [sys.executable, "-P", "-c", _LAUNCH, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | _ENVIRONMENT,
        # A group of its own: Ctrl-C does not reach it, and one signal ends all that it starts.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


class WorkerProcess:
    def __init__(self, arguments: list[str], fork: bool = False) -> None:
        self._process = _start(arguments, fork)
        # The worker's messages. An empty one means that there is no point in waiting for more.
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        self.printed = 0
        self.section_end = b""
        # What was printed on loading, during each check, and after the last.
        self.sections = [ClippedOutput()]
        self._message_reader = threading.Thread(target=self._read_messages, daemon=True)
        self._output_reader = threading.Thread(target=self._read_output, daemon=True)
        self._message_reader.start()
        self._output_reader.start()

    def send(self, request: bytes) -> None:
        assert self._process.stdin
        # A worker that has died is noticed by whoever waits for its answer.
        with suppress(OSError):
            self._process.stdin.write(request)
            self._process.stdin.flush()

    def exit_status(self) -> int | None:
        return self._process.poll()

    def usage(self) -> tuple[float, int, bool]:
        """Of the worker and its children: the CPU seconds, the most memory that one holds, and
        whether any is ready to compute. Only Linux tells the last: elsewhere it is False.
        """
        import psutil  # Deferred: it takes 20 ms to load, and only a long run needs it.

        seconds, memory, ready = 0.0, 0, False
        with suppress(psutil.Error):
            worker = psutil.Process(self._process.pid)
            for process in worker, *worker.children(recursive=True):
                with suppress(psutil.Error):
                    seconds += sum(process.cpu_times()[:4])
                    memory = max(memory, process.memory_info().rss)
                    for thread in process.threads() if sys.platform == "linux" else ():
                        ready |= psutil.Process(thread.id).status() == psutil.STATUS_RUNNING
        return seconds, memory, ready

    def ask_where(self) -> bool:
        """Tells the worker that its time is up. False where there is no signal for that."""
        if sys.platform == "win32":
            return False
        self._process.send_signal(signal.SIGUSR1)
        return True

    def end_strays(self, worker_pid: int | None) -> int:
        """Ends the processes that the solution left running, and counts them."""
        import psutil  # Deferred, as above.

        pid = self._process.pid
        strays = set()
        with suppress(psutil.Error):
            strays.update(psutil.Process(worker_pid or pid).children(recursive=True))
        if sys.platform != "win32":
            for process in psutil.process_iter():
                with suppress(OSError):
                    if process.pid not in (0, pid, worker_pid) and os.getsid(process.pid) == pid:
                        strays.add(process)
        ended = 0
        for stray in strays:
            with suppress(psutil.Error):
                if stray.status() != psutil.STATUS_ZOMBIE:
                    stray.kill()
                    ended += 1
        return ended

    def end(self, *, has_answered: bool = False) -> None:
        """An answer does not wait while the system frees the memory of the worker that gave it."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        # A fork that has only just been made is not yet in its own group.
        self._process.kill()
        # On Windows, a folder cannot be deleted until the process that works in it is gone.
        if has_answered and sys.platform != "win32":
            threading.Thread(target=self._wait).start()
        else:
            self._wait()
        self._output_reader.join(timeout=0.5)

    def _wait(self) -> None:
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._message_reader.join(timeout=0.5)

    def _read_messages(self) -> None:
        assert self._process.stdout
        with self._process.stdout as messages:
            for line in messages:
                self.lines.put(line)
        self.lines.put(b"")

    def _read_output(self) -> None:
        assert self._process.stderr
        with self._process.stderr as output:
            while chunk := os.read(output.fileno(), 1 << 16):
                room = _MOST_SECTIONS - len(self.sections)
                first, *rest = chunk.split(self.section_end, room) if self.section_end else [chunk]
                self.sections[-1].add(first)
                for part in rest:
                    self.sections.append(ClippedOutput(_KEPT_AT_EACH_END // 4))
                    self.sections[-1].add(part)
                self.printed += len(chunk)
                if self.printed > OUTPUT_LIMIT:
                    self.lines.put(b"")
