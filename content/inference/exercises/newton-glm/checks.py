import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import data, regression
from . import reference

messages = Messages(__file__)

STEP_COUNT = messages.mistake("step-count")
START = messages.mistake("wrong-start")

COUNTS = regression.with_ones([0, 0, 1, 1]), np.array([1, 3, 3, 5]), "poisson"
LABELS = regression.with_ones([0, 0.1, 0.2, 0.3, 0.5]), np.array([0, 1, 0, 1, 1]), "bernoulli"
# The first step overshoots, and it takes over ten more to come back.
BURST = regression.with_ones([0] * 15 + [1]), np.array([1] * 15 + [65]), "poisson"
# The last row's mean, and so its variance, soon falls close to 0.
FAR_OUT = regression.with_ones([0, 0, 1, 1, -12]), np.array([1, 3, 3, 5, 0]), "poisson"
# One event in so many rows that a floor under the mean shows.
RARE = (np.arange(4000) == 0).astype(int)


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Two steps on data that have a modest best fit, which they do not quite reach."""
    family = "bernoulli" if rows % 2 else "poisson"
    while True:
        Z = regression.with_ones(rng.uniform(-1, 2, (rows, 1 + rows % 3)).round(2))
        z = 0.4 + Z[:, 1:] @ rng.uniform(-0.9, 0.9, Z.shape[1] - 1)
        y = rng.binomial(1, 1 / (1 + np.exp(-2 * z))) if rows % 2 else rng.poisson(np.exp(z))
        try:
            with np.errstate(all="ignore"):
                start, early, end = (reference.glm_newton(Z, y, family, s) for s in (0, 2, 10))
        except np.linalg.LinAlgError:
            continue
        if abs(start[0]) > 0.1 and abs(Z @ end).max() < 5 and 0.01 < abs(end - early).max() < 0.5:
            return Z, y, family, 2


newton = Function(
    reference.glm_newton,
    example,
    returns=messages.phrases("theta"),
    sizes=(14, 17, 20, 25, 30),
    ready_made=("GLM", "Logit", "Poisson"),
    card="inf-newton-step",
)


@newton.check(messages)
def the_start(trial: Trial) -> None:
    for case in COUNTS, LABELS:
        trial.compare(newton, *case, 0)


@newton.check(messages)
def step_by_step(trial: Trial) -> None:
    for steps in 1, 2, 3:
        for case in COUNTS, LABELS:
            trial.compare(newton, *case, steps)


@newton.check(messages)
def to_the_end(trial: Trial) -> None:
    for case in COUNTS, LABELS, BURST, (data.NOTES_Z, data.NOTES_Y, "bernoulli"):
        trial.compare(newton, *case)


@newton.check(messages)
def unusual_data(trial: Trial) -> None:
    for Z, y, family in COUNTS, LABELS:
        trial.compare(newton, Z[:, :1], y, family, 2)
    trial.compare(newton, *LABELS[:2], "poisson", 2)
    for factor in 1000, 10**10:
        trial.compare(newton, COUNTS[0], factor * COUNTS[1], "poisson", 2)
    for family in "poisson", "bernoulli":
        trial.compare(newton, np.ones((len(RARE), 1)), RARE, family, 0)
    for steps in 1, 2:
        trial.compare(newton, *BURST, steps)
    trial.compare(newton, *FAR_OUT, 6)


@newton.wrong(
    stale=messages.mistake("stale-weights"),
    zeros=START,
    other_link=START,
    extra=STEP_COUNT,
    fewer=STEP_COUNT,
    converged=messages.mistake("steps-ignored"),
    diagonal=messages.mistake("diagonal-only"),
    descent=messages.mistake("no-hessian"),
)
def flawed(Z: np.ndarray, y: np.ndarray, family: str, steps: int = 25, **on: bool) -> np.ndarray:
    counts = family == "poisson"
    theta = reference.glm_newton(Z, y, "poisson" if "other_link" in on else family, 0)
    theta *= "zeros" not in on
    for step in range(25 if "converged" in on else steps + ("extra" in on) - ("fewer" in on)):
        z = Z @ theta
        mu = np.exp(z) if counts else 1 / (1 + np.exp(-z))
        if step == 0 or "stale" not in on:
            variance = mu if counts else mu * (1 - mu)
        if counts and "coin_weights" in on:
            variance = mu * (1 - mu)
        if counts and "sigmoid_weights" in on:
            variance = mu / (1 + mu) ** 2
        hessian = Z.T @ Z if "unweighted" in on else Z.T @ (variance[:, None] * Z)
        hessian = np.diag(np.diag(hessian)) if "diagonal" in on else hessian
        hessian = len(y) * np.eye(len(theta)) if "descent" in on else hessian
        move = np.linalg.solve(hessian, Z.T @ (mu - y))
        move *= len(y) ** (("long" in on) - ("short" in on))
        theta += move if "added" in on else -move
    return theta


def spot_in_first_step(mistake: str, *switches: str) -> None:
    """These mistakes can fly off to infinity, so one step is all that can be compared."""

    @newton.symptom(messages.mistake(mistake))
    def takes_that_step(probe: Probe) -> bool:
        got = probe(*COUNTS, 1)
        Z, y, family = COUNTS
        return any(np.allclose(got, flawed(Z, y, family, 1, **{each: True})) for each in switches)

    @newton.wrong(mistake)
    def version(Z: np.ndarray, y: np.ndarray, family: str, steps: int = 25) -> np.ndarray:
        return flawed(Z, y, family, steps, **{switches[0]: True})


spot_in_first_step("mean-and-sum", "short", "long")
spot_in_first_step("step-added", "added")
spot_in_first_step("weights-for-counts", "coin_weights", "sigmoid_weights")
spot_in_first_step("no-weights", "unweighted")
