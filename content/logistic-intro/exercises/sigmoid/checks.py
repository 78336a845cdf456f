import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import cut_offs, data
from . import reference

messages = Messages(__file__)

CARDS = {
    "overflow": "sigmoid-overflow",
    "wrong-shape": "broadcast-trap",
    "changes-input": "in-place-update",
}
SHAPES = ((1,), (3, 1), (1, 3), (2, 2), (2, 1, 3), (data.MANY_ROWS,))

CLIPPED = messages.mistake("clipped")
HALF_DONE = messages.mistake("not-log-odds")

sigmoid = Function(
    reference.sigmoid,
    lambda rng, size: (rng.uniform(-6, 6, size),),
    returns=messages.phrases("probability"),
    card="sigmoid-value",
    cards=CARDS,
)


@sigmoid.check(messages)
def single_logits(trial: Trial) -> None:
    for z in 0.0, 2.5, -3:
        trial.compare(sigmoid, z)


@sigmoid.check(messages)
def shapes_of_logits(trial: Trial) -> None:
    trial.compare(sigmoid, np.array([-2, 0, 3]))
    for shape in SHAPES:
        trial.compare(sigmoid, trial.rng.uniform(-6, 6, shape))


@sigmoid.check(messages, extreme=True)
def extreme_logits(trial: Trial) -> None:
    for z in 1000.0, -1000.0:
        trial.compare(sigmoid, z)
    for z in data.LARGE_LOGITS:
        trial.compare(sigmoid, np.array([-z, 0.5, z]))


cut_offs.add_sweep(sigmoid, lambda z: [(np.array([-z, z]),)], "sigmoid-overflow")


@sigmoid.symptom(messages.mistake("stretched"))
def has_another_slope(probe: Probe) -> object:
    z = np.array([-2, -0.5, 0.3, 1, 2.5])
    factors = reference.logit(probe(z)) / z
    steady = np.allclose(factors, factors[0]) and 0 < factors[0] < np.inf
    return steady and abs(factors[0] - 1) > 0.02 and {"factor": factors[0]}


@sigmoid.symptom(CLIPPED)
def levels_off(probe: Probe) -> object:
    low, lower, high, higher, middle = probe(np.array([-600.0, -700, 600, 700, 0]))
    for level, other, short in (low, lower, min(low, 1 - low)), (high, higher, min(high, 1 - high)):
        if level == other and 1e-8 < short < 0.02 and abs(middle - 0.5) < 0.01:
            return {"level": f"{level:.8g}"}
    return None


@sigmoid.symptom(messages.mistake("integer-truncation"))
def minds_the_type(probe: Probe) -> bool:
    z = np.array([-2, 0, 3])
    return not np.allclose(probe(z), probe(z.astype(float)), equal_nan=True)


@sigmoid.wrong(messages.mistake("mirrored"))
def mirrored(z: np.ndarray) -> np.ndarray | float:
    return reference.sigmoid(-z)


@sigmoid.wrong("overflow")
def infinity_over_infinity(z: np.ndarray) -> np.ndarray:
    return np.exp(z) / (1 + np.exp(z))


@sigmoid.wrong("clipped")
def kept_from_the_ends(z: np.ndarray) -> np.ndarray:
    return np.clip(reference.sigmoid(z), 1e-7, 1 - 1e-7)


@sigmoid.wrong("integer-truncation")
def of_the_same_type(z: np.ndarray) -> np.ndarray:
    return np.asarray(reference.sigmoid(z), dtype=np.asarray(z).dtype)


logit = Function(
    reference.logit,
    lambda rng, size: (rng.uniform(0.05, 0.95, size),),
    returns=messages.phrases("logit"),
    card="logit-inverse",
    cards=CARDS,
)


@logit.check(messages)
def single_probabilities(trial: Trial) -> None:
    for p in 0.8, 0.5, 0.1:
        trial.compare(logit, p)


@logit.check(messages)
def shapes_of_probabilities(trial: Trial) -> None:
    for shape in SHAPES:
        trial.compare(logit, trial.rng.uniform(0.05, 0.95, shape))


@logit.check(messages, extreme=True)
def extreme_probabilities(trial: Trial) -> None:
    for p in 1e-300, 1e-20, 1e-12, 1e-6, 0.999999:
        trial.compare(logit, np.array([p, 0.5]))


@logit.symptom(CLIPPED, edge=True)
def bottoms_out(probe: Probe) -> object:
    tiny, tinier, small = probe(np.array([1e-200, 1e-300, 0.1]))
    floored = np.isfinite(tiny) and tiny == tinier and abs(tiny) > 2 * abs(small) > 0
    return floored and {"level": tiny}


@logit.wrong(HALF_DONE)
def odds(p: np.ndarray) -> np.ndarray:
    return p / (1 - p)


@logit.wrong(HALF_DONE)
def log_probability(p: np.ndarray) -> np.ndarray:
    return np.log(p)


@logit.wrong("clipped")
def with_epsilon(p: np.ndarray) -> np.ndarray:
    return np.log((p + 1e-15) / (1 - p + 1e-15))
