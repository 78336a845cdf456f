"""`study submit` forks its worker, which must behave as one that is started afresh."""

import json
import os
import subprocess
import sys

import pytest

SURROUNDINGS = """\
import os, sys
print("中文", os.environ["STUDY_HOME"], os.getsid(0) == os.getpid(), sys.stdin.read())
print(os.environ["OPENBLAS_NUM_THREADS"], sys.path[1:])
"""


@pytest.mark.parametrize(
    "code",
    [SURROUNDINGS, "x = 1\ninput()\n", "import os\nos.kill(os.getpid(), 15)\n"],
    ids=["surroundings", "input", "killed"],
)
def test_a_forked_worker_reports_what_a_fresh_one_does(code, tmp_path):
    (tmp_path / "a.py").write_text(code, "utf-8")

    def submit(*options):
        command = "-m", "study", "submit", "sigmoid", "a.py", "--json", "--seed", "1"
        environment = os.environ | {"STUDY_HOME": str(tmp_path / "home")}
        done = subprocess.run(
            [sys.executable, *options, *command], cwd=tmp_path, env=environment, capture_output=True
        )
        report = json.loads(done.stdout)
        return report["problem"], report["output"]

    # A process with warning options is not forked.
    assert submit() == submit("-Wignore")
