"""How long grading takes, beside pytest and a bare import of NumPy: python benchmarks/grading.py"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from study.grading.host.debug import pytest_command, pytest_environment
from study.grading.host.grader import Grader
from study.grading.source_code import reference_code

FOLDERS = {
    file.parent.name: file.parent
    for file in sorted(Path(__file__).parents[1].glob("content/*/exercises/*/checks.py"))
}
ROUNDS = 15


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def whole_process(command: Sequence[str], environment: dict[str, str]) -> float:
    return milliseconds(
        lambda: subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    )


def wait_for_children_to_rest() -> None:
    """A worker that has finished loading uses no more CPU time."""
    before, used = None, []
    while before != used:
        time.sleep(0.3)
        # The worker that answered last may vanish meanwhile.
        with suppress(psutil.NoSuchProcess):
            before, used = used, [child.cpu_times() for child in psutil.Process().children()]


def on_a_started_worker(folder: Path, path: Path) -> float:
    code = reference_code(folder).encode()

    def grade() -> None:
        assert grader.grade(folder, code, path, figures=path.parent).passed

    with Grader() as grader:
        grader.warm(folder)
        wait_for_children_to_rest()
        return milliseconds(grade)


def main(scratch: Path) -> None:
    # An installed copy has its bytecode, and the first round writes it here.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    folder, path = FOLDERS["loss-grad"], scratch / "solution.py"
    path.write_text(reference_code(folder), encoding="utf-8")
    home = os.environ | {"STUDY_HOME": str(scratch / "home")}
    submit = [str(Path(sys.executable).with_name("study")), "submit", "loss-grad", str(path)]
    # Interleaved, so that a busy moment slows all four alike.
    rounds = [
        (
            on_a_started_worker(folder, path),
            whole_process(pytest_command(folder, path, seed=0), pytest_environment()),
            whole_process(submit, home),
            whole_process([sys.executable, "-c", "import numpy"], home),
        )
        for _ in range(ROUNDS)
    ]
    started, pytest, cold, numpy = map(median, zip(*rounds, strict=True))
    print(f"loss-grad, medians of {ROUNDS}")
    print(f"  started worker {started:6.1f} ms   cold pytest  {pytest:6.1f} ms", end="")
    print(f"   ratio {started / pytest:.2f} (goal 0.06)")
    print(f"  study submit   {cold:6.1f} ms   import numpy {numpy:6.1f} ms", end="")
    print(f"   ratio {cold / numpy:.2f} (goal 2)")
    print("each reference on a started worker, median of 3 (goal 1000 ms)")
    for name, folder in FOLDERS.items():
        print(f"  {name:18} {median(on_a_started_worker(folder, path) for _ in range(3)):6.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
