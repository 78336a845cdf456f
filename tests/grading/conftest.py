from pathlib import Path

import pytest

from study.grading.host.grader import Grader
from study.grading.source_code import reference_code

EXERCISES = Path(__file__).parents[2] / "content" / "logistic-decisions" / "exercises"


@pytest.fixture
def loss_grad():
    return EXERCISES / "loss-grad"


@pytest.fixture
def right(loss_grad):
    return reference_code(loss_grad)


@pytest.fixture
def grade(tmp_path, loss_grad):
    """Grades text or bytes in a real worker."""

    def grade(code, *, folder=loss_grad, seconds=30, seed=1, name="solution.py"):
        source = code if isinstance(code, bytes) else code.encode()
        with Grader(preload=False, seconds=seconds) as grader:
            return grader.grade(
                folder, source, tmp_path / name, seed=seed, figures=tmp_path / "figures"
            )

    return grade
