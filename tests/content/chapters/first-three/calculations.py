"""The answers of the first chapters' checked cards, computed independently."""

import numpy as np
from scipy import differentiate, optimize, special, stats
from sklearn import metrics
from sklearn.preprocessing import StandardScaler

from ...conftest import logistic
from ...course import jacobian, slope_of


def root_of(f, low=1e-9, high=1 - 1e-9):
    return optimize.brentq(f, low, high)


def odds(p):
    return np.exp(special.logit(p))


def mean_loss(labels, logits):
    return -np.mean(special.log_expit(np.where(labels, logits, np.negative(logits))))


def best_output(p, w1, w0):
    def risk(q):
        return -w1 * p * np.log(q) - w0 * (1 - p) * np.log(1 - q)

    return optimize.minimize_scalar(risk, bounds=(0, 1), options={"xatol": 1e-10}).x


def trade_return(p, gain, loss, cost):
    return np.average([gain - cost, -loss - cost], weights=[p, 1 - p])


def largest_stable_rate(a, b):
    def growth(rate):
        return np.linalg.norm(np.eye(2) - rate * np.diag([2 * a, 2 * b]), 2) - 1

    return root_of(growth, 1e-6, 10)


def curvature_at_zero(x1, x2):
    def loss(beta):
        return mean_loss([0, 1], beta * np.array([x1, x2]))

    return slope_of(lambda beta: slope_of(loss, beta, 1e-4), 0, 1e-4)


def ridge_slope(lam, theta, g):
    return slope_of(lambda slope: g * slope + lam / 2 * slope**2, theta)


def lambda_of_a_fit(n, c):
    """At the optimum, the mean loss's gradient is -λ times the slope."""
    x = np.linspace(-2, 2, int(n))
    y = x > 0
    model = logistic(C=c, tol=1e-12).fit(x[:, None], y)
    gradient = slope_of(lambda w: mean_loss(y, model.intercept_ + w * x), model.coef_.item())
    return -gradient / model.coef_.item()


def class_weighted_loss(positive, negative, w1, w0):
    p = [np.exp(-positive), *[1 - np.exp(-negative)] * 3]
    return metrics.log_loss([1, 0, 0, 0], p, sample_weight=[w1, w0, w0, w0], normalize=False) / 4


def auc_of_flags(hits, positives, alarms):
    flags = [*(np.arange(positives) < hits), *(np.arange(5) < alarms)]
    return metrics.roc_auc_score([1] * int(positives) + [0] * 5, flags)


def precision_at(negatives, recall, rate):
    rows = [100 * recall, 100 * (1 - recall), negatives * rate, negatives * (1 - rate)]
    return metrics.precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=rows)


def ranked(first, second):
    places = np.arange(1, second + 2)
    return np.isin(places, [first, second]), -places


# Each takes a card's given numbers by name, and shares no formula with calculations.toml.
CALCULATIONS = {
    "squared-error": lambda first, second, last: metrics.mean_squared_error(
        [3, 5, 4, 8], [3 + first, 5 + second, 4, 8 + last]
    ),
    "descent-step": lambda target, start, rate: (
        start - rate * slope_of(lambda theta: (theta - target) ** 2, start)
    ),
    "rate-limit": largest_stable_rate,
    "central-difference": lambda t, eps: np.gradient(np.array([t - eps, t, t + eps]) ** 3, eps)[1],
    "linear-score": lambda bias, cgpa, iq: np.dot([bias, 1.5, 0.05], [1, cgpa, iq]),
    "sigmoid-value": lambda z: special.expit(z),
    "logit-inverse": lambda p: root_of(lambda z: special.expit(z) - p, -10, 10),
    "bce-by-hand": lambda p1, p2: metrics.log_loss([1, 0], [p1, p2]),
    "weight-update": lambda x1, x2, rate: (
        -rate * slope_of(lambda w: mean_loss([1, 0], w * np.array([x1, x2])), 0)
    ),
    "bias-gradient": lambda p1, p2: slope_of(
        lambda bias: mean_loss([1, 0], special.logit([p1, p2]) + bias), 0
    ),
    "standardise": lambda iq, mean, sd: (
        StandardScaler().fit([[mean - sd], [mean + sd]]).transform([[iq]]).item()
    ),
    "softmax-value": lambda cat, dog, bird: special.softmax(np.log([cat, dog, bird]))[0],
    "cce-by-hand": lambda cat, dog: metrics.log_loss(
        [1], [[cat, dog, 1 - cat - dog]], labels=[0, 1, 2]
    ),
    "odds-ratio": lambda slope, rise: (
        odds(special.expit(0.3 + slope * rise)) / odds(special.expit(0.3))
    ),
    "odds-to-probability": lambda p, ratio: special.expit(special.logit(p) + np.log(ratio)),
    "sigmoid-slope": lambda p, slope: (
        differentiate.derivative(lambda x: special.expit(special.logit(p) + slope * x), 0).df
    ),
    "extreme-loss": lambda z0, z1: mean_loss([0, 1], [z0, z1]),
    "hand-gradient": lambda x1, x2: slope_of(
        lambda beta: mean_loss([0, 1], beta * np.array([x1, x2])), 0
    ),
    "hand-hessian": curvature_at_zero,
    "ridge-gradient": ridge_slope,
    "c-and-lambda": lambda_of_a_fit,
    "weighted-loss": class_weighted_loss,
    "weighted-optimum": best_output,
    "unweight-probability": lambda q, w1, w0: optimize.brentq(
        lambda p: best_output(p, w1, w0) - q, 0.01, 0.99, xtol=1e-7
    ),
    "auc-pairs": lambda p1, p2, n1, n2, n3: metrics.roc_auc_score(
        [1, 1, 0, 0, 0], [p1, p2, n1, n2, n3]
    ),
    "auc-ties": auc_of_flags,
    "rare-precision": precision_at,
    "ap-by-hand": lambda first, second: metrics.average_precision_score(*ranked(first, second)),
    "ap-baseline": lambda positives, rows: metrics.average_precision_score(
        np.arange(rows) < positives, np.zeros(int(rows))
    ),
    "expected-return": trade_return,
    "break-even": lambda gain, loss, cost: root_of(lambda p: trade_return(p, gain, loss, cost)),
}


def gradient(Z, y, θ):
    return jacobian(lambda at: mean_loss(y, Z @ at), θ)


def row_loss(y, p):
    return -stats.bernoulli.logpmf(y, p)


def risk(p, q, w1, w0):
    weights = [w1 * p, w0 * (1 - p)]
    return metrics.log_loss([1, 0], [q, q], sample_weight=weights, normalize=False)


# Each takes the symbols that it needs by name, and shares no formula with calculations.toml.
FORMULAS = {
    "sigmoid-shape": lambda z: special.expit(z),
    "bce-two-terms": row_loss,
    "softmax-two-classes": lambda z1, z2: special.logit(special.softmax([z1, z2])[0]),
    "linear-in-log-odds": lambda p: special.logit(p),
    "sigmoid-derivative-chain": lambda z: slope_of(lambda at: 1 / special.expit(at), z),
    "sigmoid-derivative": lambda z: slope_of(special.expit, z),
    "bernoulli-likelihood": lambda p, y: stats.bernoulli.pmf(y, p).prod(),
    "nll-sign": lambda L, n: row_loss(1, L ** (1 / n)),
    "loss-form": lambda y, p: metrics.log_loss(y, p, labels=[0, 1]),
    "stable-loss": lambda y, z: row_loss(y, special.expit(z)),
    "gradient-in-p": lambda y, p: slope_of(lambda at: row_loss(y, at), p),
    "gradient-in-z": lambda y, z: slope_of(lambda at: mean_loss([y], [at]), z),
    "gradient-form": gradient,
    "hessian-of-p": lambda Z, θ: jacobian(lambda at: special.expit(Z @ at), θ),
    "hessian-form": lambda Z, y, θ: jacobian(lambda at: gradient(Z, y, at), θ),
    "weighted-risk": risk,
    "weighted-risk-derivative": lambda p, q, w1, w0: slope_of(lambda at: risk(p, at, w1, w0), q),
    "weighted-optimum-form": best_output,
}
