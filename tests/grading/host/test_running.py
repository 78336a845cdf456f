import json
import os
import subprocess
import sys
import threading

import pytest

from study.grading.host.grader import Cancelled, Grader

GUARDED = "import numpy as np\nif __name__ == '__main__':\n    print('demo')\n    "


@pytest.fixture
def run(tmp_path):
    def run(code, seconds=30):
        with Grader(preload=False, seconds=seconds) as grader:
            return grader.run(code.encode(), tmp_path / "mine.py", figures=tmp_path / "figures")

    return run


@pytest.fixture
def start_in_terminal(tmp_path):
    def start(code, name="mine.py"):
        (tmp_path / name).write_text(code, encoding="utf-8")
        script = (
            "from pathlib import Path\n"
            "from study.grading.host.terminal_run import run_in_terminal\n"
            f"print(run_in_terminal(Path({name!r}), Path('figures')).problem)"
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, text=True, **pipes)

    return start


def test_a_program_gives_its_output_and_figures(run, tmp_path):
    result = run(GUARDED + "import matplotlib.pyplot as plt; plt.plot([1]); plt.show(); exit()")
    assert (result.output, result.problem) == ("demo\n", None)
    assert result.figures == (str(tmp_path / "figures" / "figure-1.png"),)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("np.ones(2) + np.ones(3)", "`np.ones(3)` is an array of shape (3,)"),
        ("raise SystemExit(3)", "sys.exit(3)"),
        ("input()", "study run"),
        ("for _ in range(10**12): abs(1)", "2 s of CPU" if os.name == "nt" else "no limit"),
    ],
)
def test_a_program_that_ends_badly_is_explained(run, line, words):
    result = run(GUARDED + line, seconds=2)
    assert (result.output, result.problem.line) == ("demo\n", 4)
    assert words in result.problem.message


def test_a_run_can_be_cancelled(tmp_path):
    with Grader(preload=False, seconds=999) as grader, pytest.raises(Cancelled):
        ticket = grader.ticket()
        threading.Timer(0.5, grader.cancel).start()
        grader.run(b"while True: pass", tmp_path / "a.py", figures=tmp_path, ticket=ticket)


def test_in_a_terminal_output_streams_and_input_works(start_in_terminal):
    with start_in_terminal(GUARDED + "print(2 * input())") as program:
        assert program.stdout.readline() == "demo\n"
        assert program.communicate("ab\n")[0] == "abab\nNone\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [("expit(1)", "from scipy.special import expit"), ("import os; os._exit(4)", "status 4")],
)
def test_in_a_terminal_an_error_is_explained(start_in_terminal, code, words):
    assert words in start_in_terminal(code).communicate()[0]


def test_a_notebook_runs_as_far_as_its_first_error(start_in_terminal):
    cells = [{"cell_type": "code", "source": s} for s in ("print('one')", "\n(", "print('three')")]
    output = start_in_terminal(json.dumps({"cells": cells}), "mine.ipynb").communicate()[0]
    assert output.startswith("one\nProblem(") and "cell 2, line 2" in output


def test_prints_stay_with_the_check_that_made_them(grade, right):
    code = right.replace(
        "    z = ", "    if abs(theta).max() > 99: print('large', end='')\n    z = "
    )
    report = grade(code + "print('loading')")
    assert report.output == "loading\n"
    assert [check.name for check in report.checks if check.output] == [
        "logistic_loss_grad/extreme-logits"
    ]
    cut_short = grade(code.replace("end='')", "end=''); input()"))
    assert cut_short.output == "large"
    assert not any(check.output for check in cut_short.checks)


def test_prints_during_the_diagnosis_are_left_out(grade):
    report = grade("def logistic_loss_grad(Z, y, theta):\n    print('called')\n    return 0, theta")
    assert report.output == ""
    assert all(check.output.startswith("called\n") for check in report.checks)
