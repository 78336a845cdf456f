import inspect

import pytest

from study.course.sources import BUILT_IN
from study.grading.api.suite import load_suite

PAGE = '''
def mean_loss(Z, y, theta):
    """Z has an intercept column."""
    z = Z @ theta
    return float(np.mean(np.logaddexp(0, z) - y * z)), Z.T @ (expit(z) - y) / len(Z)

def descend(Z, y, rate=.1, steps=300):
    theta, losses = np.zeros(Z.shape[1]), []
    for _ in range(steps):
        loss, slope = mean_loss(Z, y, theta)
        losses.append(loss)
        theta -= rate * slope
    return theta, np.asarray(losses)
'''
REWRITE = """
from scipy.special import expit

def mean_loss(Z, y, theta):
    z = Z.dot(theta)
    loss = np.logaddexp(0, np.where(y == 1, -z, z)).mean()
    slope = Z.T @ (expit(z) - y) / len(y)
    return loss, slope.reshape(-1, 1)
"""


def test_a_function_like_the_courses_gets_its_named_mistakes_and_its_line(practice):
    exercise = practice(PAGE, "mean_loss")
    assert [check for check in exercise.grade(REWRITE).checks if not check.passed] == []
    summed = REWRITE.replace(" / len(y)", "")
    report = exercise.grade(summed)
    assert [mistake.id for mistake in report.mistakes] == ["sum-not-mean"]
    assert exercise.faulty_lines(summed)[0] == "slope = Z.T @ (expit(z) - y)"


def test_a_rewrite_need_not_pass_a_course_check_that_the_notes_fail(practice):
    naive = """
        def cost(X, y, w):
            p = 1 / (1 + np.exp(-X @ w))
            return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), X.T @ (p - y) / len(y)
    """
    exercise = practice(naive, "cost")
    assert exercise.grade(naive).passed
    assert len(exercise.outcome.notices) == 1


def test_a_known_mistake_in_the_notes_is_pointed_out(practices):
    notes = """
        def cost(w, X, y):
            z = X @ w
            return np.mean(np.logaddexp(0, z) - y * z), X.T @ (expit(z) - y)

        def squash(z):
            return np.tanh(z)
    """
    faulty, other = practices(notes, "cost", "squash")
    assert "1/n" in " ".join(faulty.outcome.notices)
    assert other.outcome.notices == ()


def test_a_page_is_graded_whole_and_its_run_record_is_the_example(practice):
    record = '{"theta": [0.3184732197603453, 1.3411988071129484], "loss": 0.6931471805599453}'
    exercise = practice(PAGE, ("mean_loss", "descend"), run_record=record)
    assert exercise.outcome.graded == ("mean_loss", "descend")
    assert "run record" in exercise.outcome.example
    assert "0.318473" in exercise.outcome.example
    assert exercise.grade("from scipy.special import expit\n" + PAGE).passed
    assert not exercise.grade(REWRITE).passed


def test_a_run_record_that_cannot_be_reproduced_is_no_example(practice):
    exercise = practice(PAGE, "descend", run_record="0.1234567891 0.9876543219")
    assert exercise.outcome.graded
    assert "run record" not in exercise.outcome.example


def test_a_function_for_the_gradient_alone_gets_its_named_mistakes(practice):
    notes = "def slope(w, X, y): return X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y)"
    exercise = practice(notes, "slope")
    assert exercise.grade(notes.replace("X.T @", "np.transpose(X) @")).passed
    report = exercise.grade(notes.replace(" / len(y)", ""))
    assert [mistake.id for mistake in report.mistakes] == ["sum-not-mean"]


def test_notes_that_take_no_care_against_overflow_ask_none_of_a_rewrite(practice):
    exercise = practice("def squash(z): return 1 / (1 + np.exp(-z))", "squash")
    assert exercise.grade("def squash(z): return np.exp(z) / (1 + np.exp(z))").passed
    assert exercise.grade("def squash(z): return 1 / (1 + np.exp(z))").mistakes


def test_a_function_with_another_purpose_is_no_mistake_in_the_courses(practices):
    # The course lists both behaviours among the mistakes of its `cross_entropy`.
    body = "p = np.exp(z) / np.exp(z).sum(0); return -np.log(p[np.arange(len(y)), y]).mean()"
    notes = f"def cross_entropy(z, y): {body}\ndef column_loss(z, y): {body}\n"
    calls = "".join(
        f"{name}(np.array([[1., 2], [.5, 3], [2, 0]]), np.array([0, 1, 1]))\n"
        for name in ("cross_entropy", "column_loss")
    )
    faulty, other = practices(notes + calls, "cross_entropy", "column_loss")
    assert (len(faulty.outcome.notices), other.outcome.notices) == (1, ())


def test_a_plain_inverse_is_as_right_as_the_notes_pseudo_inverse(practice):
    notes = "def fit(X, y): return np.linalg.pinv(X.T @ X) @ X.T @ y"
    exercise = practice(notes, "fit")
    assert exercise.grade(notes.replace("pinv", "inv")).passed
    assert not exercise.grade(notes.replace("np.linalg.pinv", "")).passed


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "checks", sorted(BUILT_IN.glob("*/exercises/*/checks.py")), ids=lambda path: path.parent.name
)
def test_no_reference_of_the_course_is_taken_for_a_mistake_in_another(practices, checks):
    functions = [each.reference for each in load_suite(checks.parent).functions]
    for function in functions:
        [exercise] = practices(inspect.getsource(inspect.getmodule(function)), function.__name__)
        assert exercise.outcome.notices == ()
