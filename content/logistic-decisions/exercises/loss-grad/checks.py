import numpy as np

from study.grading.checks import Function, Messages, Trial

from ....shared import data, losses
from .reference import logistic_loss_grad as right

messages = Messages(__file__)

Answer = tuple[float, np.ndarray]

loss_grad = Function(
    right,
    data.ordinary,
    returns=messages.phrases("loss", "gradient"),
    mean=True,
    card="gradient-form",
    cards=losses.CARDS,
)


@loss_grad.check(messages)
def hand_gradient(trial: Trial) -> None:
    trial.compare(loss_grad, data.PAIR_Z, data.PAIR_Y, np.zeros(2))


losses.add_loss_checks(loss_grad)
loss_grad.symptom(losses.HIDDEN_PENALTY)(losses.has_a_penalty)


@loss_grad.wrong(**losses.ROW_SWITCHES)
def flawed(Z: np.ndarray, y: np.ndarray, theta: np.ndarray, **switches: bool) -> Answer:
    loss, slope = losses.per_row(Z @ theta, y, **switches)
    return loss.mean(), Z.T @ slope / len(y)


@loss_grad.wrong(losses.BROADCAST)
def all_pairs(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    loss, slope = losses.per_row((Z @ theta)[:, None], y)
    return loss.mean(), Z.T @ slope.mean(axis=1) / len(y)


@loss_grad.wrong(losses.BROADCAST)
def all_pairs_by_label(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    loss, slope = losses.per_row(Z @ theta, y[:, None])
    return loss.sum() / len(y), Z.T @ slope.mean(axis=1) / len(y)


@loss_grad.wrong("sum-not-mean")
def summed(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    loss, grad = right(Z, y, theta)
    return len(y) * loss, len(y) * grad


@loss_grad.wrong("constant-factor")
def in_bits(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    loss, grad = right(Z, y, theta)
    return loss / np.log(2), grad


@loss_grad.wrong("overflow")
def naive(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    return np.mean(np.log(1 + np.exp(Z @ theta)) - y * (Z @ theta)), right(Z, y, theta)[1]


@loss_grad.wrong("clipped")
def clipped(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    return losses.per_row(np.clip(Z @ theta, -500, 500), y)[0].mean(), right(Z, y, theta)[1]


@loss_grad.wrong("extra-intercept")
def second_intercept(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    return right(data.with_intercept(Z), y, theta)


@loss_grad.wrong("hidden-penalty")
def decayed(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    loss, grad = right(Z, y, theta)
    return loss, grad + 1e-8 * theta


@loss_grad.wrong("changes-input")
def relabels(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> Answer:
    answer = right(Z, y, theta)
    y[y == 0] = -1
    return answer
