import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

STEP_COUNT = messages.mistake("step-count")

X = np.array([[0.0], [0], [2], [2], [4], [6]])
START = np.array([[4.0], [6]])
PLAIN = X, START, 1
INTEGERS = X.astype(int), START.astype(int), 1
TIED = np.array([[0.0], [2], [4]]), np.array([[3.0], [1]]), 1
EMPTY = X, np.array([[1.0], [50], [5]]), 1
# The middle centre has no rows in the first step, and wins the row at 4 in the second.
REFILLED = np.array([[4.0], [10], [13], [-20]]), np.array([[5.0], [1], [-20]]), 2
# The nearer centre is not the one with the smaller sum of absolute differences.
PLANE = np.array([[0.0, 0], [4, 4], [6, 0], [1, 9], [7, 1]]), np.array([[5.0, 0], [3, 3]]), 1
SLOW = np.sqrt(np.arange(60.0))[:, None]
LONG = SLOW, SLOW[:4], 25
# The same run, where any fixed number is too small or too large to compare with.
RESCALED = [(rows, rows[:4], 25) for rows in (1e-12 * SLOW, 1e12 * SLOW, 1e4 + SLOW)]
# Its centres move for 33 steps, so that a cap on the steps shows.
SLOWER = np.arange(80.0)[:, None] ** 0.9
LONGER = SLOWER, SLOWER[:8], 35


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """A run that is still moving when it ends, in which no cluster is ever empty."""
    k, steps = 2 + 2 * (rows % 2), 1 + rows % 2
    while True:
        X = rng.normal(3, rng.uniform(1, 3, k), (rows, k))
        start = X[:3] + rng.normal(0, 0.3, (3, k))
        labels = [reference.kmeans(X, start, step)[1] for step in range(steps + 1)]
        if (
            all(len(set(each)) == 3 for each in labels)
            and (labels[-1] != labels[-2]).any()
            and (labels[0] != flawed(X, start, 0, manhattan=True)[1]).any()
        ):
            return X, start, steps


kmeans = Function(
    reference.kmeans,
    example,
    returns=messages.phrases("centres", "labels"),
    sizes=(12, 18, 25, 30, 41),
    settings=("steps",),
    ready_made=("KMeans", "k_means", "kmeans2"),
    card="mix-kmeans-step",
)


@kmeans.check(messages)
def by_hand(trial: Trial) -> None:
    for steps in 1, 2, 5:
        trial.compare(kmeans, X, START, steps)
    trial.compare(kmeans, *PLANE)
    trial.compare(kmeans, X, START[:1], 1)


@kmeans.check(messages)
def no_steps(trial: Trial) -> None:
    trial.compare(kmeans, X, START, 0)


@kmeans.check(messages)
def integers(trial: Trial) -> None:
    trial.compare(kmeans, *INTEGERS)
    trial.compare(kmeans, X + 0.25, START.astype(int), 1)
    trial.compare(kmeans, X.astype(int), START + 0.25, 1)


@kmeans.check(messages)
def ties(trial: Trial) -> None:
    trial.compare(kmeans, *TIED)
    trial.compare(kmeans, *TIED[:2], 0)


@kmeans.check(messages)
def empty_cluster(trial: Trial) -> None:
    trial.compare(kmeans, *EMPTY)
    trial.compare(kmeans, *REFILLED)
    # The middle centre moves in the first step, and loses its rows in the second.
    trial.compare(kmeans, np.array([[2.0], [3], [8], [9]]), np.array([[0.0], [5], [12]]), 2)


@kmeans.check(messages)
def long_run(trial: Trial) -> None:
    for case in LONG, *RESCALED, LONGER:
        trial.compare(kmeans, *case)


def moves_rightly(probe: Probe, case: Arguments = PLAIN) -> bool:
    """Whether the centres are right, whatever the labels."""
    if probe.error(*case):
        return False
    got, right = probe(*case)[0], probe.expected(*case)[0]
    return got.shape == right.shape and np.allclose(got, right)


@kmeans.symptom(messages.mistake("stale-labels"), edge=True)
def labels_before_moving(probe: Probe) -> bool:
    return moves_rightly(probe) and np.array_equal(probe(*PLAIN)[1], probe.expected(X, START, 0)[1])


@kmeans.symptom(messages.mistake("empty-cluster"), edge=True)
def loses_an_empty_cluster(probe: Probe) -> bool:
    return moves_rightly(probe) and not moves_rightly(probe, EMPTY)


@kmeans.symptom(messages.mistake("integer-centres"), edge=True)
def truncates(probe: Probe) -> bool:
    return moves_rightly(probe) and np.array_equal(probe(*INTEGERS)[0], [1, 6])


@kmeans.symptom(messages.mistake("ties"), edge=True)
def breaks_ties_late(probe: Probe) -> bool:
    return moves_rightly(probe) and np.array_equal(probe(*TIED)[0], [4, 1])


@kmeans.symptom(messages.mistake("fixed-threshold"), edge=True)
def depends_on_the_scale(probe: Probe) -> bool:
    return probe.is_right(*LONG) and not all(probe.is_right(*case) for case in RESCALED)


@kmeans.wrong("fixed-threshold")
def stops_when_close(
    X: np.ndarray, centres: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    for _ in range(steps):
        before, centres = centres, reference.kmeans(X, centres, 1)[0]
        if np.allclose(before, centres):
            break
    return reference.kmeans(X, centres, 0)


@kmeans.wrong(
    manhattan=messages.mistake("manhattan"),
    median=messages.mistake("median"),
    extra=STEP_COUNT,
    fewer=STEP_COUNT,
)
def flawed(
    X: np.ndarray, centres: np.ndarray, steps: int, **on: bool
) -> tuple[np.ndarray, np.ndarray]:
    def assign() -> np.ndarray:
        return (abs(X[:, None] - centres) ** (1 if "manhattan" in on else 2)).sum(2).argmin(1)

    centres = centres.astype(float)
    for _ in range(steps + ("extra" in on) - ("fewer" in on)):
        labels = assign()
        for cluster in np.unique(labels):
            rows = X[labels == cluster]
            centres[cluster] = np.median(rows, axis=0) if "median" in on else rows.mean(axis=0)
    return centres, assign()
