"""Runs a learner's file as a program, with no checks."""

import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from study.grading.cells import cells_of
from study.grading.problems import problem_of
from study.grading.protocol import Run
from study.grading.report import Problem, ProgramRun
from study.grading.worker.error_messages import explain, with_traceback
from study.grading.worker.figures import Figures
from study.grading.worker.loading import new_module
from study.grading.worker.notebook_cells import NotebookRun
from study.language import use_language


def run_program(request: Run) -> ProgramRun:
    path = Path(request.path)
    with suppress(OSError):
        os.chdir(path.parent)
    sys.argv = [request.path]
    figures = Figures(Path(request.figures))
    problem = _run_as_main(request.code, path)
    return ProgramRun(figures=figures.finish(), problem=problem)


def main() -> None:
    """Runs the request in the file that the argument names, and puts the answer in its place."""
    exchange = Path(sys.argv[1])
    request = pickle.loads(exchange.read_bytes())
    exchange.unlink()
    use_language(request.language)
    answer = run_program(request)
    exchange.write_bytes(msgspec.json.encode(answer))


def _run_as_main(code: str, path: Path) -> Problem | None:
    names = vars(new_module("__main__", code, path))
    try:
        if cells := cells_of(code, path):
            return NotebookRun(path, names).run_until_error(cells)
        exec(compile(code, str(path), "exec", dont_inherit=True), names)
    except SystemExit as error:
        if error.code not in (None, 0):
            return with_traceback(problem_of("status", status=repr(error.code)), error, path)
    except KeyboardInterrupt as error:
        return with_traceback(problem_of("interrupted"), error, path)
    except BaseException as error:
        return explain(error, path)
    return None
