import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from study.language import tr, use_language
from study.second_process import shared


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_other_process_does_jobs_in_our_language_and_then_ends():
    use_language("zh")
    with shared([os.getpid, partial(tr, "yes", "是"), os.getppid], worthwhile=True) as jobs:
        until(lambda: jobs[0]() != os.getpid())
        other = jobs[0]()
        use_language("en")
        assert jobs[1]() == "是"
    until(lambda: not psutil.pid_exists(other))


def test_a_job_that_fails_there_fails_here():
    with shared([partial(int, "1"), partial(int, "x"), os.getpid], worthwhile=True) as jobs:
        until(lambda: jobs[2]() != os.getpid())
        assert jobs[0]() == 1
        with pytest.raises(ValueError, match="'x'"):
            jobs[1]()


def test_the_jobs_are_done_here_if_no_process_starts(monkeypatch):
    monkeypatch.setattr(sys, "executable", "absent")
    with shared([os.getpid] * 2, worthwhile=True) as jobs:
        assert [job() for job in jobs] == [os.getpid()] * 2


def test_nothing_is_left_behind_by_a_process_that_dies(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    code = """import os, study.second_process as second
with second.shared([os.getpid] * 2, worthwhile=True):
    os._exit(7)"""
    environment = os.environ | {"TMPDIR": str(temporary)}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 7
    until(lambda: not any(temporary.iterdir()))
