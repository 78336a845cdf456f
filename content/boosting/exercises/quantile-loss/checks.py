import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

OFF_BY_ONE = messages.mistake("patience-off-by-one")

LOSSES = np.array([5.0, 3, 4, 3, 1])


def forecasts(rng: np.random.Generator, rows: int) -> Arguments:
    """Misses on both sides, and larger ones on one of them."""
    y = rng.normal(5, 2, rows).round(2)
    misses = rng.uniform(1.2, 2, rows) * rng.permutation(np.resize([2, -1], rows))
    return y, (y - misses).round(2), float(rng.choice([0.1, 0.2, 0.8, 0.9]))


def history(rng: np.random.Generator, size: int) -> Arguments:
    """New bests after ever longer waits, so that each way to miscount keeps another round."""
    patience = 3 + size % 2
    waits = [0] * (size // 2)
    for extra in -2, -2, -2, -1, 0, 1, 3:
        # Two bests in a row, so that the one kept is never just after where another run stops.
        waits += [patience + extra, 0]
    best, losses = rng.uniform(8, 9), []
    for wait in waits:
        best -= rng.uniform(0.1, 0.5)
        losses += [best, *(best + np.arange(wait, 0, -1) * rng.uniform(0.03, 0.1))]
    return np.round(losses, 2), patience


pinball = Function(
    reference.pinball,
    forecasts,
    returns=messages.phrases("loss"),
    mean=True,
    settings=("tau",),
    ready_made=("mean_pinball_loss",),
    card="boost-pinball",
)
best_round = Function(
    reference.best_round,
    history,
    returns=messages.phrases("index"),
    sizes=(2, 3, 4, 5, 6, 9),
    card="boost-patience",
)


@pinball.check(messages)
def each_side(trial: Trial) -> None:
    for y, pred in ([10], [8]), ([6], [7]), ([10, 6], [8, 7]), ([-2, 0, -5], [-2, -1, 3]):
        for tau in 0.75, 0.5, 0.05:
            trial.compare(pinball, np.array(y, dtype=float), np.array(pred, dtype=float), tau)


@pinball.wrong(
    swapped=messages.mistake("sides-swapped"),
    negative=messages.mistake("negative-cost"),
    squared=messages.mistake("squared-misses"),
)
def flawed_loss(y: np.ndarray, pred: np.ndarray, tau: float, **on: bool) -> float:
    low, high = (1 - tau, tau) if "swapped" in on else (tau, 1 - tau)
    costs = np.where(y >= pred, low, -high if "negative" in on else high)
    return float(np.mean(costs * abs(y - pred) ** (2 if "squared" in on else 1)))


@best_round.check(messages)
def waiting(trial: Trial) -> None:
    for losses, patience in [
        ([2, 3, 1], 1),
        ([2, 3, 1], 2),
        ([7], 1),
        ([3, 2, 1], 1),
        ([3, 1, 2], 5),
        ([5, 6, 4, 6, 3], 2),
        ([5, 6, 7, 4, 6, 7, 3], 3),
        ([1, 4, 3, 2, 0], 3),
        ([0, -1, 1, -2, 0], 2),
        ([1, 0, 2], 2),
        ([3e12, 2e12, 4e12], 1),
    ]:
        trial.compare(best_round, np.array(losses, dtype=float), patience)


@best_round.check(messages)
def close_calls(trial: Trial) -> None:
    for patience in 2, 3:
        trial.compare(best_round, LOSSES, patience)
    trial.compare(best_round, np.ones(3), 5)
    trial.compare(best_round, np.array([1, 1 - 2**-42, 2]), 1)


@best_round.wrong(
    stopping=messages.mistake("stopping-round"),
    no_reset=messages.mistake("never-reset"),
    late=OFF_BY_ONE,
    early=OFF_BY_ONE,
    from_one=messages.mistake("counts-from-one"),
)
def flawed_round(losses: np.ndarray, patience: int, **on: bool) -> int:
    best = failures = index = 0
    for index in range(1, len(losses)):
        if losses[index] < losses[best]:
            best, failures = index, failures if "no_reset" in on else 0
            continue
        failures += 1
        if failures >= patience + ("late" in on) - ("early" in on):
            break
    return (index if "stopping" in on else best) + ("from_one" in on)


@best_round.symptom(messages.mistake("never-stops"))
def reads_to_the_end(probe: Probe) -> bool:
    return bool(probe(np.array([2.0, 1, 3, 4, 5, 6, 7, 8, 0, 9, 10, 11, 12]), 2) == 8)


@best_round.symptom(messages.mistake("against-previous"))
def compares_with_the_round_before(probe: Probe) -> bool:
    falling, rising = np.array([[1.0, 6, 5, 4, 3, 0, 7], [1, 3, 4, 5, 6, 0, 7]])
    return bool(probe(falling, 2) == 5 and probe(rising, 2) == 0)


@best_round.symptom(messages.mistake("ties-improve"), edge=True)
def counts_a_tie(probe: Probe) -> bool:
    return probe.is_right(np.array([5.0, 3, 4, 3.5, 1]), 2) and probe(LOSSES, 2) in (3, 4)
