"""An exercise's checks under pytest, stopping in the debugger at the first that fails."""

import os
import sys
from pathlib import Path

from study.grading.host.grader import fresh_seed
from study.grading.host.terminal_run import run_attached
from study.grading.source_code import read_solution
from study.language import current_language


def pytest_command(folder: Path, path: Path, seed: int) -> list[str]:
    """Runs the checks whatever configuration and plugins the surroundings have."""
    folder = folder.absolute()
    return [
        *(sys.executable, "-P", "-m", "pytest", str(folder / "checks.py")),
        *("-p", "study.grading.worker.pytest_plugin", "-p", "no:cacheprovider", "-p", "no:python"),
        *("-c", os.devnull, "--noconftest", "-q", "--exitfirst"),
        # Without the second, pytest lists every folder above, and may have no right to.
        *(f"--rootdir={folder}", f"--confcutdir={folder}"),
        *(f"--solution={path.absolute()}", f"--seed={seed}", f"--lang={current_language()}"),
    ]


def pytest_environment() -> dict[str, str]:
    return os.environ | {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_ADDOPTS": "",
        "MPLBACKEND": "agg",
        "STUDY_HOME": os.devnull,
    }


def debug(folder: Path, path: Path, seed: int | None, *, interactive: bool = True) -> int:
    """0 if every check passes, otherwise 1. There is no time limit."""
    read_solution(path)  # An unreadable file is bad input, not a failed check.
    command = pytest_command(folder, path, fresh_seed() if seed is None else seed)
    command += ["-rN", "--step", "--tb=no"] if interactive else ["-rN"]
    return 1 if run_attached(command, path, pytest_environment()) else 0
