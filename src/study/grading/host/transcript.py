"""Following a worker from request to answer, and what to report when no answer comes."""

import pickle
import re
import sys
import time
from pathlib import Path
from queue import Empty

import msgspec
from msgspec.structs import replace

from study.grading.cells import place_of
from study.grading.host.process import OUTPUT_LIMIT, WorkerProcess
from study.grading.problems import crash, frame_text, messages, problem_of
from study.grading.protocol import (
    MEMORY_LIMIT,
    SECTION_END,
    Answer,
    CheckDone,
    FinalReport,
    Grade,
    LinesSoFar,
    Loaded,
    Locate,
    Message,
    Plant,
    Prepare,
    Prepared,
    Prove,
    ReportSoFar,
    Request,
    Run,
    Spawned,
    Stopped,
)
from study.grading.report import CheckResult, FaultyLine, Problem, ProgramRun, Report
from study.language import tr

# A solution that runs out of time after printing this much was stuck in printing.
_FLOOD = 1 << 20
# How many times its CPU limit a run may spend asleep.
_SLEEP_ALLOWANCE = 1.5
_SAMPLING = 0.2
_TIME_TO_SAY_WHERE = 3
_DECODER = msgspec.json.Decoder(Message)


class Transcript(msgspec.Struct):
    """All that was heard from one worker."""

    answer: Answer | None = None
    checks: list[CheckResult] = []
    report_so_far: Report | None = None
    lines: tuple[FaultyLine, ...] = ()
    prepared: list[Prepared] = []
    # Where the worker was when it crashed or ran out of time, as faulthandler prints it.
    stack: list[str] = []
    # The worker's process id, once it has said that it started another process.
    spawner: int | None = None
    strays: int = 0
    # What was printed on loading, during each check, and after the last.
    printed: list[str] = []

    def report(self, request: Grade) -> Report:
        if isinstance(self.answer, FinalReport):
            report = self.answer.report
        elif self.report_so_far:
            report = self.report_so_far
        else:
            assert isinstance(self.answer, Stopped)
            problem = self._located(self.answer.problem, request)
            report = Report(False, request.seed, tuple(self.checks), problem=problem)
        remarks = report.remarks
        if self.strays:
            noun = "process" if self.strays == 1 else "processes"
            en = f"Your code left {self.strays} child {noun} running, now stopped."
            remarks += (tr(en, f"代码留下了 {self.strays} 个仍在运行的子进程，现已终止。"),)
        loading, *later = self.printed + [""] * (len(report.checks) + 1)
        checks = tuple(replace(c, output=out) for c, out in zip(report.checks, later, strict=False))
        # Once all checks are done, prints come from the grader's own experiments.
        cut_short = "" if self.report_so_far else later[len(self.checks) :][:1]
        return replace(report, checks=checks, output=loading + "".join(cut_short), remarks=remarks)

    def program_run(self, request: Run) -> ProgramRun:
        if isinstance(self.answer, ProgramRun):
            return replace(self.answer, output=self.printed[0])
        assert isinstance(self.answer, Stopped)
        problem = self._located(self.answer.problem, request)
        if problem.kind == "slow":
            problem = replace(problem, message=messages.text("slow-run", seconds=request.seconds))
        return ProgramRun(self.printed[0], problem=problem)

    def _located(self, problem: Problem, request: Grade | Run) -> Problem:
        # faulthandler writes what is not ASCII as escapes.
        path = request.path.encode("ascii", "backslashreplace").decode()
        frame = re.search(rf'File "{re.escape(path)}", line (\d+)', "".join(self.stack))
        lines = request.code.split("\n")
        if problem.line or not frame or not 0 < int(frame[1]) <= len(lines):
            return problem
        place = place_of(request.code, Path(request.path), int(frame[1]))
        trace = frame_text(request.path, place, lines[int(frame[1]) - 1])
        return replace(problem, line=place.line, cell=place.cell, trace=trace)


def follow(worker: WorkerProcess, request: Request) -> Transcript:
    """Sends the request and listens until the answer or the time limit. Always ends the worker."""
    heard = Transcript()
    accident, started = None, time.monotonic()
    try:
        worker.section_end = SECTION_END if isinstance(request, Grade) else b""
        # Pickled, because a path need not be valid Unicode.
        worker.send(pickle.dumps(request))
        if isinstance(request, Grade | Run | Prove | Prepare | Plant):
            accident = _listen_within_limits(worker, heard, request.seconds)
        elif not _listen(worker, heard, started + request.seconds):
            accident = problem_of("timeout", seconds=request.seconds)
    finally:
        try:
            # A search can start no process, and on a busy machine it has no time left to look.
            is_cut_short = (accident or not heard.answer) and not isinstance(request, Locate)
            if heard.spawner or is_cut_short:
                heard.strays = worker.end_strays(heard.spawner) * bool(heard.spawner)
        finally:
            worker.end(has_answered=bool(heard.answer) and not accident)
    if accident or not heard.answer:
        if worker.printed > (_FLOOD if accident else OUTPUT_LIMIT):
            accident = problem_of("output")
        heard.answer = Stopped(accident or crash(worker.exit_status()))
    heard.printed = list(map(str, worker.sections))
    return heard


def _listen_within_limits(
    worker: WorkerProcess, heard: Transcript, seconds: float
) -> Problem | None:
    """Listens until the worker has computed or slept too long, or grown too large, and says which.

    Time spent waiting for a busy processor counts as neither.
    """
    used = asleep = 0.0
    # Only Linux refuses memory beyond the limit by itself. Elsewhere the first look comes early.
    wait = min(seconds, 1 if sys.platform == "linux" else _SAMPLING)
    while not _listen(worker, heard, time.monotonic() + wait):
        before, (used, memory, ready), wait = used, worker.usage(), _SAMPLING
        if memory > MEMORY_LIMIT:
            return problem_of("memory", gigabytes=MEMORY_LIMIT >> 30)
        asleep += wait * (not ready and (sys.platform == "linux" or used == before))
        if used > seconds or asleep > seconds * _SLEEP_ALLOWANCE:
            if worker.ask_where():
                _listen(worker, heard, time.monotonic() + _TIME_TO_SAY_WHERE)
            if used <= seconds:
                return problem_of("sleep", seconds=seconds * _SLEEP_ALLOWANCE)
            if isinstance(heard.answer, Stopped):
                return heard.answer.problem
            return Problem("timeout", messages.text("out-of-time", seconds=seconds))
    return None


def _listen(worker: WorkerProcess, heard: Transcript, until: float) -> bool:
    """Notes the worker's messages until it answers or dies. False if time runs out first."""
    while not heard.answer:
        left = until - time.monotonic()
        if left <= 0:
            return False
        try:
            # In short waits, since on Windows Ctrl-C does not interrupt one.
            line = worker.lines.get(timeout=min(left, 0.2))
        except Empty:
            # A stray child can hold the pipe open after the worker has died.
            if worker.exit_status() is not None:
                break
            continue
        if not line:
            break
        _note(heard, line)
    return True


def _note(heard: Transcript, line: bytes) -> None:
    try:
        message = _DECODER.decode(line)
    except msgspec.DecodeError:
        heard.stack.append(line.decode(errors="replace"))
        return
    match message:
        case CheckDone(result):
            heard.checks.append(result)
        case ReportSoFar(report):
            heard.report_so_far = report
        case LinesSoFar(lines):
            heard.lines = lines
        case Prepared():
            heard.prepared.append(message)
        case Loaded():
            pass
        case Spawned(pid):
            heard.spawner = pid
        case _:
            heard.answer = message
