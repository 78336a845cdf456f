"""The process that runs a learner's code. It answers one request and is then ended."""

import builtins
import faulthandler
import gc
import io
import os
import pickle
import signal
import sys
import threading
import tomllib  # noqa: F401 (The checks will need it. Now it loads while the main process does.)
import traceback
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from types import FrameType
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from study.grading import protocol
from study.grading.api.suite import load_suite
from study.grading.problems import messages, problem_of
from study.grading.report import Problem
from study.grading.worker.error_messages import broken_exercise, locate
from study.grading.worker.figures import Figures
from study.grading.worker.loading import Solution
from study.grading.worker.notebook_cells import without_unreadable_scratch
from study.grading.worker.overrun import overrun
from study.grading.worker.program_run import run_program
from study.grading.worker.verdict import grade_code
from study.language import use_language

if sys.platform != "win32":
    import resource

_SPAWNING = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"}
_exit = os._exit


class Channel:
    """The pipes to the main process, moved out of reach of print() and input()."""

    def __init__(self) -> None:
        self._pid = os.getpid()
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._output = os.dup(2)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)

    def is_forked(self) -> bool:
        return os.getpid() != self._pid

    def send(self, message: protocol.Message) -> None:
        if self.is_forked():
            _exit(0)
        if isinstance(message, protocol.Loaded | protocol.CheckDone):
            _flush_prints()
            os.write(self._output, protocol.SECTION_END)
        self.replies.write(msgspec.json.encode(message) + b"\n")
        self.replies.flush()

    def answer(self, answer: protocol.Answer) -> NoReturn:
        """Answers the request and stays alive, so that the main process can find any children."""
        _flush_prints()
        if "multiprocessing.process" in sys.modules:
            self.send(protocol.Spawned(self._pid))
        # Closing the output tells the main process that it has had all of it.
        with suppress(OSError):
            nowhere = os.open(os.devnull, os.O_WRONLY)
            for descriptor in 1, 2, self._output:
                os.dup2(nowhere, descriptor)
        self.send(answer)
        self.die_with_parent()

    def die_with_parent(self) -> NoReturn:
        with suppress(OSError):
            os.read(self.requests.fileno(), 1)
        if sys.platform != "win32":
            os.killpg(self._pid, signal.SIGKILL)
        _exit(1)


def _flush_prints() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.__stderr__):
        with suppress(Exception):
            stream.flush()  # type: ignore[union-attr]


def main() -> None:
    channel = Channel()
    if "--preload" in sys.argv:
        _preload(*sys.argv[2:])
    # What is loaded by now stays, and need not be searched for garbage while grading.
    gc.freeze()
    gc.enable()
    try:
        request = pickle.load(channel.requests)
    except EOFError:
        return
    threading.Thread(target=channel.die_with_parent, daemon=True).start()
    use_language(request.language)
    _set_limits(request, channel)
    try:
        channel.answer(_serve(request, channel))
    except BaseException as error:
        channel.answer(protocol.Stopped(broken_exercise(error, Path(request.folder))))


def _preload(checks: str = "", language: str = "") -> None:
    # Deferred: SciPy would add over 100 ms to a cold run. A waiting worker has time.
    import scipy.special  # noqa: F401

    import study.grading.diagnosis.root_causes  # noqa: F401

    if checks:
        use_language("zh" if language == "zh" else "en")
        with suppress(Exception):  # It is raised again, and reported, when they are asked for.
            load_suite(Path(checks))


def _serve(request: protocol.Request, channel: Channel) -> protocol.Answer:
    if isinstance(request, protocol.Run):
        _catch_accidents(Path(request.path), channel, as_program=True)
        return run_program(request)
    if isinstance(request, protocol.Prepare):
        # Deferred: it takes 30 ms to load, and no verdict needs it.
        from study.grading.examples.preparation import prepare_each

        os.chdir(request.folder)
        for preparation, files in prepare_each(request.wanted):
            channel.send(protocol.Prepared(preparation, files))
        return protocol.SearchOver()
    suite = load_suite(Path(request.folder))
    if isinstance(request, protocol.Plant):
        # Deferred: it takes 10 ms to load, and no verdict needs it.
        from study.grading.worker.planting.choice import plant_bug

        return protocol.Planted(plant_bug(suite, request.seed, request.used, request.seconds / 2))
    if not isinstance(request, protocol.Grade | protocol.Locate):
        # Deferred: only a proof needs it, and it takes 3 ms to load.
        from study.grading.worker.known_solutions import exercise_faults

        return protocol.Proof(list(exercise_faults(suite)), suite.cards())
    path = Path(request.path)
    _catch_accidents(path, channel)
    with suppress(OSError):
        os.chdir(path.parent)
    sys.argv = [request.path]
    if isinstance(request, protocol.Locate):
        # Deferred: loading the search would slow every verdict down.
        from study.grading.locating.faulty_lines import faulty_lines
        from study.grading.source_code import reference_code

        reference = reference_code(suite.folder)
        loaded = Solution(reference, path, suite)
        code = without_unreadable_scratch(request.code, path)
        for lines in faulty_lines(
            suite, code, reference, loaded, request.seed, request.cpu_seconds
        ):
            channel.send(protocol.LinesSoFar(lines))
        return protocol.SearchOver()
    figures = Figures(Path(request.figures))
    report = grade_code(suite, request.code, path, request.seed, channel.send)
    return protocol.FinalReport(replace(report, figures=figures.finish()))


def _stack(frame: FrameType | None) -> list[tuple[FrameType, int]]:
    """Outermost first, without the frames that a forked worker has from the main process."""
    frames = takewhile(lambda at: at[0].f_code is not main.__code__, traceback.walk_stack(frame))
    return list(frames)[::-1]


def _set_limits(request: protocol.Request, channel: Channel) -> None:
    """Limits this process, and lets the host ask by a signal where it is when time is up."""

    def time_is_up(_: int, frame: FrameType | None) -> None:
        frames = _stack(frame)
        path = Path(getattr(request, "path", request.folder))
        problem = overrun(frames, path, request.seconds)
        channel.answer(protocol.Stopped(locate(problem, frames, path)))

    faulthandler.enable(channel.replies)
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(request.seconds * 0.8, file=channel.replies)
        return
    signal.signal(signal.SIGUSR1, time_is_up)
    # This prints the stack even inside a long operation in C, where no handler can run.
    faulthandler.register(signal.SIGUSR1, channel.replies, chain=True)
    for limit, size in (
        (resource.RLIMIT_AS, protocol.MEMORY_LIMIT),
        (resource.RLIMIT_CORE, 0),
        # For when the main process is gone and the code is stuck where no other thread can run.
        (resource.RLIMIT_CPU, int(request.seconds) + 10),
    ):
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (size, size))


def _catch_accidents(path: Path, channel: Channel, *, as_program: bool = False) -> None:
    def stop(problem: Problem) -> NoReturn:
        channel.answer(protocol.Stopped(locate(problem, _stack(sys._getframe()), path)))

    def refuse_input(prompt: object = "") -> NoReturn:
        stop(Problem("input", messages.text("input-in-app" if as_program else "input")))

    def refuse_exit(status: int) -> NoReturn:
        if channel.is_forked():
            _exit(status)
        if as_program:
            sys.exit(status)
        stop(problem_of("exit", how="os._exit"))

    def note_spawning(event: str, _: object) -> None:
        if event in _SPAWNING and not channel.is_forked():
            channel.send(protocol.Spawned(os.getpid()))

    builtins.input = refuse_input
    os._exit = refuse_exit
    sys.addaudithook(note_spawning)
