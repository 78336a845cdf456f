"""What a report shows of inputs and results."""

import numpy as np
import pytest

from study.grading.api.display import show


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.log(2), "0.693147"),
        (0.5 + 1e-14 * np.arange(2), "[0.5, 0.50000000000001]"),
        (np.array([1e-20, 1 - 1e-7]), "[1e-20, 0.9999999]"),
        (np.array([np.nan, -np.inf, -0.0]), "[nan, -inf, 0]"),
        (np.arange(25).reshape(5, 5), str(np.arange(25).reshape(5, 5).tolist())),
        (np.arange(80).reshape(40, 2), "[[0, 1], …, [78, 79]] of shape (40, 2)"),
        (np.arange(40), "[0, 1, 2, …, 39] of shape (40,)"),
    ],
)
def test_numbers_have_the_digits_that_tell_them_apart(value, text):
    assert show(value) == text


def test_a_failure_quotes_its_worst_entry_with_the_digits_that_differ(grade, right):
    first = grade(right.replace(", grad\n", ", grad + [2e-8, 1e-7]\n")).checks[0]
    assert first.message == "Your gradient[1] is -0.4999999, and should be -0.5."
    assert first.got == "loss = 0.6931472, gradient = [2e-08, -0.4999999]"


def test_rounding_noise_is_shown_as_zero(grade, right):
    report = grade(right.replace(", grad\n", ", grad + 5e-17\n"))
    assert report.checks[0].got == "loss = 0.693147, gradient = [0, -0.5]"
    [table] = [check.table for check in report.checks if check.table]
    assert {row[-1] for row in table[1:]} == {"negligible"}


def test_a_result_without_axes_is_called_one_number(grade, right):
    report = grade(right.replace("float(loss)", "[loss]"))
    assert "an array of shape (1,), and should be one number" in report.checks[0].message
    assert "where one number is asked for" in report.mistakes[0].message


def test_an_exception_takes_one_short_line_in_each_check(grade):
    report = grade("def logistic_loss_grad(Z, y, theta):\n    return 1 / 0")
    assert {check.got for check in report.checks} == {"ZeroDivisionError at line 2"}
