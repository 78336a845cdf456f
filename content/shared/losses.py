"""The ways to get a logistic loss or its gradient wrong, shared by the exercises that have one."""

from collections.abc import Callable, Iterator

import numpy as np

from study.grading.checks import (
    Arguments,
    Function,
    Messages,
    Probe,
    Trial,
    borrow,
    show,
)

from . import cut_offs, data

messages = Messages(__file__)

gradcheck = borrow(__file__, "../loss-and-optimisation/exercises/gradcheck/reference.py")

# What teaches the mistakes that the grader knows by itself.
CARDS = {
    "sum-not-mean": "mean-loss",
    "wrong-divisor": "mean-loss",
    "sign-flipped": "nll-sign",
    "overflow": "stable-loss",
    "wrong-shape": "broadcast-trap",
    "changes-input": "in-place-update",
    "not-repeatable": "in-place-update",
}

CLIPPED = messages.mistake("clipped")
MISSING_TERM = messages.mistake("missing-term")
EXTRA_DERIVATIVE = messages.mistake("extra-derivative")
EXTRA_INTERCEPT = messages.mistake("extra-intercept")
HIDDEN_PENALTY = messages.mistake("hidden-penalty")
BROADCAST = messages.mistake("broadcast")
LOGIT_NEGATED = messages.mistake("logit-negated")
ROW_SWITCHES = {
    "positives_only": MISSING_TERM,
    "negatives_only": MISSING_TERM,
    "squashed": EXTRA_DERIVATIVE,
    "negated": LOGIT_NEGATED,
}


def sigmoid(z: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -z))


def per_row(
    z: np.ndarray,
    y: np.ndarray,
    positives_only: bool = False,
    negatives_only: bool = False,
    squashed: bool = False,
    negated: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's loss and its derivative in the logit, with the mistakes of ROW_SWITCHES."""
    z = -z if negated else z
    p = sigmoid(z)
    counts = y if positives_only else 1 - y if negatives_only else 1
    return counts * (np.logaddexp(0, z) - y * z), counts * (p - y) * (
        p * (1 - p) if squashed else 1
    )


def plateau(loss_at: Callable[[float], float]) -> dict[str, float] | None:
    """Does the loss of a wrong row climb with the logit at first, and then stop?"""
    two, three, four, large, larger = (float(loss_at(z)) for z in (2, 3, 4, 900, 1000))
    climbs = abs(four - three) > 0.85 * abs(three - two) > 0
    flat = np.isfinite(large) and abs(larger - large) <= 1e-9 * abs(large)
    return {"loss": larger} if climbs and flat else None


def has_intercept_twice(got: np.ndarray, right: np.ndarray) -> bool:
    """Is it, up to a factor, the right gradient or Hessian of a Z with a second column of ones?"""
    places = (np.ix_(*[order] * right.ndim) for order in ([0, 0, 1], [0, 1, 0]))
    return any(np.allclose(got / got.flat[0], right[at] / right.flat[0]) for at in places)


def has_a_penalty(probe: Probe, *settings: float) -> bool:
    """Is it right, up to a factor, but for a term that grows with theta whatever the data?"""

    def surplus(x: list[float], y: list[int]) -> np.ndarray:
        # The last feature is always 0, so its slope can be huge without moving a logit.
        rows = data.with_intercept(x, np.zeros(len(x))), np.array(y)
        (loss, grad), (right_loss, right_grad), got, right = (
            answer(*rows, theta, *settings)
            for theta in (np.zeros(3), np.array([0.3, -0.7, 1000]))
            for answer in (probe, probe.expected)
        )
        return np.append(
            got[0] * right_loss / loss - right[0], got[1] * right_grad[1] / grad[1] - right[1]
        )

    one = surplus([-1, 0.5, 2, 3, 1], [0, 1, 1, 0, 1])
    other = surplus([2, -2, 1, 0, -1.5], [1, 0, 0, 0, 1])
    grows = one[0] > 1e-9 or 1e-10 < one[-1] < 990
    return bool(grows and np.allclose(one, other, rtol=1e-6, atol=1e-5 * np.abs(one).max()))


def compare_gradients(
    trial: Trial, grad: np.ndarray, numerical: np.ndarray, theta: np.ndarray
) -> None:
    gaps = np.abs(grad - numerical)
    errors = gaps / np.maximum(np.maximum(np.abs(grad), np.abs(numerical)), 1e-300)
    # The differences have an error of their own, and a figure for that would only mislead.
    agrees = gaps <= 1e-6
    verdicts = [
        messages.text("negligible") if agrees[j] else f"{errors[j]:.1e}" for j in range(len(theta))
    ]
    trial.table = [
        ("", *map(messages.text, ("your-gradient", "numerical", "relative-error"))),
        *(
            (f"theta[{j}]", f"{grad[j]:.6f}", f"{numerical[j]:.6f}", verdicts[j])
            for j in range(len(theta))
        ),
    ]
    trial.expect(
        agrees.all(),
        messages.text("gradients-apart", gap=f"{gaps.max():.3g}"),
        tried=messages.text("random-rows", theta=show(theta)),
        expected=show(numerical),
        got=show(grad),
    )


def add_loss_checks(function: Function, *settings: float) -> None:
    """For any `f(Z, y, theta, *settings) -> (loss, grad)`."""

    @function.check(messages)
    def gradient_check(trial: Trial) -> None:
        Z, y, theta = data.ordinary(trial.rng, 40)
        _, grad = trial.call(function, Z, y, theta, *settings)
        differences = gradcheck.finite_difference(
            lambda t: function.reference(Z, y, t, *settings)[0], theta
        )
        compare_gradients(trial, grad, differences, theta)

    @function.check(messages)
    def awkward_data(trial: Trial) -> None:
        for case in data.awkward():
            trial.compare(function, *case, *settings)

    @function.check(messages, extreme=True)
    def extreme_logits(trial: Trial) -> None:
        for case in data.extreme():
            trial.compare(function, *case, *settings)

    def single_rows(logit: float) -> Iterator[Arguments]:
        # The logit is all intercept, so that no penalty is added to the loss.
        for label, sign in (1, 1), (0, -1), (0, 1), (1, -1):
            yield (
                data.with_intercept([0]),
                np.array([label]),
                np.array([sign * logit, 0]),
                *settings,
            )

    cut_offs.add_sweep(function, single_rows)

    @function.symptom(CLIPPED)
    def stops_climbing(probe: Probe) -> object:
        def wrong_rows(label: int) -> Callable[[float], float]:
            y, theta = np.array([label, label]), np.array([0.0, 1 - 2 * label])
            return lambda z: probe(data.with_intercept([z, z]), y, theta, *settings)[0]

        return plateau(wrong_rows(0)) or plateau(wrong_rows(1))

    @function.symptom(messages.mistake("clipped-gradient"), edge=True)
    def keeps_pushing(probe: Probe) -> bool:
        def slope_at(z: float) -> float:
            Z = data.with_intercept([-z, z])
            return probe(Z, data.PAIR_Y, np.array([0.0, 1.0]), *settings)[1][1]

        # What is left of p - y. In a difference, a penalty's gradient drops out.
        near, far = (abs(slope_at(z + 100) - slope_at(z)) / 100 for z in (700, 900))
        return bool(1e-11 < far < 0.02 and np.isclose(near, far, rtol=1e-4, atol=0))

    @function.symptom(EXTRA_INTERCEPT)
    def takes_a_longer_theta(probe: Probe) -> bool:
        Z, y = data.NOTES_Z, data.NOTES_Y
        right = function.reference(Z, y, np.zeros(2), *settings)[1]
        return has_intercept_twice(probe(Z, y, np.zeros(3), *settings)[1], right)
