import os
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


@pytest.mark.parametrize("fault", ["grad * 2", "np.linalg.inv(grad)"])
def test_the_debugger_opens_in_the_learners_frame(debug, right, fault):
    run = debug(right.replace("float(loss), grad", f"float(loss), {fault}"), "p 2 * p\nq\n")
    assert run.returncode == 1
    assert "logistic_loss_grad()" in run.stdout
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
