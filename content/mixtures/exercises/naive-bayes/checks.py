import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

NOT_NORMALISED = messages.mistake("not-normalised")

X = np.array([[0.0, -1], [0, 1], [2, -1], [2, 1], [4, -2], [6, 2]])
Y = np.array([0, 0, 0, 0, 1, 1])
NEW = np.array([[3.0, 2], [1, 0], [4, -1]])
PLAIN = X, Y, NEW
REVERSED = X, 1 - Y, NEW
ODD_LABELS = X, np.array([-3, -3, -3, -3, 10, 10]), NEW
FAR = X, Y, np.array([[3.0, 2], [300, 0], [-40, 90], [0, 1e6]])
# Any further apart, and SciPy's multivariate normal would take the variances for singular.
UNLIKE_UNITS = X * [1e-5, 1e-9], Y, NEW * [1e-5, 1e-9]


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Three classes of unequal size and spread, which first appear as 0, 1, 2."""
    k = 2 + 2 * (rows % 2)
    rest = np.repeat([0, 1, 2], [2, rows - 8 - rows // 4, 3 + rows // 4])
    y = np.concatenate([[0, 1, 2], rng.permutation(rest)])
    while True:
        X = (rng.normal(1, 1, (3, k))[y] + rng.normal(size=(rows, k)) * (1 + y[:, None])).round(2)
        if min(X[y == label].std(axis=0).min() for label in range(3)) > 0.6:
            return X, y, rng.normal(1, 1, (5, k)).round(2)


log_proba = Function(
    reference.nb_log_proba,
    example,
    returns=messages.phrases("logp"),
    sizes=(13, 14, 17, 24, 40),
    ready_made=("GaussianNB",),
    card="mix-naive-sum",
)


@log_proba.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(log_proba, X, Y, NEW[:1])
    trial.compare(log_proba, *PLAIN)
    trial.compare(log_proba, X[:, :1], Y, NEW[:, :1])


@log_proba.check(messages)
def any_labels(trial: Trial) -> None:
    trial.compare(log_proba, *REVERSED)
    trial.compare(log_proba, *ODD_LABELS)
    trial.compare(log_proba, X, np.array([8, -1, -1, 8, 3, 3]), NEW)
    trial.compare(log_proba, X, np.array([10, 10, 10, 10, 9, 9]), NEW)


@log_proba.check(messages)
def rare_class(trial: Trial) -> None:
    rows = [0, 1, 2, 3] * 60 + [4, 5]
    trial.compare(log_proba, X[rows], Y[rows], NEW)


@log_proba.check(messages)
def unlike_units(trial: Trial) -> None:
    trial.compare(log_proba, *UNLIKE_UNITS)


@log_proba.check(messages)
def far_away(trial: Trial) -> None:
    trial.compare(log_proba, *FAR)


@log_proba.check(messages, extreme=True)
def many_features(trial: Trial) -> None:
    trial.compare(log_proba, np.tile(100 * X, 100), Y, np.tile(100 * NEW, 100))


@log_proba.symptom(messages.mistake("underflow"), edge=True)
def leaves_the_logs(probe: Probe) -> bool:
    return probe.is_right(*PLAIN) and (
        probe.error(*FAR) is not None or not np.allclose(probe(*FAR), probe.expected(*FAR))
    )


@log_proba.symptom(messages.mistake("class-order"), edge=True)
def by_first_appearance(probe: Probe) -> bool:
    return np.allclose(probe(*REVERSED), probe.expected(*PLAIN))


@log_proba.symptom(messages.mistake("labels-as-indices"), edge=True)
def counts_classes_from_zero(probe: Probe) -> bool:
    shifted = X, Y + 1, NEW
    return probe.is_right(*PLAIN) and (
        probe.error(*shifted) is not None or not probe.is_right(*shifted)
    )


@log_proba.symptom(messages.mistake("smoothed"), edge=True)
def pads_the_variances(probe: Probe) -> bool:
    def is_near(case: Arguments) -> bool:
        return np.allclose(probe(*case), probe.expected(*case), atol=1e-4)

    finite = bool(np.isfinite(probe(*UNLIKE_UNITS)).all())
    return finite and is_near(PLAIN) and not is_near(UNLIKE_UNITS)


@log_proba.symptom(NOT_NORMALISED)
def shifts_each_row(probe: Probe) -> bool:
    shifts = probe(*PLAIN) - probe.expected(*PLAIN)
    return np.allclose(shifts, shifts[:, :1]) and not np.allclose(shifts, 0, atol=1e-3)


@log_proba.wrong(
    no_width=messages.mistake("no-log-variance"),
    joint=NOT_NORMALISED,
    unbiased=messages.mistake("variance-divisor"),
    no_prior=messages.mistake("no-prior"),
    root=messages.mistake("deviation-for-variance"),
    plain=messages.mistake("not-logs"),
)
def flawed(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, **on: bool) -> np.ndarray:
    scores = []
    for label in np.unique(y):
        rows = X[y == label]
        variance = rows.var(axis=0, ddof=int("unbiased" in on)) ** (0.5 if "root" in on else 1)
        width = 0 if "no_width" in on else np.log(2 * np.pi * variance)
        terms = width + (X_new - rows.mean(axis=0)) ** 2 / variance
        prior = 1 if "no_prior" in on else len(rows) / len(X)
        scores.append(np.log(prior) - terms.sum(axis=1) / 2)
    logp = np.array(scores) - (0 if "joint" in on else np.logaddexp.reduce(scores))
    return np.exp(logp.T) if "plain" in on else logp.T


@log_proba.wrong(messages.mistake("wrong-axis"))
def down_the_columns(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    joint = flawed(X, y, X_new, joint=True)
    return joint - np.logaddexp.reduce(joint)


@log_proba.wrong("underflow")
def through_probabilities(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    joint = flawed(X, y, X_new, joint=True, plain=True)
    return np.log(joint / joint.sum(axis=1, keepdims=True))
