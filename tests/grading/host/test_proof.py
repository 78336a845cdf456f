"""An exercise on another subject, taken from the manual, in a folder of its own."""

import re
from pathlib import Path

import pytest

from study.grading.host.grader import Grader
from study.workspace.content_check import prove

MANUAL = Path(__file__).parents[3] / "docs" / "exercises.md"

# With the words in the code, and `borrow` for an import.
INLINE_CHECKS = """
import numpy as np

from study.grading.checks import Function, Pitfall, borrow

variance = Function(
    borrow(__file__, "reference.py").variance,
    example=lambda rng, size: (rng.normal(3, 2, size),),
    mean=True,
)


@variance.check("By hand", "手算")
def by_hand(trial):
    trial.compare(variance, np.array([1.0, 3.0]))


@variance.wrong(Pitfall("not-centred", "Distance from what?", "是到哪里的距离？"))
def mean_square(x):
    return np.mean(x**2)
"""


@pytest.fixture
def variance(tmp_path):
    folder = tmp_path / "我的 notes v1.2" / "exercises" / "variance"
    folder.mkdir(parents=True)
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    files = "starter.py", "reference.py", "checks.py", "checks.toml"
    for name, code in zip(files, blocks, strict=True):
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
        ("checks.py", "not-centred", "uncentred", "no mistakes.uncentred. (checks.py:16)"),
        ("checks.toml", "by-hand", "by-foot", "checks.toml: there is no phrases.by-hand"),
        ("checks.toml", ', zh = "手算"', "", "phrases.by-hand lacks zh"),
        ("checks.toml", 'en = "Distance from what?"', "", "mistakes.not-centred lacks en"),
        ("checks.toml", "[mistakes.", "[mistakes.unused]\nen = 'x'\n[mistakes.", "unused lacks zh"),
        ("checks.toml", 'en = "Dist', 'crad = "x"\nen = "Dist', "unknown field `crad`"),
        ("checks.toml", 'what?"', "what?”", "line 5"),
    ],
)
def test_each_fault_in_an_exercise_is_found(variance, file, old, new, words):
    edit(variance / file, old, new)
    [fault] = faults(variance)
    assert words in fault


def test_messages_may_be_saved_with_a_byte_order_mark_and_crlf(variance):
    path = variance / "checks.toml"
    path.write_text(path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert faults(variance) == []


def test_checks_with_their_words_in_the_code_need_no_data_file(variance, grade):
    (variance / "checks.toml").unlink()
    (variance / "checks.py").write_text(INLINE_CHECKS, encoding="utf-8")
    assert faults(variance) == []
    report = grade("def variance(x): return (x * x).mean()", folder=variance)
    assert report.checks[0].title == "By hand"
    assert [mistake.message for mistake in report.mistakes] == ["Distance from what?"]


@pytest.mark.parametrize(("same_as", "count"), [(None, 2), ("slip", 1)])
def test_two_mistakes_with_one_id_are_both_reported(variance, grade, same_as, count):
    (variance / "checks.py").write_text(
        INLINE_CHECKS
        + f"""
@variance.wrong(a=Pitfall("slip", "A", "甲"), b=Pitfall("slip", "B", "乙", same_as={same_as!r}))
def flawed(x, a=False, b=False):
    return x.var() + a + b * x[0]
""",
        encoding="utf-8",
    )
    report = grade("def variance(x): return x.var() + 1 + x[0]", folder=variance)
    assert [mistake.message for mistake in report.mistakes] == ["A", "B"][:count]


def test_the_learners_modules_and_the_chapters_do_not_clash(variance, grade, tmp_path):
    (variance.parents[1] / "shared.py").write_text("MEAN = True")
    edit(variance / "checks.py", "messages = ", "from ... import shared\nmessages = ")
    edit(variance / "checks.py", "mean=True", "mean=shared.MEAN")
    (tmp_path / "shared.py").write_text("def variance(x): return x.var()")
    assert grade("from shared import variance", folder=variance).passed
    problem = grade("from reference import variance", folder=variance).problem
    assert problem.kind == "missing-package"


def test_broken_checks_never_pass_a_solution(variance, grade):
    (variance / "checks.py").write_text("")
    report = grade("def variance(x): return x.var()", folder=variance)
    assert not report.passed
    assert report.problem.kind == "broken-exercise"


def test_the_cards_that_mistakes_point_to(variance):
    edit(variance / "checks.py", "mean=True", "card='spread', cards={'overflow': 'floats'}")
    edit(variance / "checks.toml", '距离？"', '距离？"\ncard = "centring"')
    assert proof(variance).cards == {"spread", "floats", "centring"}
