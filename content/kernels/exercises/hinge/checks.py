import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import data
from . import reference

messages = Messages(__file__)

Result = tuple[float, np.ndarray]

MISCLASSIFIED = messages.mistake("only-misclassified")
INTERCEPT = messages.mistake("penalised-intercept")
SUMMED = messages.mistake("summed")
HALF = messages.mistake("half")
NO_PENALTY = messages.mistake("penalty-missing")

Z, Y = data.with_intercept([-3, -1, 1, 3]), np.array([0, 0, 1, 1])
THETA = np.array([0.25, 0.5])
# In each, one row has a margin of exactly 1: first a positive one, then a negative one.
AT_THE_CORNER = [(Z, Y, np.array([intercept, 0.75]), 0.5) for intercept in (0.25, -0.25)]


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Rows that are wrong, barely right and safely right, and none near where those meet."""
    while True:
        Z, y, theta = data.ordinary(rng, rows)
        margins = (2 * y - 1) * (Z @ theta)
        clear = min(abs(margins).min(), abs(abs(margins) - 1).min()) > 1e-3
        if clear and len(set(np.digitize(margins, [0, 1]))) == 3:
            return Z, y, theta, round(rng.uniform(0.2, 0.8), 2)


PLAIN = example(np.random.default_rng(0), 17)

hinge = Function(
    reference.hinge_loss_grad,
    example,
    returns=messages.phrases("loss", "grad"),
    sizes=(4, 5, 9, 13, 17, 40),
    settings=("lam",),
    card="ker-hinge",
)


@hinge.check(messages)
def by_hand(trial: Trial) -> None:
    for lam in 0.0, 2.0:
        for theta in THETA, -THETA, np.zeros(2):
            trial.compare(hinge, Z, Y, theta, lam)


@hinge.check(messages)
def all_safe(trial: Trial) -> None:
    trial.compare(hinge, Z, Y, np.array([0.5, 2]), 0.5)


@hinge.check(messages)
def far_on_the_wrong_side(trial: Trial) -> None:
    trial.compare(hinge, Z * [1, 1000], np.array([0, 1, 1, 1]), np.array([3.0, -2000]), 0.001)


@hinge.check(messages)
def small_shapes(trial: Trial) -> None:
    for rows in slice(1, 2), slice(0, 2), slice(2, 4), slice(1, 3):
        trial.compare(hinge, Z[rows], Y[rows], THETA, 0.5)
    trial.compare(hinge, Z[1:, :1], Y[1:], THETA[:1], 0.5)


@hinge.check(messages)
def margin_of_one(trial: Trial) -> None:
    for case in AT_THE_CORNER:
        trial.compare(hinge, *case)
    trial.compare(hinge, Z, Y, np.array([0, 1 - 2**-35]), 0.5)


@hinge.symptom(messages.mistake("corner"), edge=True)
def counts_the_corner(probe: Probe) -> bool:
    return probe.is_right(*PLAIN) and any(
        not np.allclose(probe(*case)[1], probe.expected(*case)[1]) for case in AT_THE_CORNER
    )


@hinge.wrong("corner")
def corner_included(Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> Result:
    loss, grad = reference.hinge_loss_grad(Z, y, theta, lam)
    signs = 2 * y - 1
    return loss, grad - Z.T @ (signs * (signs * (Z @ theta) == 1)) / len(y)


@hinge.wrong(
    labels=messages.mistake("labels"),
    wrong_only=MISCLASSIFIED,
    wrong_pull=MISCLASSIFIED,
    intercept=INTERCEPT,
    summed=SUMMED,
    summed_pull=SUMMED,
    uphill=messages.mistake("pull-reversed"),
    no_half=HALF,
)
def flawed(Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, **on: bool) -> Result:
    signs = y if "labels" in on else 2 * y - 1
    margins = signs * (Z @ theta)
    costly = margins < (0 if "wrong_only" in on else 1)
    pulling = margins < 0 if "wrong_pull" in on else costly
    w = theta if "intercept" in on else np.r_[0, theta[1:]]
    n = 1 if "summed" in on else len(y)
    loss = (1 - margins) @ costly / n + lam * (w @ w) / (1 if "no_half" in on else 2)
    pull = Z.T @ (signs * pulling) / (1 if "summed_pull" in on else n)
    return loss, lam * w + (pull if "uphill" in on else -pull)


@hinge.wrong(
    in_loss=INTERCEPT,
    in_grad=INTERCEPT,
    none_in_loss=NO_PENALTY,
    none_in_grad=NO_PENALTY,
    doubled=HALF,
)
def flawed_penalty(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, **on: bool
) -> Result:
    loss, grad = reference.hinge_loss_grad(Z, y, theta, 0)
    slopes = np.r_[0, theta[1:]]
    if "none_in_loss" not in on:
        loss += lam / 2 * np.sum((theta if "in_loss" in on else slopes) ** 2)
    if "none_in_grad" not in on:
        grad = grad + lam * (theta if "in_grad" in on else slopes) * (2 if "doubled" in on else 1)
    return loss, grad


@hinge.wrong(
    unclipped=messages.mistake("unclipped"),
    all_pull=messages.mistake("all-rows-pull"),
    active_mean=messages.mistake("mean-of-active"),
    squared=messages.mistake("squared"),
)
def flawed_hinge(Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, **on: bool) -> Result:
    signs, w = 2 * y - 1, np.r_[0, theta[1:]]
    short = 1 - signs * (Z @ theta)
    costs = short if "unclipped" in on else np.maximum(short, 0)
    force = 2 * costs if "squared" in on else (short > 0) | ("all_pull" in on)
    n = max(1, np.sum(short > 0)) if "active_mean" in on else len(y)
    loss = np.mean(costs**2 if "squared" in on else costs) + lam / 2 * w @ w
    return loss, lam * w - Z.T @ (signs * force) / n
