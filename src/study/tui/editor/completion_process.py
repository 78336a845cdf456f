"""Runs completion in a process of its own, since importing SciPy in a thread would delay keys."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from study.tui.editor.offer import Offer

# The code before the word that is being typed, and the code after it.
CodeAround = tuple[str, str]


class CompletionProcess:
    """Calls `answered` from a thread. The process also ends by itself if the app is killed."""

    def __init__(self, cache: Path, answered: Callable[[CodeAround, Offer], object]) -> None:
        self._answered = answered
        self._asked: SimpleQueue[CodeAround | None] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-m", "study.tui.editor.completion"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ
            | {"MPLCONFIGDIR": str(cache / "matplotlib"), "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C in an outside editor must not reach it.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._thread = Thread(target=self._relay, daemon=True)
        self._thread.start()

    def ask(self, place: CodeAround) -> None:
        self._asked.put(place)

    def close(self) -> None:
        self._asked.put(None)
        self._process.kill()
        self._thread.join()

    def _relay(self) -> None:
        with suppress(OSError, ValueError), self._process as process:
            assert process.stdin and process.stdout
            while place := self._asked.get():
                # Only the latest question is worth an answer.
                if self._asked.empty():
                    process.stdin.write(json.dumps(place).encode() + b"\n")
                    process.stdin.flush()
                    self._answered(place, Offer(*json.loads(process.stdout.readline())))
