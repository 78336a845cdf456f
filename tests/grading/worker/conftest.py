import sys

import pytest

from study.grading.api.suite import load_suite
from study.grading.worker.verdict import grade_code


@pytest.fixture
def grade_here(tmp_path, loss_grad, monkeypatch):
    """Grades in this process, which is much faster than starting a worker."""
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def grade(code, exercise="loss-grad", name="solution.py"):
        [folder] = loss_grad.parents[2].glob(f"*/exercises/{exercise}")
        return grade_code(load_suite(folder), code, tmp_path / name, 1)

    yield grade
    sys.modules.pop("mine", None)
    sys.modules.pop("reference", None)
