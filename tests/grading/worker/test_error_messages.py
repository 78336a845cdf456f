import sys

import pytest

from study.language import use_language

HEAD = "import numpy as np\ndef twice(a): print('noise'); return 2 * a\n"
HEAD += "def logistic_loss_grad(*_):\n    Z, y, 名 = np.ones((5, 2)), np.ones(5), np.ones(2)\n    "


@pytest.mark.parametrize(
    ("line", "shapes"),
    [
        ("Z @ y", {"Z": (5, 2), "y": (5,)}),
        ("名 = 1 + (Z.T @ (y - 1) + twice(y)) / 2", {"Z.T @ (y - 1)": (2,), "twice(y)": (5,)}),
        ("np.sum(np.dot(Z,\n        y))", {"Z": (5, 2), "y": (5,)}),
        ("(Z.T\n        .dot(名))", {"Z.T": (2, 5), "名": (2,)}),
        ("名 -= y", {"名": (2,), "y": (5,)}),
        ("y > 名", {"y": (5,), "名": (2,)}),
        ("np.concatenate([Z, y])", {"Z": (5, 2), "y": (5,)}),
        ("np.einsum('ij,j', Z, y)", {"Z": (5, 2), "y": (5,)}),
        ("np.linalg.solve(Z, y)", {"Z": (5, 2), "y": (5,)}),
        ("Z[0] = y", {"Z": (5, 2), "Z[0]": (2,), "y": (5,)}),
        ("y[:, 0]", {"y": (5,)}),
        ("y.sum(axis=1)", {"y": (5,)}),
        ("n, d = y.shape", {"y": (5,)}),
        ("y.shape[1]", {"y": (5,)}),
        ("if y > 0: pass", {"y": (5,)}),
        # From Python 3.12, a comprehension's variable is gone by the time its error is caught.
        (
            "[row @ y for row in Z]",
            {"row": (2,), "y": (5,)} if sys.version_info < (3, 12) else {"y": (5,)},
        ),
    ],
)
def test_a_shape_error_names_its_operands(grade_here, capsys, line, shapes):
    message = grade_here(HEAD + line).problem.message
    clauses = (f"`{code}` is an array of shape {shape}" for code, shape in shapes.items())
    assert message.split("\n")[1:] == [f"Here {', and '.join(clauses)}."]


def test_a_shape_error_in_chinese(grade_here):
    use_language("zh")
    assert "`Z` 是形状为 (5, 2) 的数组" in grade_here(HEAD + "Z @ y").problem.message


@pytest.mark.parametrize(
    ("use", "line"),
    [
        ("expit(1)", "from scipy.special import expit"),
        ("map(logsumexp, [])", "from scipy.special import logsumexp"),
        ("xlogy(1, 1)", "from scipy.special import xlogy"),
        ("np.exp(1)", "import numpy as np"),
        ("numpy.exp(1)", "import numpy"),
        ("math.exp(1)", "import math"),
        ("exp(1)", "from numpy import exp"),
        ("deepcopy(1)", "from copy import deepcopy"),
        ("2 * gamma", None),
        ("abs(time)", None),
        ("sigmoid(1)", None),
    ],
)
def test_a_known_name_gets_its_import_line(grade_here, use, line):
    message = grade_here(f"def logistic_loss_grad(*_):\n    {use}").problem.message
    assert message.endswith(f": {line}" if line else "is not defined")


def test_only_a_known_package_is_to_be_installed(grade_here, tmp_path):
    (tmp_path / "helper.py").touch()
    message = grade_here("import helpers").problem.message
    assert "helpers.py beside" in message and "helper.py." in message
    assert "install" not in message.replace(str(tmp_path), "")
    package = grade_here("raise ModuleNotFoundError(name='sklearn')").problem
    assert package.message.endswith(" scikit-learn")


def test_a_rebound_name_is_not_called_undefined(grade_here, right):
    problem = grade_here(right + "logistic_loss_grad = 0.5\n").problem
    assert "no longer a function" in problem.message
    assert problem.line == right.count("\n") + 1
    assert "twice is no longer" in grade_here(HEAD + "twice(1)\ntwice = twice(1)").problem.message
    assert "hides the twice" in grade_here(HEAD + "twice = twice(1)").problem.message
