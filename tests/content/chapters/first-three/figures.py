"""Every figure that the first chapters print, recomputed."""

from functools import cache

import numpy as np
from scipy import optimize
from scipy.special import expit, log_expit, logit, softmax
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from ...conftest import logistic
from ...course import fixed, plain, with_ones

STUDENTS, ADMITTED = np.array([[8.0, 110], [5.0, 90]]), np.array([1, 0])
X = np.linspace(-2, 2, 20)
OVERLAPPING, SEPARABLE = np.array([*map(int, "00000111001010111111")]), (X > 0).astype(int)
LABELS, SCORES = np.array([0, 0, 1, 1]), np.array([0.1, 0.4, 0.35, 0.8])


def loss(features, y, theta):
    return -np.mean(log_expit((2 * y - 1) * (with_ones(features) @ theta)))


def descend(features, y, rate, steps):
    """The parameters before each step, and after the last."""
    Z = with_ones(features)
    path = [np.zeros(Z.shape[1])]
    for _ in range(steps):
        path.append(path[-1] - rate * (expit(Z @ path[-1]) - y) @ Z / len(y))
    return path


def student_losses(features, steps):
    path = descend(features, ADMITTED, 0.1, steps)
    return np.array([loss(features, ADMITTED, theta) for theta in path])


@cache
def separable_path():
    return descend(X, SEPARABLE, 0.1, 100_000)


def l1_optimum(features):
    """The students' weights at C = 1. Neither is negative, so the penalty is their sum."""
    best = optimize.minimize(
        lambda theta: 2 * loss(features, ADMITTED, theta) + theta[1:].sum(),
        np.zeros(3),
        jac="3-point",
        bounds=[(None, None), (0, None), (0, None)],
        tol=1e-14,
    )
    return best.x[1:]


def loss_figures():
    truth, prediction = np.array([3, 5, 4, 8]), np.array([4, 4, 4, 10])
    for row in zip(truth, prediction, prediction - truth, (prediction - truth) ** 2, strict=True):
        yield plain(*row)
    yield plain(metrics.mean_squared_error(truth, prediction))
    yield fixed(3, np.log2(np.e))
    yield fixed(3, np.log10(np.e))


def optimisation_figures():
    for rate in (0.01, 0.1, 0.5, 1, 1.1):
        path = [1.0]
        for _ in range(10):
            path.append(path[-1] - rate * 2 * path[-1])
        yield plain(rate) + fixed(2, path[1], path[2], path[10])


def difference_figures():
    for eps in (0.1, 0.01):
        yield plain(eps, ((1 + eps) ** 3 - 1) / eps, ((1 + eps) ** 3 - (1 - eps) ** 3) / (2 * eps))


def array_figures():
    y = np.array([1, 0, 1])
    yield fixed(3, np.mean(np.subtract.outer(y, y) ** 2))


def line_figures():
    line = np.polyfit([5, 6, 7, 8], [0, 0, 1, 1], 1)
    yield plain(line[0], -line[1])
    yield plain(np.polyval(line, 9))
    yield plain(np.polyval(line, 4))
    for terms in with_ones(STUDENTS) * [-15, 1.5, 0.05]:
        yield plain(terms, terms.sum())


def sigmoid_figures():
    scores = [-5, -3, 0, 2.5, 5]
    yield plain(scores, expit(scores).round(3))
    yield plain(np.floor(np.log(np.finfo(float).max)))


def cross_entropy_figures():
    given = [0.99, 0.9, 0.5, 0.1, 0.01]
    yield plain(given) + fixed(3, -np.log(given))
    yield fixed(3, expit([2.5, -3]))
    yield fixed(3, metrics.log_loss(ADMITTED, expit([2.5, -3])))
    rare = np.arange(100) < 2
    yield ["2", *fixed(3, metrics.log_loss(rare, np.full(100, rare.mean())))]


def training_figures():
    bias, *weights = descend(STUDENTS, ADMITTED, 0.1, 1)[1]
    for value in weights:
        yield plain(-value / 0.1, value)
    yield plain(bias, bias)
    yield fixed(3, student_losses(STUDENTS, 0))
    yield fixed(3, expit(2.5))


def scaling_figures():
    raw, scaled = student_losses(STUDENTS, 5000), student_losses(scale(STUDENTS), 2)
    yield fixed(3, raw[0]) + fixed(1, raw[1:3]) + fixed(3, scaled)
    yield fixed(1, raw.max())
    dip, last_high = np.argmax(raw < raw[0]), np.flatnonzero(raw > raw[0])[-1]
    yield plain(dip) + fixed(3, raw[dip]) + fixed(1, raw[dip + 2]) + plain(last_high)
    yield plain(STUDENTS[:, 1].mean(), STUDENTS[:, 1].std())
    yield plain(STUDENTS[:, 1], scale(STUDENTS)[:, 1])
    bias, *weights = descend(STUDENTS, ADMITTED, 0.1, 5000)[-1]
    yield ["5000", "0.1", *fixed(3, weights, bias)]


def softmax_figures():
    for score, p in zip([2, 1, 0], softmax([2, 1, 0]), strict=True):
        yield plain(score) + fixed(3, np.exp(score), p)
    yield fixed(3, metrics.log_loss([1], [softmax([2, 1, 0])], labels=[0, 1, 2]))


def library_figures():
    def chances(model):
        return model.fit(STUDENTS, ADMITTED).predict_proba([[7.2, 105]])[0]

    yield fixed(3, chances(LogisticRegression()))
    yield plain(0.01, 1, 100) + fixed(
        2, [chances(logistic(C=c, max_iter=1000))[1] for c in (0.01, 1, 100)]
    )
    yield fixed(2, chances(make_pipeline(StandardScaler(), LogisticRegression()))[1])
    yield fixed(3, l1_optimum(STUDENTS)[1])


def odds_figures():
    for p in (0.1, 0.5, 0.9):
        after = expit(logit(p) + np.log(2))
        yield fixed(3, after, after - p)


def likelihood_figures():
    yield fixed(1, -np.log(1e-15))
    yield plain(np.ceil(np.log(np.finfo(float).max)))
    yield plain(descend(np.array([-1, 1]), np.array([0, 1]), 0.1, 1)[1][1])


def separation_figures():
    for steps in (300, 3000, 30_000, 100_000):
        theta = separable_path()[steps]
        yield [str(steps), *fixed(4, np.linalg.norm(theta)), *fixed(5, loss(X, SEPARABLE, theta))]


def penalty_figures():
    model = logistic(C=1, tol=1e-10).fit(X[:, None], OVERLAPPING)
    yield fixed(6, model.intercept_, model.coef_[0])
    ours = optimize.minimize(
        lambda theta: loss(X, OVERLAPPING, theta) + 0.05 / 2 * theta[1] ** 2,
        [0, 0],
        jac="3-point",
        tol=1e-9,
    )
    yield ["0.05", *fixed(6, ours.x)]


def ranking_figures():
    precision, recall, _ = metrics.precision_recall_curve(LABELS, SCORES)
    yield plain(metrics.roc_auc_score(LABELS, SCORES))
    yield fixed(4, metrics.average_precision_score(LABELS, SCORES), metrics.auc(recall, precision))
    hits, alarms = 0.8 * 100, 0.05 * 9900
    yield plain(hits, alarms) + fixed(3, hits / (hits + alarms))
    logits, labels = [38, 40, 39, 45], [0, 1, 0, 1]
    before, after = (metrics.roc_auc_score(labels, score) for score in (logits, expit(logits)))
    yield plain(logits, labels, before, np.unique(expit(logits)), after)
    yield plain(np.argmax(expit(np.arange(100)) == 1), 1)
    halves_and_thirds = {0: "0", 1: "1", 1 / 2: "1/2", 2 / 3: "2/3"}
    for threshold, label in zip(SCORES, LABELS, strict=True):
        flagged = threshold <= SCORES
        rates = flagged[LABELS == 1].mean(), flagged[LABELS == 0].mean(), LABELS[flagged].mean()
        yield plain(threshold, label) + [halves_and_thirds[rate] for rate in rates]


def calibration_figures():
    yield fixed(3, metrics.log_loss(LABELS, SCORES))
    yield plain(metrics.roc_auc_score(LABELS, SCORES / 10), 100 * max(SCORES / 10))
    yield fixed(3, metrics.log_loss(LABELS, SCORES / 10))


def decision_figures():
    def mean_return(p, gain, lost, cost):
        return np.average([gain, -lost], weights=[p, 1 - p]) - cost

    for trade in ((20, 20, 0), (30, 10, 2), (10, 30, 2)):
        even = optimize.brentq(mean_return, 0, 1, args=trade)
        yield plain(trade, even, mean_return(0.5, *trade), mean_return(0.6, *trade))
    yield plain(mean_return(0.9, 1, 20, 0), 3, 1, mean_return(0.5, 3, 1, 0))


def run_figures():
    path = descend(X, OVERLAPPING, 0.2, 500)
    yield fixed(10, path[-1], loss(X, OVERLAPPING, path[0]), loss(X, OVERLAPPING, path[-2]))
    for x in (-2, 2):
        yield plain(x) + fixed(10, expit(path[-1] @ [1, x]))
    yield fixed(2, np.exp(path[-1][1]))
    yield fixed(5, descend(X, OVERLAPPING, 0.1, 300)[-1])


# Each yields runs of numbers that its section must print one after another.
FIGURES = {
    "loss": loss_figures,
    "optimisation": optimisation_figures,
    "checking-gradients": difference_figures,
    "array-habits": array_figures,
    "why-not-a-line": line_figures,
    "sigmoid": sigmoid_figures,
    "cross-entropy": cross_entropy_figures,
    "training-loop": training_figures,
    "scaling": scaling_figures,
    "softmax": softmax_figures,
    "scikit-learn": library_figures,
    "log-odds": odds_figures,
    "likelihood": likelihood_figures,
    "separation": separation_figures,
    "penalty": penalty_figures,
    "ranking": ranking_figures,
    "calibration": calibration_figures,
    "decisions": decision_figures,
    "implementation": run_figures,
}
