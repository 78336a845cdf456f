import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import cut_offs, data, losses
from .reference import logistic_hessian as right

messages = Messages(__file__)

# The largest features that the task allows. Their squares magnify any floor under p(1 - p).
LARGE_Z = data.with_intercept([-200, 200])

ROW_WEIGHTS = messages.mistake("wrong-curvature")

hessian = Function(
    right,
    lambda rng, rows: data.ordinary(rng, rows)[::2],
    returns=messages.phrases("hessian"),
    mean=True,
    card="hessian-form",
    cards=losses.CARDS | {"sign-flipped": "hessian-form"},
)


@hessian.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(hessian, data.with_intercept([1, 3]), np.zeros(2))


@hessian.check(messages)
def awkward_data(trial: Trial) -> None:
    for Z, _, theta in data.awkward():
        trial.compare(hessian, Z, theta)


@hessian.check(messages, extreme=True)
def extreme_logits(trial: Trial) -> None:
    for logit in data.LARGE_LOGITS:
        trial.compare(hessian, data.PAIR_Z, np.array([0.0, logit]))
    trial.compare(hessian, data.with_intercept([-10, 0.01, 10]), np.array([0.0, 100.0]))
    for slope in 5.0, 0.5:
        trial.compare(hessian, LARGE_Z, np.array([0.0, slope]))


cut_offs.add_sweep(
    hessian, lambda z: [(data.with_intercept([0]), np.array([sign * z, 0])) for sign in (1, -1)]
)


@hessian.symptom(messages.mistake("clipped"), edge=True)
def keeps_some_curvature(probe: Probe) -> object:
    mild, large, larger = (probe(LARGE_Z, np.array([0.0, slope])) for slope in (0.005, 4.5, 5))
    # A ridge on the diagonal would not grow with the feature.
    floored = np.allclose(large, larger, atol=0) and abs(large[1, 1]) > 10 * abs(large[0, 0]) > 0
    matters = 1e-8 < abs(large[1, 1]) < 0.1 * abs(mild[1, 1])
    return floored and matters and {"curvature": large[1, 1]}


@hessian.symptom(losses.HIDDEN_PENALTY)
def adds_to_the_diagonal(probe: Probe) -> bool:
    """Right up to a factor, but for the same amount on each slope, even one that is idle."""
    case = data.with_intercept([1, 2, 4, -1, 3], np.zeros(5)), np.zeros(3)
    got, true = probe(*case), probe.expected(*case)
    surplus = (got * true[0, 1] / got[0, 1] - true)[1:, 1:]
    return surplus[1, 1] > 1e-9 and np.allclose(surplus / surplus[1, 1], np.eye(2), atol=1e-3)


@hessian.symptom(losses.EXTRA_INTERCEPT)
def takes_a_longer_theta(probe: Probe) -> bool:
    Z = data.with_intercept([1, 2, 4, 5])
    return losses.has_intercept_twice(probe(Z, np.zeros(3)), right(Z, np.zeros(2)))


@hessian.symptom(losses.EXTRA_INTERCEPT)
def gives_a_larger_matrix(probe: Probe) -> bool:
    case = data.with_intercept([1, 2, 4, 5]), np.zeros(2)
    return losses.has_intercept_twice(probe(*case), right(*case))


@hessian.wrong(
    unweighted=ROW_WEIGHTS,
    by_p=ROW_WEIGHTS,
    by_complement=ROW_WEIGHTS,
    by_logit=ROW_WEIGHTS,
    squared=ROW_WEIGHTS,
    pooled=ROW_WEIGHTS,
    diagonal=messages.mistake("diagonal-only"),
    transposed=messages.mistake("rows-by-rows"),
)
def flawed(Z: np.ndarray, theta: np.ndarray, **on: bool) -> np.ndarray:
    z = Z @ theta
    p = losses.sigmoid(z)
    weights = {
        "unweighted": np.ones(len(Z)),
        "by_p": p,
        "by_complement": 1 - p,
        "by_logit": z * (1 - z),
        "squared": (p * (1 - p)) ** 2,
        "pooled": np.full(len(Z), np.mean(p * (1 - p))),
    }
    weighted = Z * next((weights[name] for name in on if name in weights), p * (1 - p))[:, None]
    product = (weighted @ Z.T if "transposed" in on else Z.T @ weighted) / len(Z)
    return np.diag(np.diag(product)) if "diagonal" in on else product


@hessian.wrong("clipped")
def clipped(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    p = np.clip(losses.sigmoid(Z @ theta), 1e-7, 1 - 1e-7)
    return (Z.T * (p * (1 - p))) @ Z / len(Z)


@hessian.wrong("hidden-penalty")
def with_jitter(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return right(Z, theta) + 1e-6 * np.eye(len(theta))
