"""An exercise on another subject, taken from the manual, in a folder of its own."""

import re
from pathlib import Path

import pytest

from study.grading.host.grader import Grader
from study.grading.host.proof import prove

MANUAL = Path(__file__).parents[3] / "docs" / "exercises.md"


@pytest.fixture
def variance(tmp_path):
    folder = tmp_path / "我的 notes" / "variance"
    folder.mkdir(parents=True)
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    for name, code in zip(["starter.py", "reference.py", "checks.py"], blocks, strict=True):
        (folder / name).write_text(code, encoding="utf-8")
    return folder


def proof(folder):
    with Grader(preload=False) as grader:
        return prove(folder, grader)


def faults(folder):
    return proof(folder).faults


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")


def test_the_manuals_example_is_sound(variance):
    assert faults(variance) == []


@pytest.mark.parametrize(
    ("body", "mistakes"),
    [
        ("return x.var()", []),
        ("return x.var(ddof=1)", ["wrong-divisor"]),
        ("return (x * x).sum()", ["not-centred", "sum-not-mean"]),
        ("x -= x.mean(); return x @ x / len(x)", ["changes-input"]),
    ],
)
def test_general_mistakes_come_free(variance, grade, body, mistakes):
    report = grade(f"def variance(x):\n    {body}", folder=variance)
    assert report.passed == (not mistakes)
    assert [mistake.id for mistake in report.mistakes] == mistakes


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("starter.py", "raise NotImplementedError", "return x.var()", "starter.py passes"),
        ("reference.py", "x.mean()", "np.random.rand()", "reference.py fails"),
        ("checks.py", "np.mean(x**2)", "x.var()", "mean_square passes"),
        ("checks.py", "np.mean(x**2)", "np.mean(x**2, keepdims=True)", "should be named"),
        ("checks.py", "mean=True", "mean=Ture", "'Ture' is not defined (checks.py:8)"),
        ("checks.py", "trial.compare(variance, ", "(", "must call trial.compare"),
    ],
)
def test_each_fault_in_an_exercise_is_found(variance, file, old, new, words):
    edit(variance / file, old, new)
    [fault] = faults(variance)
    assert words in fault


def test_a_missing_file_is_a_fault(variance):
    (variance / "starter.py").unlink()
    assert faults(variance) == ["The exercise has no starter.py."]


def test_broken_checks_never_pass_a_solution(variance, grade):
    (variance / "checks.py").write_text("")
    report = grade("def variance(x): return x.var()", folder=variance)
    assert not report.passed
    assert report.problem.kind == "broken-exercise"


def test_the_cards_that_mistakes_point_to(variance):
    edit(variance / "checks.py", "mean=True", "card='spread', cards={'overflow': 'floats'}")
    edit(variance / "checks.py", '距离？"', '距离？", "centring"')
    assert proof(variance).cards == {"spread", "floats", "centring"}
