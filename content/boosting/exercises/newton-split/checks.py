import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

COUNTS = messages.mistake("counts-for-curvature")

X = np.arange(1.0, 5)
GRAD, HESS = np.array([-0.9, -0.5, 0.5, 0.5]), np.array([0.09, 0.25, 0.25, 0.25])
ONES = np.ones(4)
STEP = np.array([-3.0, -2, 2, 1])
REPEATED = np.array([1.0, 2, 2, 3]), STEP, ONES, 1.0
TIED = X, np.array([-1.0, 0, 0, 1]), ONES, 1.0
NEARLY_TIED = X, np.array([-1.0, 0, 0, 1 + 1e-11]), ONES, 1.0


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Drawn again until the penalty and the curvatures both matter to the choice of split."""
    while True:
        x, lam = (rng.permutation(60)[:rows] - 20) / 4, float(rng.choice([0.5, 1.5, 2]))
        grad, hess = rng.normal(0.1, 1, rows).round(2), rng.uniform(0.2, 0.9, rows).round(1) ** 3
        scorings = (hess, lam), (hess, 0), (np.ones(rows), lam)
        right, *others = (reference.newton_stump(x, grad, *each) for each in scorings)
        mirrored = reference.newton_stump(-x, grad, hess, lam)
        clear = mirrored[0] == -right[0] and min(abs(right[1]), abs(right[2])) > 0.02
        if clear and all(other[0] != right[0] for other in others):
            return x, grad, hess.round(3), lam


stump = Function(
    reference.newton_stump,
    example,
    returns=messages.phrases("threshold", "left", "right"),
    sizes=(6, 9, 12, 15, 20),
    card="boost-leaf-form",
)


@stump.check(messages)
def by_hand(trial: Trial) -> None:
    for lam in 1.0, 0.0:
        trial.compare(stump, X, GRAD, HESS, lam)
    trial.compare(stump, X[:2], STEP[1:3], np.array([0.5, 2]), 0.5)
    trial.compare(stump, X, GRAD[::-1].copy(), HESS[::-1].copy(), 0.0)
    trial.compare(stump, X, GRAD, np.array([1.0, 4, 4, 4]) / 256, 0.0)
    # The best threshold changes between these two, so the score needs just the right penalty.
    for lam in 0.025, 0.03:
        trial.compare(stump, X, GRAD, HESS, lam)


@stump.check(messages)
def repeated_values(trial: Trial) -> None:
    trial.compare(stump, np.array([7.0, -4, 0, -1]), STEP, HESS, 1.0)
    trial.compare(stump, *REPEATED)
    trial.compare(stump, np.array([5.0, 0, 5, 0]), STEP, HESS, 0.0)
    # Close for their size, but distinct.
    trial.compare(stump, X + 1e6, GRAD, HESS, 1.0)


@stump.check(messages)
def ties(trial: Trial) -> None:
    trial.compare(stump, *TIED)
    trial.compare(stump, *NEARLY_TIED)
    trial.compare(stump, X, STEP / 100, ONES, 1.0)
    for x in X, np.array([1.0, 1, 2, 3]):
        trial.compare(stump, x, 0 * ONES, ONES, 1.0)
    trial.compare(stump, X, np.array([2.0, 2, 2, 1]), ONES, 4.0)


@stump.wrong(
    uphill=messages.mistake("uphill"),
    counts_in_score=COUNTS,
    counts_in_leaf=COUNTS,
    free_score=messages.mistake("no-penalty-in-score"),
    free_leaf=messages.mistake("no-penalty-in-leaf"),
    means=messages.mistake("means-not-sums"),
    lower=messages.mistake("not-midpoint"),
    upper=messages.mistake("not-midpoint"),
)
def flawed(
    x: np.ndarray, grad: np.ndarray, hess: np.ndarray, lam: float, **on: bool
) -> tuple[float, float, float]:
    values = np.unique(x)
    left = x <= values[:-1, None]
    sides = np.array([left, ~left], dtype=float)
    if "means" in on:
        sides /= sides.sum(axis=2, keepdims=True)

    def steps(use: str) -> np.ndarray:
        H = sides.sum(axis=2) if f"counts_in_{use}" in on else sides @ hess
        return np.asarray(sides @ grad / (H + (0 if f"free_{use}" in on else lam)))

    cut = (sides @ grad * steps("score")).sum(axis=0).argmax()
    low, high = values[cut : cut + 2]
    leaves = steps("leaf")[:, cut] * (1 if "uphill" in on else -1)
    return low if "lower" in on else high if "upper" in on else (low + high) / 2, *leaves


@stump.symptom(messages.mistake("cuts-equal-values"), edge=True)
def cuts_equal_values(probe: Probe) -> bool:
    return probe.is_right(X, STEP, ONES, 1.0) and np.allclose(probe(*REPEATED), (2, 5 / 3, -1))


@stump.symptom(messages.mistake("ties-go-late"), edge=True)
def breaks_ties_late(probe: Probe) -> bool:
    late = any(probe(*case)[0] == 3.5 for case in (TIED, NEARLY_TIED))
    return late and probe.is_right(X, GRAD, HESS, 0.0) and probe.is_right(X, GRAD, HESS, 1.0)
