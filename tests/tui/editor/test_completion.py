import sys

import pytest

from study.tui.editor.completion import offer_at

START = """\
import numpy as np
import scipy.special
from scipy import linalg
def other(hidden): broken here
class Model:
    def __init__(self, rate=0.1):
        self.losses = []
def f(X, z: float | np.ndarray, rng: np.random.Generator, label: str):
    """
END = "\n\ndef later(a, b=(1, 2)) -> list[float]:\n    inner = 1\n"


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("np.", "logaddexp"),
        ("scipy.special.", "expit"),
        ("linalg.", "cho_solve"),
        ("from scipy.special import expit, ", "logit"),
        ("import scipy.", "stats"),
        ("z.", "reshape"),
        ("w = np.zeros(3)\n    w.", "reshape"),
        ("w = 1 / (1 + np.exp(-z))\n    return w[0].T.", "reshape"),
        ("(X @ X).sum(axis=0).", "reshape"),
        ("rng.", "normal"),
        ("np.random.default_rng(0).normal(size=3).", "reshape"),
        ("label.", "upper"),
        ("later(1).", "append"),
        ("Model().losses.", "append"),
        ("for i, row in enumerate(X):\n        ", "row"),
        ("", "later"),
        ("np.sum(X, ", "axis="),
    ],
)
def test_names_are_offered(code, name):
    assert name in offer_at(START + code, END).names


@pytest.mark.parametrize(
    "code",
    [
        "# np.",
        "'np.",
        "x = 1.",
        "def ",
        "unknown.",
        "from study.content.chapter.exercises.sigmoid.reference import ",
        "import study\n    study.",
    ],
)
def test_nothing_is_offered(code):
    assert not offer_at(START + code, END).names


def test_other_functions_keep_their_names():
    assert not {"hidden", "inner", "rate"} & set(offer_at(START, END).names)


@pytest.mark.parametrize(
    ("code", "function", "parameter"),
    [
        ("np.sum(np.exp(X), ", "sum", "axis=None"),
        ("np.sum([1, 2, ", "sum", "a"),
        ("np.linalg.norm(X,\n        keepdims=", "norm", "keepdims=False"),
        ("np.maximum(0, np.exp(", "exp", "x"),
        ("print('a, b', 1, ", "print", "*args" if sys.version_info < (3, 15) else "*objects"),
        ("range(", "range", "stop"),
        ("range(1, 2, ", "range", "step"),
        ("later((1, 2), (", "later", "b=(1, 2)"),
        ("Model(", "Model", "rate=0.1"),
    ],
)
def test_the_signature_marks_the_current_parameter(code, function, parameter):
    offer = offer_at(START + code, END)
    assert (offer.function, offer.parameters[offer.current]) == (function, parameter)
