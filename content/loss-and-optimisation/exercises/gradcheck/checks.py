from collections.abc import Callable

import numpy as np

from study.grading.checks import (
    Arguments,
    Function,
    Messages,
    Probe,
    Trial,
)

from .reference import finite_difference as right

messages = Messages(__file__)

Objective = Callable[[np.ndarray], float]

ONE_SIDED = messages.mistake("one-sided-difference")


def cubes(theta: np.ndarray) -> float:
    """sum(theta³)"""
    return float(np.sum(np.asarray(theta) ** 3))


def tangled(theta: np.ndarray) -> float:
    """sin(1 + theta[0] + 2 theta[1] + …) + mean(theta³)"""
    # The 1 makes it neither odd nor even, so that no mirrored point can stand in for another.
    return float(np.sin(1 + np.dot(theta, np.arange(len(theta)) + 1)) + cubes(theta) / len(theta))


def ripple(theta: np.ndarray) -> float:
    """sin(1e6 theta[0]) / 1e6"""
    return float(np.sin(1e6 * theta[0]) / 1e6)


def example(rng: np.random.Generator, size: int) -> Arguments:
    # An eps this large tells one formula from another.
    return tangled, rng.uniform(-2, 2, size), round(rng.uniform(0.05, 0.25), 3)


difference = Function(
    right,
    example,
    returns=messages.phrases("gradient"),
    sizes=(1, 2, 3, 4, 6),
    settings=("eps",),
    card="central-difference",
    cards={
        "wrong-shape": "broadcast-trap",
        "changes-input": "in-place-update",
        "not-repeatable": "in-place-update",
    },
)


@difference.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(difference, cubes, np.array([1.0, -2.0]), 0.5)
    # Adding eps and taking it away again does not bring these back.
    trial.compare(difference, cubes, np.array([1e-20, 0.1, 0.0]), 0.3)


@difference.check(messages)
def default_eps(trial: Trial) -> None:
    trial.compare(difference, tangled, np.array([0.3, -0.7, 0.5]))
    trial.compare(difference, ripple, np.zeros(1))


@difference.check(messages)
def integer_theta(trial: Trial) -> None:
    trial.compare(difference, tangled, np.array([1, -2]), 0.25)
    trial.compare(difference, tangled, np.array([1, 0, -1]))


@difference.symptom(ONE_SIDED)
def is_blind_on_one_side(probe: Probe) -> bool:
    ramps = lambda t: max(t[0], 0.0), lambda t: min(t[0], 0.0), lambda t: 1.0
    above, below, flat = (abs(probe(f, np.zeros(1), 0.1)) for f in ramps)
    return bool(flat == 0 == min(above, below) and max(above, below) > 0.1)


@difference.symptom(messages.mistake("integer-truncation"))
def minds_the_type(probe: Probe) -> bool:
    floats, integers = (probe(tangled, np.array([1, -2], dtype), 0.25) for dtype in (float, int))
    return not np.allclose(floats, integers, equal_nan=True)


@difference.symptom(messages.mistake("several-coordinates"))
def moves_several(probe: Probe) -> bool:
    moved = []

    def watch(theta: np.ndarray) -> float:
        moved.append(np.sum(np.abs(np.asarray(theta) - 1) > 1e-9) * (np.shape(theta) == (3,)))
        return 0.0

    probe(watch, np.ones(3), 0.25)
    return max(moved) > 1


@difference.wrong(ONE_SIDED)
def forward(f: Objective, theta: np.ndarray, eps: float = 1e-6) -> np.ndarray:
    return np.array([f(theta + nudge) - f(theta) for nudge in eps * np.eye(len(theta))]) / eps


@difference.wrong(ONE_SIDED)
def backward(f: Objective, theta: np.ndarray, eps: float = 1e-6) -> np.ndarray:
    return forward(f, theta, -eps)


@difference.wrong(messages.mistake("times-eps"))
def without_brackets(f: Objective, theta: np.ndarray, eps: float = 1e-6) -> np.ndarray:
    return right(f, theta, eps) * eps**2


@difference.wrong("integer-truncation")
def truncates(f: Objective, theta: np.ndarray, eps: float = 1e-6) -> np.ndarray:
    return right(lambda at: f(at.astype(theta.dtype)), theta, eps)


@difference.wrong("several-coordinates")
def never_resets(f: Objective, theta: np.ndarray, eps: float = 1e-6) -> np.ndarray:
    return np.array([f(theta + e) - f(theta - e) for e in eps * np.tri(len(theta))]) / (2 * eps)


@difference.wrong("ignores-argument")
def fixed_eps(f: Objective, theta: np.ndarray, eps: float = 1e-6) -> np.ndarray:
    return right(f, theta, 1e-6)


@difference.wrong("wrong-default")
def other_default(f: Objective, theta: np.ndarray, eps: float = 1e-5) -> np.ndarray:
    return right(f, theta, eps)
