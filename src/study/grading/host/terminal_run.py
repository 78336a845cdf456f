"""Runs a file as a program on this terminal, with no limits."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from study.grading.problems import crash
from study.grading.protocol import Run
from study.grading.report import ProgramRun
from study.grading.source_code import read_solution, solution_text
from study.language import current_language

_LAUNCH = "from study.grading.worker.program_run import main; main()"


def run_in_terminal(path: Path, figures: Path) -> ProgramRun:
    """The program reads and writes this process's own streams, so the result has no output."""
    request = Run(
        language=current_language(),
        seconds=float("inf"),
        folder=str(path.absolute().parent),
        code=solution_text(read_solution(path)),
        path=str(path.absolute()),
        figures=str(figures.absolute()),
    )
    with TemporaryDirectory() as folder:
        exchange = Path(folder, "exchange")
        exchange.write_bytes(pickle.dumps(request))
        command = [sys.executable, "-P", "-u", "-c", _LAUNCH, str(exchange)]
        status = run_attached(command, path, os.environ | {"STUDY_HOME": os.devnull})
        try:
            return msgspec.json.decode(exchange.read_bytes(), type=ProgramRun)
        except (FileNotFoundError, msgspec.DecodeError):
            return ProgramRun(problem=crash(status) if status else None)


def run_attached(command: list[str], path: Path, environment: dict[str, str]) -> int:
    """Runs the command in the folder of `path`, and returns its exit status."""
    # On Windows a pipe would otherwise get a code page that has no Chinese or maths.
    environment = environment | {"PYTHONIOENCODING": "utf-8:backslashreplace"}
    with subprocess.Popen(command, cwd=path.absolute().parent, env=environment) as run:
        while True:
            try:
                return run.wait()
            except KeyboardInterrupt:
                continue  # Ctrl-C reached the command too, and is for it to act on.
