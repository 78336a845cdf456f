from copy import deepcopy
from typing import Any

import numpy as np

from study.grading.checks import Arguments, Function, Phrase, Pitfall, Probe, Trial, borrow

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
cut_offs = borrow(__file__, "../../../shared/cut_offs.py")
descent = borrow(__file__, "../../../shared/descent.py")
Right = borrow(__file__, "reference.py").LogisticClassifier

PAIR_X = data.PAIR_Z[:, 1:]
NOTES_X = data.NOTES_Z[:, 1:]

FROZEN_BIAS = Pitfall(
    "missing-bias",
    "Your bias is never learned, or is left out of the predictions. It is the weight of a "
    "feature that is always 1: where does it enter, and what is its gradient?",
    "你的偏置没有被学习，或者预测时没用上。"
    "它相当于一个恒为 1 的特征的权重：它该出现在哪里？梯度是什么？",
    "bias-gradient",
)
EXTRA_WEIGHT = Pitfall(
    "extra-intercept",
    "You have one weight more than X has columns. Which attribute is meant to hold the intercept?",
    "你的权重比 X 的列数多一个。截距应该放在哪个属性里？",
    "bias-gradient",
)
IN_SEQUENCE = Pitfall(
    "sequential-update",
    "Your bias moves by errors that were worked out after the weights had moved. At how many "
    "points is one step's gradient taken?",
    "更新偏置所用的误差，是在权重更新之后才算的。一步的梯度应该在几个点上计算？",
    "bias-gradient",
)
THRESHOLD = Pitfall(
    "wrong-threshold",
    "At a probability of {p} you predict {label}. Which number is compared with 0.5, and on "
    "which side does 0.5 itself fall?",
    "概率为 {p} 时，你的预测是 {label}。拿来和 0.5 比较的是哪个量？恰好等于 0.5 时算哪一类？",
    "threshold-rule",
)
CLIPPED = Pitfall(
    "clipped",
    "However negative the logit, your probability stays clear of 0. A clip or an epsilon changes "
    "the answer: does the sigmoid need one?",
    "无论 logit 负到什么程度，你的概率都到不了 0 附近。截断或加 epsilon 会改变答案："
    "sigmoid 真的需要它吗？",
    "sigmoid-overflow",
)
CARRIES_ON = Pitfall(
    "not-repeatable",
    "What a fit finds depends on the fit before it. Where are the weights and the bias "
    "set to zero?",
    "fit 的结果受上一次 fit 的影响。权重和偏置是在哪里清零的？",
    "in-place-update",
)
OTHER_DEFAULTS = Pitfall(
    "wrong-default",
    "LogisticClassifier() trains differently from one given the task's defaults. Compare yours "
    "with them.",
    "LogisticClassifier() 的训练结果与传入题目默认值时不同。请对照检查默认值。",
    "descent-step",
)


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
    returns=(
        Phrase("weights", "权重"),
        Phrase("bias", "偏置"),
        Phrase("predict_proba", "预测概率"),
        Phrase("predict", "预测类别"),
    ),
    sizes=(3, 4, 5, 7, 17, 40),
    settings=("lr", "num_iterations"),
    card="descent-step",
    cards=losses.CARDS | {"overflow": "sigmoid-overflow"},
)


@classifier.check("The first steps by hand", "手算的前几步")
def first_steps(trial: Trial) -> None:
    X, y = np.array([[-1.0], [1.0], [2.0]]), np.array([0, 1, 1])
    for steps in 1, 2:
        trial.compare(classifier, X, y, PAIR_X, 0.1, steps)
    trial.compare(classifier, X[2:], y[2:], X[:1], 0.1, 3)


@classifier.check("The threshold", "阈值")
def threshold(trial: Trial) -> None:
    # The bias stays exactly 0, so a row of 0 has a probability of exactly 0.5.
    trial.compare(classifier, PAIR_X, data.PAIR_Y, np.array([[-0.1], [0], [0.1]]), 1.0, 1)


@classifier.check("The default settings", "默认设置")
def defaults(trial: Trial) -> None:
    trial.compare(classifier, NOTES_X, data.SEPARABLE_Y, PAIR_X)


@classifier.check("Every step is taken", "每一步都要走完")
def every_step(trial: Trial) -> None:
    X, y, _, lr, steps = from_run(*descent.CRAWL)
    trial.compare(classifier, X, y, 1e5 * PAIR_X, lr, steps)
    for run in descent.REBOUND, descent.RUNAWAY:
        trial.compare(classifier, *from_run(*run))
    trial.compare(classifier, *from_run(*descent.example(np.random.default_rng(0), data.MANY_ROWS)))


@classifier.check("Fitting again", "再次调用 fit")
def second_fit(trial: Trial) -> None:
    for fits in 2, 3:
        trial.compare(classifier, NOTES_X, data.NOTES_Y, PAIR_X, 0.5, 3, fits)


@classifier.check("Logits up to ±1000", "±1000 以内的 logit", extreme=True)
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


@classifier.symptom(THRESHOLD)
def disagrees_with_itself(probe: Probe) -> object:
    rows = np.array([[-9], [-0.1], [0.1], [9], [0]])
    *_, probabilities, labels = probe(PAIR_X, data.PAIR_Y, rows, 1.0, 1)
    pairs = zip(probabilities, labels, strict=True)
    wrong = [{"p": p, "label": label} for p, label in pairs if label != (p >= 0.5)]
    return ((probabilities >= 0) & (probabilities <= 1)).all() and wrong and wrong[0]


@classifier.symptom(CLIPPED, edge=True)
def levels_off(probe: Probe) -> bool:
    far, farther = probe(PAIR_X, data.PAIR_Y, np.array([[-600.0], [-700.0]]), 2.0, 1)[2]
    return bool(1e-8 < far == farther < 0.02)


@classifier.symptom(EXTRA_WEIGHT)
def has_a_weight_too_many(probe: Probe) -> bool:
    return all(
        probe(np.eye(7, d), np.arange(7) % 2, np.eye(d), 0.1, 1)[0].shape == (d + 1,)
        for d in (2, 3)
    )


@classifier.symptom(CARRIES_ON)
def remembers_the_last_fit(probe: Probe) -> bool:
    once, twice = (probe(NOTES_X, data.NOTES_Y, PAIR_X, 0.5, 3, fits)[:2] for fits in (1, 2))
    return not np.allclose(once, twice, equal_nan=True)


@classifier.symptom(OTHER_DEFAULTS)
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


@classifier.wrong(IN_SEQUENCE)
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
