from copy import deepcopy
from typing import Any

import numpy as np

from study.grading.checks import (
    Arguments,
    Function,
    Messages,
    Probe,
    Trial,
)

from ....shared import cut_offs, data, descent, losses
from .reference import LogisticClassifier as Right

messages = Messages(__file__)

PAIR_X = data.PAIR_Z[:, 1:]
NOTES_X = data.NOTES_Z[:, 1:]

FROZEN_BIAS = messages.mistake("missing-bias")


def fit_and_predict(
    model_class: type,
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    lr: float | None = None,
    num_iterations: int | None = None,
    fits: int = 1,
) -> tuple[Any, ...]:
    model = model_class() if lr is None else model_class(lr=lr, num_iterations=num_iterations)
    # Earlier fits are on ever narrower data, the last of them as wide as X.
    for copies in range(fits - 1, 0, -1):
        model.fit(np.hstack([X] * copies), 1 - y)
    model.fit(X, y)
    weights, bias = deepcopy((model.weights, model.bias))
    return weights, bias, deepcopy(model.predict_proba(X_new)), model.predict(X_new)


def from_run(Z: np.ndarray, y: np.ndarray, lr: float, steps: int) -> Arguments:
    X = Z[:, 1:].copy()
    return X, y, np.outer([-1.5, 0.25, 2], np.ones(X.shape[1])), lr, steps


classifier = Function(
    Right,
    lambda rng, rows: from_run(*descent.example(rng, rows)),
    via=fit_and_predict,
    returns=messages.phrases("weights", "bias", "predict-proba", "predict"),
    sizes=(3, 4, 5, 7, 17, 40),
    settings=("lr", "num_iterations"),
    card="descent-step",
    cards=losses.CARDS | {"overflow": "sigmoid-overflow"},
)


@classifier.check(messages)
def first_steps(trial: Trial) -> None:
    X, y = np.array([[-1.0], [1.0], [2.0]]), np.array([0, 1, 1])
    for steps in 1, 2:
        trial.compare(classifier, X, y, PAIR_X, 0.1, steps)
    trial.compare(classifier, X[2:], y[2:], X[:1], 0.1, 3)


@classifier.check(messages)
def threshold(trial: Trial) -> None:
    # The bias stays exactly 0, so a row of 0 has a probability of exactly 0.5.
    trial.compare(classifier, PAIR_X, data.PAIR_Y, np.array([[-0.1], [0], [0.1]]), 1.0, 1)


@classifier.check(messages)
def defaults(trial: Trial) -> None:
    trial.compare(classifier, NOTES_X, data.SEPARABLE_Y, PAIR_X)


@classifier.check(messages)
def every_step(trial: Trial) -> None:
    X, y, _, lr, steps = from_run(*descent.CRAWL)
    trial.compare(classifier, X, y, 1e5 * PAIR_X, lr, steps)
    for run in descent.REBOUND, descent.RUNAWAY:
        trial.compare(classifier, *from_run(*run))
    trial.compare(classifier, *from_run(*descent.example(np.random.default_rng(0), data.MANY_ROWS)))


@classifier.check(messages)
def second_fit(trial: Trial) -> None:
    for fits in 2, 3:
        trial.compare(classifier, NOTES_X, data.NOTES_Y, PAIR_X, 0.5, 3, fits)


@classifier.check(messages, extreme=True)
def extreme_logits(trial: Trial) -> None:
    # One step at this rate makes the weight 1, so that each row is its own logit.
    for logit in data.LARGE_LOGITS:
        trial.compare(classifier, PAIR_X, data.PAIR_Y, logit * PAIR_X, 2.0, 1)
    for scale in 60, 1:
        X, y, _, lr, steps = from_run(*descent.overshoot(scale, 990))
        trial.compare(classifier, X, y, PAIR_X, lr, steps)


def coefficients(probe: Probe, *run: Any) -> np.ndarray:
    weights, bias, *_ = probe(*from_run(*run))
    return np.append(bias, weights)


def at_logit(logit: float) -> list[Arguments]:
    """In predicting, and then in training."""
    predicting = PAIR_X, data.PAIR_Y, logit * PAIR_X, 2.0, 1
    return [predicting, *(from_run(*run) for run in descent.landings(logit))]


stalls = descent.add_symptoms(classifier, coefficients)
cut_offs.add_sweep(classifier, at_logit, "sigmoid-overflow", unless=stalls)


@classifier.symptom(messages.mistake("wrong-threshold"))
def disagrees_with_itself(probe: Probe) -> object:
    rows = np.array([[-9], [-0.1], [0.1], [9], [0]])
    *_, probabilities, labels = probe(PAIR_X, data.PAIR_Y, rows, 1.0, 1)
    pairs = zip(probabilities, labels, strict=True)
    wrong = [{"p": p, "label": label} for p, label in pairs if label != (p >= 0.5)]
    return ((probabilities >= 0) & (probabilities <= 1)).all() and wrong and wrong[0]


@classifier.symptom(messages.mistake("clipped"), edge=True)
def levels_off(probe: Probe) -> bool:
    far, farther = probe(PAIR_X, data.PAIR_Y, np.array([[-600.0], [-700.0]]), 2.0, 1)[2]
    return bool(1e-8 < far == farther < 0.02)


@classifier.symptom(messages.mistake("extra-intercept"))
def has_a_weight_too_many(probe: Probe) -> bool:
    return all(
        probe(np.eye(7, d), np.arange(7) % 2, np.eye(d), 0.1, 1)[0].shape == (d + 1,)
        for d in (2, 3)
    )


@classifier.symptom(messages.mistake("carries-on"))
def remembers_the_last_fit(probe: Probe) -> bool:
    once, twice = (probe(NOTES_X, data.NOTES_Y, PAIR_X, 0.5, 3, fits)[:2] for fits in (1, 2))
    return not np.allclose(once, twice, equal_nan=True)


@classifier.symptom(messages.mistake("other-defaults"))
def has_other_defaults(probe: Probe) -> bool:
    case = PAIR_X, data.PAIR_Y, PAIR_X
    return not np.allclose(probe(*case)[0], probe(*case, 0.1, 1000)[0], equal_nan=True)


@classifier.wrong(
    **descent.SWITCHES,
    weights_summed=descent.SUMMED,
    bias_summed=descent.SUMMED,
    frozen_bias=FROZEN_BIAS,
    bias_unused=FROZEN_BIAS,
)
class Flawed(Right):
    def __init__(self, lr: float = 0.1, num_iterations: int = 1000, **on: bool) -> None:
        super().__init__(lr, num_iterations)
        self.on = on

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        rates = np.full(1 + X.shape[1], self.lr)
        rates[0] *= len(y) if "bias_summed" in self.on else "frozen_bias" not in self.on
        rates[1:] *= len(y) if "weights_summed" in self.on else 1
        switches = {switch: True for switch in self.on if switch in descent.SWITCHES}
        theta = descent.path(data.with_intercept(X), y, rates, self.num_iterations, **switches)[-1]
        self.bias, self.weights = theta[0], theta[1:]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        z = X @ self.weights + self.bias * ("bias_unused" not in self.on)
        return losses.sigmoid(-z if "negated" in self.on else z)


@classifier.wrong(messages.mistake("sequential-update"))
class WeightsFirst(Right):
    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(self.num_iterations):
            self.weights -= self.lr * X.T @ (self.predict_proba(X) - y) / len(y)
            self.bias -= self.lr * np.mean(self.predict_proba(X) - y)


@classifier.wrong("wrong-threshold")
class Strict(Right):
    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X) > 0.5
