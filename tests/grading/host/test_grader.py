import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from study.grading.host.grader import Cancelled, Grader
from study.grading.source_code import reference_code, starter_code
from study.language import use_language

STUCK = "import os\nopen('pid.part', 'w').write(str(os.getpid()))\nos.rename('pid.part', 'pid')\n"


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def pid_in(folder):
    assert wait_until((folder / "pid").exists)
    return int((folder / "pid").read_text())


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_seed_repeats_a_run_and_names_are_the_same_in_both_languages(grade, right):
    first, again, other = grade(right, seed=7), grade(right, seed=7), grade(right, seed=-8)
    assert first.passed and first == again
    assert other.passed and other.checks != first.checks
    use_language("zh")
    chinese = grade(right, seed=7)
    assert [c.name for c in chinese.checks] == [c.name for c in first.checks]
    assert chinese.checks[0].title == "手算的梯度"


def test_the_root_cause_is_named_once_with_the_numbers(grade, loss_grad):
    transfer = loss_grad.parent / "logistic-transfer"
    report = grade(reference_code(transfer).replace(" / len(y)", ""), folder=transfer)
    [mistake] = report.mistakes
    assert (mistake.id, mistake.card) == ("sum-not-mean", "mean-loss")
    assert "On 40 rows your gradient is 40 times" in mistake.message
    gradcheck = next(check for check in report.checks if check.name.endswith("/gradient-check"))
    assert not gradcheck.passed
    for _, yours, numerical, error in gradcheck.table[1:]:
        assert float(yours) / float(numerical) == pytest.approx(40, rel=1e-4)
        assert float(error) == pytest.approx(39 / 40, abs=0.01)


def test_the_transfer_plots_come_from_the_learners_own_run(grade, loss_grad):
    transfer = loss_grad.parent / "logistic-transfer"
    code = reference_code(transfer)
    report = grade(code, folder=transfer)
    norm, loss = (plot.series[0] for plot in report.plots)
    assert (norm.x[-1], round(norm.y[-1], 4), round(loss.y[-1], 4)) == (3000, 7.1018, 0.0519)
    assert report.checks[-1].table[-1][:2] == ("3,000", "7.1018")
    assert norm.label == "separable 7.1"
    settled = report.plots[0].series[1]
    assert settled.label == f"non-separable {settled.y[-1]:.3g}"
    assert settled.y[-1] == pytest.approx(settled.y[-2], abs=1e-3)
    slower = grade(code.replace("rate * grad", "rate * grad / 10"), folder=transfer)
    assert slower.plots[0].series[0].y[-1] == pytest.approx(3.12, abs=0.01)


def test_an_exception_shows_only_the_learners_lines(grade, tmp_path):
    (tmp_path / "mine.py").write_text("import numpy\ndef inv(Z):\n    numpy.linalg.inv(0 * Z)\n")
    problem = grade("import mine\ndef logistic_loss_grad(Z, y, t):\n    mine.inv(Z)\n").problem
    assert (problem.kind, problem.line) == ("exception", 3)
    assert problem.message == "LinAlgError: Singular matrix"
    assert problem.trace.split("\n") == [
        "solution.py, line 3",
        "    mine.inv(Z)",
        "mine.py, line 3",
        "    numpy.linalg.inv(0 * Z)",
    ]


@pytest.mark.parametrize(
    ("code", "kind", "words", "line"),
    [
        ("def logistic_loss_gard(Z, y, t): pass", "missing-function", "loss_gard", None),
        ("", "missing-function", "top level", None),
        ("x = 1\nprint(x，x)", "full-width", "','", 2),
        ("x = max(3，5)", "full-width", "','", 1),
        ("def f()：\n    pass", "full-width", "':'", 1),
        ("print(“a”)", "full-width", "“", 1),
        ("if True:\n\u3000\u3000pass", "full-width", "U+3000", 2),
        ("x = (1,  # 注释，没问题\n", "syntax", "never closed", 1),
        ("import no_such_package.part", "missing-package", "no_such_package.py", 1),
        ("import numpy.nonsense", "exception", "numpy.nonsense", 1),
        ("def logistic_loss_grad(Z): pass", "exception", "positional argument", None),
        ("def f(): f()\nf()", "exception", "RecursionError", 1),
        ("raise ValueError('\\ud800')", "exception", "ValueError", 1),
        ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt", 1),
        ("import sys\nsys.exit(0)", "exit", "sys.exit", 2),
        ("def logistic_loss_grad(*a):\n    exit()", "exit", "sys.exit", 2),
        ("import os\nos._exit(0)", "exit", "os._exit", 2),
        ("while True:\n    try: input()\n    except: pass", "input", "input()", 2),
        pytest.param(
            *("import ctypes\nctypes.string_at(0)", "crash", "crashed", 2),
            marks=pytest.mark.skipif(os.name == "nt", reason="ctypes raises an exception there"),
        ),
        ("while True: print('x' * 99999)", "output", "flood", None),
    ],
)
def test_what_stops_a_run_gets_a_plain_message(grade, code, kind, words, line):
    report = grade(code, name="解答.py")
    assert not report.passed
    assert (report.problem.kind, report.problem.line) == (kind, line)
    assert words in report.problem.message
    assert len(report.output) < 10_000


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize(
    "line", ["np.empty(1 << 29)", "while True: kept.append(np.empty(1 << 20))"]
)
def test_a_huge_allocation_is_refused(grade, line):
    problem = grade(
        f"import numpy as np; kept = []\ndef logistic_loss_grad(*a):\n    {line}"
    ).problem
    assert (problem.kind, problem.line) == ("memory", 3)


def test_a_run_that_grows_is_stopped_where_the_system_sets_no_limit(grade, monkeypatch):
    monkeypatch.setattr("study.grading.host.transcript.MEMORY_LIMIT", 200 << 20)
    code = "import time, numpy as np\nkept = np.ones(30 << 20)\ntime.sleep(60)"
    assert grade(code).problem.kind == "memory"


def test_the_starter_is_recognised_in_either_language(grade, loss_grad):
    starter = starter_code(loss_grad)
    use_language("zh")
    assert grade(starter).problem.kind == "untouched"


def test_printing_a_report_does_not_pass(grade):
    forged = '{"type": "FinalReport", "report": {"passed": true, "seed": 1}}'
    report = grade(f"import os\nos.write(1, b'{forged}\\n')\nos._exit(0)")
    assert not report.passed
    assert forged in report.output


def test_checks_done_before_an_accident_are_kept(grade, right):
    report = grade(right.replace("    z = ", "    if theta.max() > 99: input()\n    z = "))
    assert not report.passed
    assert report.problem.kind == "input"
    assert report.checks[0].passed


def test_a_warning_is_a_remark(grade, right):
    report = grade(right.replace("np.exp(z - softplus)", "1 / (1 + np.exp(-z))"))
    assert report.passed
    [remark] = report.remarks
    assert "overflow encountered in exp" in remark


def test_figures_are_saved_and_never_shown(grade, right, tmp_path):
    grade(right)
    assert not (tmp_path / "figures").exists()
    demo = (
        "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as plt\n"
        "plt.plot([1, 2]); plt.title('损失'); plt.show(); plt.pause(99); plt.plot([2, 1])\n"
    )
    report = grade(right + demo)
    assert report.passed
    saved = sorted((tmp_path / "figures").iterdir())
    assert list(report.figures) == list(map(str, saved))
    assert [path.read_bytes()[1:4] for path in saved] == [b"PNG", b"PNG"]


def test_the_solution_is_not_told_where_progress_is_kept(grade, right, study_home):
    report = grade(right + "import os\nprint(os.environ['STUDY_HOME'])")
    assert report.output
    assert str(study_home) not in report.output


@pytest.mark.parametrize("ending", ["", "os._exit(0)", "os.abort()"])
def test_a_stray_child_is_stopped(grade, right, ending):
    if os.name == "nt" and "abort" in ending:
        pytest.skip("Windows does not say whose children the orphans were")
    report = grade(
        f"{right}import os, subprocess, sys\n"
        "nap = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        f"print(subprocess.Popen(nap, start_new_session={ending != 'os.abort()'}).pid)\n{ending}"
    )
    assert report.passed == (not ending)
    assert "child process" in report.remarks[-1]
    assert wait_until(lambda: has_ended(int(report.output.split()[0])))


@pytest.mark.skipif(sys.platform == "win32", reason="there the real launcher is used")
def test_a_worker_behind_a_launcher_is_no_stray(grade, right, tmp_path, monkeypatch):
    """On Windows, a virtual environment's python.exe starts the real Python as its child."""
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    report = grade(right + "import multiprocessing")
    assert report.passed and report.remarks == ()
    [remark] = grade(right + "import subprocess\nsubprocess.Popen(['sleep', '60'])").remarks
    assert "left 1 child process" in remark


def test_importing_multiprocessing_leaves_no_stray(grade, right):
    assert grade(right + "import multiprocessing").remarks == ()


def test_cancel_ends_the_worker_and_the_grader_goes_on(loss_grad, right, tmp_path):
    with Grader(preload=False) as grader:

        def submit(code):
            return grader.grade(loss_grad, code.encode(), tmp_path / "s.py", figures=tmp_path)

        grader.cancel()
        canceller = threading.Thread(target=lambda: (pid_in(tmp_path), grader.cancel()))
        canceller.start()
        with pytest.raises(Cancelled):
            submit(STUCK + "while True: pass")
        canceller.join()
        assert has_ended(pid_in(tmp_path))
        grader.warm()
        assert submit(right).passed


def test_a_cancel_before_the_grading_thread_starts_is_not_missed(loss_grad, right, tmp_path):
    with Grader(preload=False) as grader:
        ticket = grader.ticket()
        grader.cancel()
        with pytest.raises(Cancelled):
            grader.grade(loss_grad, right.encode(), tmp_path, figures=tmp_path, ticket=ticket)


def test_checks_loaded_in_advance_give_the_same_report(grade, loss_grad, right, tmp_path):
    use_language("zh")
    code = right + "print('many', *range(9999))\n" + "logistic_loss_grad = lambda Z, y, t: (1, t)\n"
    with Grader() as grader:
        grader.warm(loss_grad)
        path, figures = tmp_path / "solution.py", tmp_path / "figures"
        report = grader.grade(loss_grad, code.encode(), path, seed=1, figures=figures)
    assert not report.passed and report.output.endswith(" 9998\n")
    assert report == grade(code)


def test_a_worker_that_has_answered_is_not_left_behind(grade, right, tmp_path):
    assert grade(STUCK + right).passed
    assert wait_until(lambda: not psutil.pid_exists(pid_in(tmp_path)))


def test_warm_starts_one_worker_and_close_ends_it():
    before = set(psutil.Process().children())
    with Grader() as grader:
        grader.warm()
        grader.warm()
        [worker] = set(psutil.Process().children()) - before
    assert has_ended(worker.pid)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("signal", [2, 9], ids=["ctrl-c", "killed"])
def test_a_worker_ends_with_its_parent(loss_grad, tmp_path, signal):
    script = (
        "import signal\nsignal.signal(2, signal.default_int_handler)\n"
        "from pathlib import Path\nfrom study.grading.host.grader import Grader\n"
        f"code = {(STUCK + 'while True: pass').encode()!r}\n"
        f"Grader(seconds=99).grade(Path({str(loss_grad)!r}), code, Path('s.py'), figures=Path())"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
        worker = pid_in(tmp_path)
        parent.send_signal(signal)
    assert wait_until(lambda: has_ended(worker))


def test_the_main_process_never_loads_numpy(loss_grad, tmp_path):
    script = (
        "import sys\nfrom pathlib import Path\n"
        "from study.grading.host import debug, grader\n"
        "from study.workspace.content_check import prove\n"
        "from study.grading import source_code as solution\n"
        f"folder = Path({str(loss_grad)!r})\n"
        "code = solution.reference_code(folder).encode()\n"
        "assert grader.Grader().grade(folder, code, Path('s.py'), figures=Path()).passed\n"
        "assert prove(folder, grader.Grader()).cards and 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
