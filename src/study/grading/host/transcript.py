"""Following a worker from request to answer, and what to report when no answer comes."""

import pickle
import re
import signal
import time
from queue import Empty

import msgspec
from msgspec.structs import replace

from study.grading.host.process import OUTPUT_LIMIT, WorkerProcess
from study.grading.problems import frame_text, problem_of
from study.grading.protocol import (
    Answer,
    CheckDone,
    FinalReport,
    Grade,
    LinesSoFar,
    Message,
    ReportSoFar,
    Request,
    Spawned,
    Stopped,
)
from study.grading.report import CheckResult, FaultyLine, Problem, Report
from study.language import tr

# A solution that runs out of time after printing this much was stuck in printing.
_FLOOD = 1 << 20
_DECODER = msgspec.json.Decoder(Message)


class Transcript(msgspec.Struct):
    """All that was heard from one worker."""

    answer: Answer | None = None
    checks: list[CheckResult] = []
    report_so_far: Report | None = None
    lines: tuple[FaultyLine, ...] = ()
    # Where the worker was when it crashed or ran out of time, as faulthandler prints it.
    stack: list[str] = []
    # The worker's process id, once it has said that it started another process.
    spawner: int | None = None
    strays: int = 0
    output: str = ""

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
        return replace(report, output=self.output, remarks=remarks)

    def _located(self, problem: Problem, request: Grade) -> Problem:
        # faulthandler writes what is not ASCII as escapes.
        path = request.path.encode("ascii", "backslashreplace").decode()
        frame = re.search(rf'File "{re.escape(path)}", line (\d+)', "".join(self.stack))
        lines = request.code.split("\n")
        if problem.line or not frame or not 0 < int(frame[1]) <= len(lines):
            return problem
        line = int(frame[1])
        trace = frame_text(request.path, line, lines[line - 1])
        return replace(problem, line=line, trace=trace)


def follow(worker: WorkerProcess, request: Request) -> Transcript:
    """Sends the request and listens until the answer or the time limit. Always ends the worker."""
    heard = Transcript()
    accident = None
    try:
        deadline = time.monotonic() + request.seconds
        # Pickled, because a path need not be valid Unicode.
        worker.send(pickle.dumps((request, time.time())))
        if not _listen(worker, heard, deadline - request.seconds / 10):
            before = worker.cpu_seconds()
            if not _listen(worker, heard, deadline):
                busy = worker.cpu_seconds() - before > request.seconds / 500
                accident = problem_of("timeout" if busy else "sleep", seconds=request.seconds)
    finally:
        try:
            if heard.spawner or not heard.answer:
                heard.strays = worker.end_strays(heard.spawner) * bool(heard.spawner)
        finally:
            worker.end()
    if not heard.answer:
        if worker.printed > (_FLOOD if accident else OUTPUT_LIMIT):
            accident = problem_of("output")
        heard.answer = Stopped(accident or _crash(worker.exit_status()))
    heard.output = worker.output()
    return heard


def _crash(status: int | None) -> Problem:
    names = {-number: number.name for number in signal.Signals}
    cause = names.get(status or 0) or tr(f"exit status {status}", f"退出码 {status}")
    return problem_of("crash", cause=cause)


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
        case Spawned(pid):
            heard.spawner = pid
        case _:
            heard.answer = message
