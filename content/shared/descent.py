"""The ways to get gradient descent wrong, shared by the exercises that run it."""

from collections.abc import Callable, Iterator

import numpy as np

from study.grading.checks import Function, Messages, Probe

from . import data, losses

messages = Messages(__file__)

Run = tuple[np.ndarray, np.ndarray, float, int]

SUMMED = messages.mistake("summed")
STEP_COUNT = messages.mistake("step-count")
STOPS_EARLY = messages.mistake("stops-early")
SWITCHES = {
    "summed": SUMMED,
    "uphill": messages.mistake("uphill"),
    "one_row_short": messages.mistake("one-row-short"),
    "one_step_short": STEP_COUNT,
    "one_step_over": STEP_COUNT,
    "squashed": losses.EXTRA_DERIVATIVE,
    "negated": losses.LOGIT_NEGATED,
    "positives_only": losses.MISSING_TERM,
}

# The gradient is tiny and stays so, which trips any tolerance while theta is still moving.
CRAWL: Run = data.with_intercept([-1e-9, 1e-9]), data.PAIR_Y, 1.0, 200
# Separable, so the loss and the gradient tend to zero while theta keeps growing.
RUNAWAY: Run = data.PAIR_Z, data.PAIR_Y, 4.0, 1100
# One step takes the loss to nothing.
LEAP: Run = data.PAIR_Z, data.PAIR_Y, 100.0, 8
# The gradient at zero is zero.
STANDSTILL: Run = data.with_intercept([-1, -1, 1, 1]), np.array([0, 1, 0, 1]), 0.5, 120
# The first step lowers the loss, and the second raises it.
REBOUND: Run = (
    data.with_intercept([6, 6, 6, 6, -6, -6, -6, -5.5]),
    np.array([1, 1, 1, 0] * 2),
    2.0,
    2,
)


def example(rng: np.random.Generator, rows: int) -> Run:
    """A rate at which descent is stable, so that differences in rounding do not grow."""
    Z, y, _ = data.ordinary(rng, rows)
    return Z, y, round(rng.uniform(0.15, 0.6), 2), 4 + rows % 5


def overshoot(scale: float, logit: float) -> Run:
    """One step takes every logit to ±`logit`, with two of the six rows on the wrong side."""
    Z = data.with_intercept(scale * np.array([1, 1, 1, -1, -1, -1]))
    return Z, np.array([1, 1, 0, 0, 0, 1]), 6 * logit / scale**2, 2


def landings(logit: float) -> Iterator[Run]:
    """Runs whose second step is taken at ±`logit`: by one row of either class, then by several."""
    for label in 1, 0:
        yield data.with_intercept([0]), np.array([label]), 2 * logit, 2
    yield overshoot(1, logit)


def path(
    Z: np.ndarray,
    y: np.ndarray,
    rate: float | np.ndarray,
    steps: int,
    summed: bool = False,
    uphill: bool = False,
    one_row_short: bool = False,
    one_step_short: bool = False,
    one_step_over: bool = False,
    **row_switches: bool,
) -> list[np.ndarray]:
    """Every theta from the first to the last, with the mistakes of SWITCHES."""
    divisor = 1 if summed else len(y) - one_row_short
    thetas = [np.zeros(Z.shape[1])]
    for _ in range(steps - one_step_short + one_step_over):
        step = rate * (Z.T @ losses.per_row(Z @ thetas[-1], y, **row_switches)[1]) / divisor
        thetas.append(thetas[-1] + step if uphill else thetas[-1] - step)
    return thetas


def add_symptoms(function: Function, fit: Callable[..., np.ndarray]) -> Callable[[Probe], bool]:
    """`fit(probe, Z, y, rate, steps)` gives the learner's coefficients, the intercept first.

    Returns the test for stopping early: a loop that stops on a small gradient has not clipped it.
    """
    Z, y, _ = data.ordinary(np.random.default_rng(0), 11)

    def gradient(theta: np.ndarray) -> np.ndarray:
        return Z.T @ losses.per_row(Z @ theta, y)[1] / len(y)

    def readings_of_a_step(probe: Probe, rate: float) -> Iterator[np.ndarray]:
        """Each (a, c) for which the step is -rate * (a * gradient + c * some penalty's pull)."""
        theta, after = fit(probe, Z, y, rate, 5), fit(probe, Z, y, rate, 6)
        slopes = np.arange(len(theta)) > 0
        for pull in theta, theta * slopes, np.sign(theta), np.sign(theta) * slopes:
            terms = -rate * np.column_stack([gradient(theta), pull])
            if np.isfinite(terms).all():
                weights = np.linalg.lstsq(terms, after - theta)[0]
                if np.allclose(terms @ weights, after - theta, rtol=0, atol=1e-13):
                    yield weights

    @function.symptom(losses.HIDDEN_PENALTY)
    def decays(probe: Probe) -> bool:
        # A step of zero, or one that starts afresh, would also read as a pull.
        return any(abs(a) > 1e-3 and 1e-10 < abs(c) < 2 for a, c in readings_of_a_step(probe, 0.4))

    @function.symptom(losses.HIDDEN_PENALTY)
    def hits_a_cap(probe: Probe) -> bool:
        small, larger, huge, huger = (
            np.abs(fit(probe, *overshoot(1, logit)[:3], 1)).max() for logit in (0.1, 0.2, 900, 990)
        )
        return bool(small < larger < huge < np.inf and np.isclose(huge, huger))

    @function.symptom(messages.mistake("scaled"))
    def scales_each_step(probe: Probe) -> object:
        first = fit(probe, Z, y, 0.4, 1) / (-0.4 * gradient(np.zeros(Z.shape[1])))
        other = fit(probe, data.PAIR_Z, data.PAIR_Y, 0.25, 1)[1] / 0.125
        sixth = [a for a, _ in readings_of_a_step(probe, 0.4)]
        steady = sixth and np.allclose([*first, sixth[0]], other)
        return steady and abs(other) > 0 and abs(abs(other) - 1) > 0.02 and {"factor": abs(other)}

    def stalls(probe: Probe) -> bool:
        two, three = fit(probe, Z, y, 0.4, 2), fit(probe, Z, y, 0.4, 3)
        counts_steps = (
            np.linalg.norm(three) > 1.15 * np.linalg.norm(two) and (three != three.round(9)).any()
        )
        gets_going = fit(probe, data.PAIR_Z, data.PAIR_Y, 1.0, 1).any()
        early, late = fit(probe, *CRAWL[:3], 20), fit(probe, *CRAWL[:3], 40)
        stalled = (early == late).all() and np.abs(late).max() < 1e-6
        # Returning the best theta so far also stalls, though every step was taken.
        keeps_the_last = (fit(probe, *REBOUND) != fit(probe, *REBOUND[:3], 1)).any()
        return bool(counts_steps and gets_going and stalled and keeps_the_last)

    function.symptom(STOPS_EARLY)(stalls)

    @function.symptom(messages.mistake("wrong-start"))
    def starts_elsewhere(probe: Probe) -> bool:
        one, two = (fit(probe, *STANDSTILL[:2], 1e-12, steps) for steps in (1, 2))
        return bool(1e-9 < np.abs(one).max() < 1e3 and np.allclose(one, two, atol=1e-10))

    return stalls
