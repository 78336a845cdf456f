import json
from pathlib import Path

import pytest

from study.grading.cells import CodePlace, place_of
from study.grading.host.grader import Grader
from study.grading.notebook import notebook_code

WRONG = "def logistic_loss_grad(Z, y, theta):\n    return 0, theta"


def assembled(*cells):
    """A Markdown cell comes first, so the first of these is cell 2."""
    listed = [{"cell_type": "code", "source": cell} for cell in cells]
    data = json.dumps({"cells": [{"cell_type": "markdown"}, *listed]})
    return notebook_code(data.encode(), Path())


@pytest.fixture
def grade_cells(grade_here):
    return lambda *cells: grade_here(assembled(*cells), name="work.ipynb")


@pytest.mark.parametrize(
    "before", ["", "\n%%time", "!echo a \\\n b", "# %% [7]", "a = 1\rb = 2", "a = '\x0c\u2028'"]
)
def test_a_line_keeps_its_place_in_its_cell(before):
    code = assembled("x = 1\n\n", "%%bash\nls\nls", before + "\nhere")
    line = code.split("\n").index("here") + 1
    expected = before.count("\n") + before.count("\r") + 2
    assert place_of(code, Path("a.ipynb"), line) == CodePlace(expected, 4)
    assert place_of(code, Path("a.py"), line) == CodePlace(line)


@pytest.mark.parametrize(
    "scratch",
    [
        "1 / 0",
        "print(x",
        "import numpy as np\nnp.ones(3，)",
        "import no_such_module\nimport numpy as np",
        "Z = open('absent.csv')\nz = Z.T",
        "exit()",
        "return 1",
        "logistic_loss_grad(1)",
    ],
)
def test_a_broken_scratch_cell_fails_nothing(grade_cells, right, scratch):
    report = grade_cells(scratch, right, scratch)
    assert report.passed, report.problem
    assert report.remarks[-1].endswith("2, 4.")


def test_definitions_after_an_error_run_but_nothing_else_in_that_cell(grade_cells, right, capsys):
    assert grade_cells(f"import no_such_module\nprint('unsafe')\n{right}").passed
    assert capsys.readouterr().out == ""


def test_the_last_definition_counts(grade_cells, right):
    assert grade_cells(WRONG, right).passed
    assert grade_cells(WRONG + " +", right).passed
    assert not grade_cells(right, WRONG).passed
    assert not grade_cells(right, "1 / 0\n" + WRONG).passed
    problem = grade_cells(right, WRONG + " +").problem
    assert (problem.kind, problem.cell, problem.line) == ("syntax", 3, 2)
    assert "cell 3, line 2" in problem.message


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["\nONE = 1 / 0"], "ZeroDivisionError"),
        (["\nhalf = 1 / 0", "ONE = 2 * half"], "ZeroDivisionError"),
        (["ONE = 1\nONE = (1"], "never closed"),
        (["ONE = [1]\nONE[0] = 1 / 0"], "ZeroDivisionError"),
        (["\nfrom no_such_module import ONE"], "no_such_module.py"),
    ],
)
def test_a_broken_cell_that_is_needed_is_reported(grade_cells, right, cells, words):
    problem = grade_cells(*cells, right.replace("Z @ theta", "Z @ theta * ONE")).problem
    assert (problem.cell, problem.line) == (2, 2)
    assert words in problem.message


def test_errors_and_warnings_give_the_cell(grade_cells):
    body = "def logistic_loss_grad(Z, y, theta):\n    np.log(0)\n    return np.ones(7) @ theta"
    report = grade_cells("import numpy as np", "oops(", body)
    assert report.problem.trace.startswith("work.ipynb, cell 4, line 3")
    assert "shape (7,)" in report.problem.message
    assert report.checks[0].got == "ValueError at cell 4, line 3"
    assert "cell 4, line 2" in report.remarks[0]


def test_cells_run_as_in_jupyter(grade_cells, right):
    report = grade_cells("from __future__ import annotations", "  def f(a: Later): 1", right)
    assert report.passed and not report.remarks


def test_a_cell_that_saves_a_lost_result_leaves_the_file_alone(grade_cells, right, tmp_path):
    saved = tmp_path / "model.txt"
    saved.write_text("trained")
    assert grade_cells("model = 1 / 0", f"open({str(saved)!r}, 'w').write(model)", right).passed
    assert saved.read_text() == "trained"


def test_a_faulty_line_is_found_beside_a_broken_scratch_cell(loss_grad, right, tmp_path):
    code, path = assembled("oops(", right.replace("p - y", "p + y")), tmp_path / "work.ipynb"
    with Grader(preload=False) as grader:
        first, *_ = grader.locate(loss_grad, code.encode(), path, seed=1, seconds=30)
    assert "p + y" in first.source
    assert place_of(code, path, first.line).cell == 3
