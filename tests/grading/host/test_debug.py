import os
import re
import subprocess
import sys

import pytest


@pytest.fixture
def debug(loss_grad, tmp_path):
    def debug(code, typed=""):
        (tmp_path / "mine.py").write_text(code, encoding="utf-8")
        script = (
            "from pathlib import Path\nfrom study.grading.host.debug import debug\n"
            f"raise SystemExit(debug(Path({str(loss_grad)!r}), Path('mine.py'), 3))"
        )
        return subprocess.run(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            input=typed,
            capture_output=True,
            encoding="utf-8",
        )

    return debug


def test_a_right_solution_passes_every_check(debug, right):
    run = debug(right)
    assert run.returncode == 0
    assert "7 passed" in run.stdout


def test_the_debugger_steps_from_the_first_line_and_stays_in_the_learners_code(debug):
    code = (
        "import numpy as np\ndef double(z):\n    return 2 * z\n"
        "def logistic_loss_grad(Z, y, theta):\n    z = np.mean(Z)\n    z = double(z)\n"
        "    return z, theta\n"
    )
    run = debug(code, "p theta.shape\ns\ns\nn\nn\nq\n")
    assert run.returncode == 1
    assert re.findall(r"> .*mine.py\((\d)\)", run.stdout) == ["5", "6", "3", "3", "7"]
    assert "(Pdb) (2,)" in run.stdout
    assert "Traceback" not in run.stdout + run.stderr


def test_continuing_stops_where_the_code_raises(debug, right):
    run = debug(right.replace("float(loss), grad", "loss, np.linalg.inv(grad)"), "c\np 2 * p\nq\n")
    assert run.returncode == 1
    assert "(Pdb) array([1., 1.])" in run.stdout


def test_it_works_under_a_folder_that_cannot_be_listed(
    debug, right, loss_grad, tmp_path, monkeypatch
):
    # A hook refuses the listing, since permissions do not stop root or apply on Windows.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        "def refuse(event, arguments):\n"
        f"    if event == 'os.scandir' and str(arguments[0]) == {str(loss_grad.parents[2])!r}:\n"
        "        raise PermissionError(13, 'Permission denied')\n"
        "sys.addaudithook(refuse)\n",
        encoding="utf-8",
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert "7 passed" in debug(right).stdout


def test_a_file_that_does_not_load_fails(debug):
    run = debug("x = 1，2", "q\n")
    assert run.returncode == 1
    assert "full-width" in run.stdout
