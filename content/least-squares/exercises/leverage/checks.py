import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

NO_INTERCEPT = messages.mistake("intercept-left-out")
OWN_INTERCEPT = messages.mistake("own-intercept")
WRONG_POWER = messages.mistake("wrong-power")
READY_MADE = ("OLSInfluence",)

Y = np.array([0.0, 1, 2, 0])
FAR_OUT = regression.with_ones([0, 1, 2, 9])
NO_ONES = np.array([[2.0, 1], [1, 3], [4, -1], [0, 0]])
BY_HAND = FAR_OUT, FAR_OUT[:, :1], regression.with_ones([0, 1, 2, 100])

leverage = Function(
    reference.leverage,
    lambda rng, rows: regression.zy(rng, rows)[:1],
    returns=messages.phrases("h"),
    sizes=regression.SIZES,
    ready_made=READY_MADE,
    card="ls-leverage",
)
loo = Function(
    reference.loo_residuals,
    regression.zy,
    returns=messages.phrases("e"),
    sizes=regression.SIZES,
    ready_made=READY_MADE,
    card="ls-loo-form",
)


@leverage.check(messages)
def by_hand(trial: Trial) -> None:
    for Z in *BY_HAND, FAR_OUT * [1, 1e-4]:
        trial.compare(leverage, Z)


@leverage.check(messages)
def no_intercept(trial: Trial) -> None:
    for Z in NO_ONES[:, :1], NO_ONES:
        trial.compare(leverage, Z)


@leverage.symptom(OWN_INTERCEPT, edge=True)
def adds_ones(probe: Probe) -> bool:
    return np.allclose(probe(NO_ONES), probe.expected(regression.with_ones(NO_ONES)))


@leverage.wrong(
    dropped=NO_INTERCEPT, centred=NO_INTERCEPT, complement=messages.mistake("complement")
)
def flawed_leverage(Z: np.ndarray, **on: bool) -> np.ndarray:
    X = Z[:, 1:] if "dropped" in on or "centred" in on else Z
    h = reference.leverage(X - X.mean(axis=0) if "centred" in on else X)
    return 1 - h if "complement" in on else h


@leverage.wrong(messages.mistake("no-inverse"))
def not_inverted(Z: np.ndarray) -> np.ndarray:
    return np.diag(Z @ (Z.T @ Z) @ Z.T)


@leverage.wrong(messages.mistake("elementwise-inverse"))
def reciprocals(Z: np.ndarray) -> np.ndarray:
    return np.diag(Z @ (1 / (Z.T @ Z)) @ Z.T)


@loo.check(messages)
def one_row_out(trial: Trial) -> None:
    for Z in *BY_HAND, NO_ONES:
        trial.compare(loo, Z, Y)
    trial.compare(loo, FAR_OUT[1:], Y[1:])


@loo.symptom(OWN_INTERCEPT, edge=True)
def fits_an_intercept(probe: Probe) -> bool:
    x = NO_ONES[:, :1]
    return np.allclose(probe(x, Y), probe.expected(regression.with_ones(x), Y))


@loo.wrong(
    dropped=NO_INTERCEPT,
    plain=messages.mistake("in-sample"),
    multiplied=messages.mistake("multiplied"),
    root=WRONG_POWER,
    square=WRONG_POWER,
    by_h=messages.mistake("divided-by-h"),
    unsigned=messages.mistake("unsigned"),
    predictions=messages.mistake("predictions"),
)
def flawed_residuals(Z: np.ndarray, y: np.ndarray, **on: bool) -> np.ndarray:
    residuals = y - Z @ np.linalg.lstsq(Z, y)[0]
    h = reference.leverage(Z[:, 1:] if "dropped" in on else Z)
    powers = {"plain": 0, "multiplied": -1, "root": 0.5, "square": 2}
    power = next((powers[switch] for switch in on if switch in powers), 1)
    e = residuals / (h if "by_h" in on else 1 - h) ** power
    e = abs(e) if "unsigned" in on else e
    return y - e if "predictions" in on else e


@loo.wrong(messages.mistake("studentised"))
def in_standard_deviations(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    residuals = flawed_residuals(Z, y, plain=True)
    variance = residuals @ residuals / (len(Z) - Z.shape[1])
    return flawed_residuals(Z, y, root=True) / np.sqrt(variance)
