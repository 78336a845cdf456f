from collections.abc import Iterator

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

NOT_MIDWAY = messages.mistake("not-midway")


def case(columns: list[list[float]], y: list[float], min_leaf: int = 1) -> Arguments:
    return np.array(columns, dtype=float).T.copy(), np.array(y, dtype=float), min_leaf


# Any measure of spread gives the same answer on each of these, so each shows just its own rule.
PLAIN = case([[1, 2, 3, 4]], [0, 0, 5, 5])
SECOND_FEATURE = case([[1, 3, 2, 4], [-1, -2, -7, -6]], [0, 0, 5, 5])
REPEATS = case([[1, 1, 2, 2]], [0, 5, 5, 5])
CONSTANT_COLUMN = case([[7, 7, 7, 7], [1, 2, 3, 4]], [0, 0, 5, 5])
CONSTANT_Y = case([[1, 2, 3, 4]], [2, 2, 2, 2])
# Their mean rounds to another number, so their variance is not quite 0.
CONSTANT_TENTHS = case([[1, 2, 3]], [0.1, 0.1, 0.1])
NO_GAIN = case([[0, 0, 1, 1]], [0, 1, 0, 1])
JUST_ENOUGH = case([[1, 2, 3, 4]], [0, 0, 5, 5], 2)
LONE_FIRST = case([[1, 2, 3, 4]], [9, 0, 0, 0], 2)
LONE_LAST = case([[1, 2, 3, 4]], [0, 0, 0, 9], 2)
TIED_FEATURES = case([[5, 6, 7, 8], [1, 2, 3, 4]], [0, 0, 5, 5])
TIED_THRESHOLDS = case([[1, 1, 2, 2, 3, 3]], [0, 0, 4, 4, 0, 0])
NEARLY_TIED = case([[1, 1, 2, 2, 3, 3]], [0, 0, 4, 4, -1e-11, -1e-11])

UNEQUAL_SIDES = case([[1, 2, 3, 4, 5, 6]], [0, 2, 0, 2, 3, 0.5])


def candidates(X: np.ndarray, min_leaf: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each feature that can be split, with the rows that one of its thresholds sends left."""
    for feature, column in enumerate(X.T):
        for value in np.unique(column)[:-1]:
            left = column <= value
            if min_leaf <= left.sum() <= len(X) - min_leaf:
                yield feature, left


def squared_error(y: np.ndarray) -> float:
    return float(y @ y - y.sum() ** 2 / len(y))


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Noise, on which different criteria disagree, drawn until one split is clearly the best."""
    while True:
        X = rng.integers(-40, 160, (rows, 2 + rows % 2)) / 8
        y, min_leaf = rng.normal(3, 2, rows).round(2), 1 + rows % 3
        sides = (left for _, left in candidates(X, min_leaf))
        errors = sorted(squared_error(y[left]) + squared_error(y[~left]) for left in sides)
        if len(errors) > 1 and errors[1] - errors[0] > 0.01:
            return X, y, min_leaf


split = Function(
    reference.best_split,
    example,
    returns=messages.phrases("feature", "threshold"),
    sizes=(6, 7, 9, 16, 18, 19, 20),
    ready_made=("DecisionTreeRegressor",),
    card="tree-split-error",
)


@split.check(messages)
def by_hand(trial: Trial) -> None:
    for arguments in PLAIN, SECOND_FEATURE, UNEQUAL_SIDES:
        trial.compare(split, *arguments)
    trial.compare(split, *case([[1, 2, 3, 4, 5, 6]], [0, 0, 0, 1, 1, 3]))
    trial.compare(split, *case([[1, 2, 3, 4, 5, 6, 7]], [0, 0, 0, 2, 2, 2, 4.5]))
    trial.compare(split, *case([[0.002, 0.001, 0.004]], [0, 0, 0.01]))
    trial.compare(split, *case([[2 / 3, 1 / 7]], [1, 0]))
    trial.compare(split, *case([[-1, 1, 3]], [1e7, 5e7, 6e7]))
    rows = np.arange(14.0)
    trial.compare(split, np.column_stack([rows % 2, rows % 3, rows % 4, rows]), rows // 12, 1)


@split.check(messages)
def equal_values(trial: Trial) -> None:
    for arguments in REPEATS, CONSTANT_COLUMN, case([[1, 2, 2, 2, 2, 9]], [0, 0, 1, 5, 5, 6]):
        trial.compare(split, *arguments)


@split.check(messages)
def leaf_limit(trial: Trial) -> None:
    for arguments in JUST_ENOUGH, LONE_FIRST, LONE_LAST:
        trial.compare(split, *arguments)
    trial.compare(split, *case([[1, 1, 1, 2, 2, 2]], [0, 1, 0, 1, 1, 1], 3))
    trial.compare(split, *case([[1, 2, 2, 2, 2, 3]], [0, 1, 0, 1, 1, 1], 2))


@split.check(messages)
def when_to_split(trial: Trial) -> None:
    for arguments in CONSTANT_Y, NO_GAIN, case([[3]], [1]), case([[7, 7]], [0, 1]):
        trial.compare(split, *arguments)
    trial.compare(split, *case([[1, 2, 3]], [0, 1, 5], 2))
    trial.compare(split, *CONSTANT_TENTHS)
    trial.compare(split, *case([[1, 2]], [1000, 1000.005]))
    trial.compare(split, *case([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]))


@split.check(messages)
def ties(trial: Trial) -> None:
    for arguments in TIED_FEATURES, TIED_THRESHOLDS, NEARLY_TIED:
        trial.compare(split, *arguments)
    trial.compare(split, *case([[1, 1, 2, 2], [1, 2, 1, 2]], [0, 2, 2 - 1e-11, 4]))
    # Single precision parts these equal errors by more than 1e-9, in favour of either threshold.
    for y in [0.2, 1.9, 3.6], [10.2, 11.9, 13.6]:
        trial.compare(split, *case([[1, 2, 3]], y))
        trial.compare(split, *case([[1, 2, 3]], y[::-1]))


@split.wrong(
    unweighted=messages.mistake("unweighted"),
    absolute=messages.mistake("absolute-error"),
    worst=messages.mistake("worst-split"),
    lower=NOT_MIDWAY,
    upper=NOT_MIDWAY,
)
def flawed(X: np.ndarray, y: np.ndarray, min_leaf: int, **on: bool) -> tuple[int, float]:
    def error(side: np.ndarray) -> float:
        total = abs(side - side.mean()).sum() if "absolute" in on else squared_error(side)
        return float(total / (len(side) if "unweighted" in on else 1))

    def score(candidate: tuple[int, np.ndarray]) -> float:
        total = error(y[candidate[1]]) + error(y[~candidate[1]])
        return round(-total if "worst" in on else total, 9)

    if reference.best_split(X, y, min_leaf)[0] < 0:
        return -1, 0
    feature, left = min(candidates(X, min_leaf), key=score)
    lower, upper = X[left, feature].max(), X[~left, feature].min()
    return feature, lower if "lower" in on else upper if "upper" in on else (lower + upper) / 2


def only_here(probe: Probe, arguments: Arguments, *answer: float) -> bool:
    """Whether a solution that gets the plain case right gives this answer on another."""
    return probe.is_right(*PLAIN) and probe(*arguments) == answer


@split.symptom(messages.mistake("counts-from-one"))
def counts_from_one(probe: Probe) -> bool:
    return bool(probe(*PLAIN)[0] == 1 and probe(*SECOND_FEATURE)[0] == 2)


@split.symptom(messages.mistake("between-equals"))
def cuts_between_equal_values(probe: Probe) -> bool:
    return only_here(probe, REPEATS, 0, 1)


@split.symptom(messages.mistake("constant-column"))
def crashes_on_a_constant_column(probe: Probe) -> bool:
    return probe.is_right(*PLAIN) and probe.error(*CONSTANT_COLUMN) is not None


@split.symptom(messages.mistake("constant-target"))
def splits_equal_targets(probe: Probe) -> bool:
    return probe.is_right(*PLAIN) and bool(probe(*CONSTANT_Y)[0] == 0)


@split.symptom(messages.mistake("rounded-variance"))
def tests_the_variance_for_zero(probe: Probe) -> bool:
    return probe.is_right(*CONSTANT_Y) and bool(probe(*CONSTANT_TENTHS)[0] == 0)


@split.symptom(messages.mistake("needs-gain"))
def refuses_a_split_without_gain(probe: Probe) -> bool:
    return probe.is_right(*REPEATS) and only_here(probe, NO_GAIN, -1, 0)


@split.symptom(messages.mistake("small-side"))
def leaves_one_row(probe: Probe) -> bool:
    return only_here(probe, LONE_FIRST, 0, 1.5) or only_here(probe, LONE_LAST, 0, 3.5)


@split.symptom(messages.mistake("strict-limit"))
def refuses_just_enough_rows(probe: Probe) -> bool:
    roomy = case([[1, 2, 3, 4, 5, 6]], [0, 0, 0, 5, 5, 5], 2)
    return probe.is_right(*roomy) and only_here(probe, JUST_ENOUGH, -1, 0)


@split.symptom(messages.mistake("tie-order"))
def prefers_a_later_candidate(probe: Probe) -> bool:
    return only_here(probe, TIED_FEATURES, 1, 2.5) or only_here(probe, TIED_THRESHOLDS, 0, 2.5)


@split.symptom(messages.mistake("no-tolerance"), edge=True)
def lets_rounding_decide(probe: Probe) -> bool:
    return probe.is_right(*TIED_THRESHOLDS) and only_here(probe, NEARLY_TIED, 0, 2.5)
