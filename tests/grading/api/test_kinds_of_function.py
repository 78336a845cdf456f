"""Small exercises whose arguments and results are more than arrays of floats."""

import sys

import numpy as np
import pytest

from study.grading.api.suite import Suite
from study.grading.checks import Function, Phrase, Pitfall, show
from study.grading.worker.verdict import grade_code

PAIR = Phrase("first", "第一项"), Phrase("second", "第二项")


@pytest.fixture
def grade(monkeypatch, tmp_path):
    (tmp_path / "starter.py").touch()
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def grade(function, body):
        code = f"import numpy as np\ndef {function.name}({', '.join(function.parameters)}): {body}"
        return grade_code(Suite(tmp_path, [function], []), code, tmp_path / "mine.py", 0)

    return grade


def verdict(report):
    return "right" if report.passed else " ".join(m.id for m in report.mistakes) or "wrong"


def numbers(rng, size):
    return (rng.normal(size=size),)


def changes(x):
    return np.append(np.nan, np.diff(x))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return [float('nan'), *(x[1:] - x[:-1])]", "right"),
        ("return np.append(0, np.diff(x))", "wrong"),
        ("return x * np.nan", "wrong"),
        ("return np.append(np.nan, x[:-1] - x[1:])", "sign-flipped"),
    ],
)
def test_a_nan_must_stand_just_where_the_references_does(grade, body, expected):
    assert verdict(grade(Function(changes, numbers, gives_nan=True), body)) == expected


def test_a_nan_that_the_author_did_not_mean_is_the_exercises_fault(grade):
    with pytest.raises(ValueError, match="the reference gives nan for x = "):
        grade(Function(changes, numbers), "return x")


def ends(x):
    return x.min(), x.max()


def test_swapped_results_of_one_shape_are_named(grade):
    function = Function(ends, numbers, returns=PAIR)
    assert verdict(grade(function, "return max(x), min(x)")) == "results-swapped"
    assert verdict(grade(function, "return max(x), max(x)")) == "wrong"


def above(x):
    return np.flatnonzero(x > x.mean()), x[x > x.mean()]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return [i for i, v in enumerate(x) if v > x.mean()], x[x > x.mean()]", "right"),
        ("return np.flatnonzero(x > 0), x[x > 0]", "about-zero"),
        ("return np.flatnonzero(x > x.mean()) + 1, x[x > x.mean()]", "wrong"),
    ],
)
def test_indices_and_lengths_that_depend_on_the_data(grade, body, expected):
    function = Function(above, lambda rng, size: (rng.normal(0.5, 1, size),), returns=PAIR)
    function.wrong(Pitfall("about-zero", "Above what?", "高于什么？"))(
        lambda x: (np.flatnonzero(x > 0), x[x > 0])
    )
    assert verdict(grade(function, body)) == expected


def centre(x, kind, weights):
    return sum(weights) * getattr(np, kind)(x)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return sum(weights) * (x.mean() if kind == 'mean' else np.median(x))", "right"),
        ("return sum(weights) * x.mean()", "ignores-argument"),
        ("return getattr(np, kind)(x)", "ignores-argument"),
        ("weights.append(0); return sum(weights) * getattr(np, kind)(x)", "changes-input"),
    ],
)
def test_strings_and_lists_as_settings(grade, body, expected):
    def example(rng, size):
        return rng.normal(size=size), str(rng.choice(["mean", "median"])), rng.random(2).tolist()

    function = Function(centre, example, settings=("kind", "weights"))
    assert verdict(grade(function, body)) == expected


def held_out(stat, x):
    return stat(x[1:])


def total(rows):
    return rows.sum()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return stat(x[1:])", "right"),
        ("return stat(rows=x[1:])", "right"),
        ("return stat(x) - x[0]", "wrong"),
    ],
)
def test_a_check_sees_what_a_function_was_called_with(grade, body, expected):
    function = Function(held_out, lambda rng, size: (total, rng.normal(size=size)))

    @function.check("Unseen")
    def unseen(trial):
        [(rows,)] = trial.calls_to("stat", function, total, np.array([5.0, 6, 7]))
        trial.expect(5 not in rows, "It saw 5.", tried="x", expected="[6, 7]", got=show(rows))

    assert verdict(grade(function, body)) == expected


def test_a_named_library_class_earns_a_remark_and_ones_own_class_does_not(grade):
    function = Function(total, numbers, ready_made=("Polynomial", "ABCPolyBase"))
    report = grade(function, "return np.polynomial.Polynomial(rows)(1)")
    assert report.passed and "ABCPolyBase (numpy)" in report.remarks[0]
    own = "return Polynomial().at(rows)\nclass Polynomial:\n def at(self, rows): return sum(rows)"
    assert grade(function, own).remarks == ()
