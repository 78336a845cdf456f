import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import data, losses
from . import reference

messages = Messages(__file__)

PENALISED_INTERCEPT = messages.mistake("penalised-intercept")
PENALTY_SCALED = messages.mistake("penalty-factor")

ridge = Function(
    reference.ridge_loss_grad,
    lambda rng, rows: (*data.ordinary(rng, rows), round(rng.uniform(0.3, 3), 2)),
    returns=messages.phrases("loss", "gradient"),
    mean=True,
    settings=("lam",),
    card="ridge-gradient",
    cards=losses.CARDS,
)


@ridge.check(messages)
def by_hand(trial: Trial) -> None:
    for lam in 0.5, 0.0, 1e-4, 20:
        trial.compare(ridge, data.PAIR_Z, data.PAIR_Y, np.array([1.0, 2.0]), lam)


# A small lam, so that the penalty on a large theta does not drown the rest.
losses.add_loss_checks(ridge, 1e-3)


@ridge.symptom(messages.mistake("hidden-penalty"), edge=True)
def penalises_at_zero(probe: Probe) -> bool:
    return losses.has_a_penalty(probe, 0.0)


@ridge.wrong(
    **losses.ROW_SWITCHES,
    intercept=PENALISED_INTERCEPT,
    last_exempt=PENALISED_INTERCEPT,
    summed=messages.mistake("summed"),
    likelihood=messages.mistake("data-negated"),
    in_bits=messages.mistake("log-base"),
    rewarded=messages.mistake("penalty-negated"),
    doubled=PENALTY_SCALED,
    halved=PENALTY_SCALED,
    averaged=messages.mistake("penalty-averaged"),
)
def flawed(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, **on: bool
) -> tuple[float, np.ndarray]:
    n = len(y)
    loss, slope = losses.per_row(Z @ theta, y, **{s: s in on for s in losses.ROW_SWITCHES})
    on_data = {"summed": n, "likelihood": -1, "in_bits": 1 / np.log(2)}
    on_penalty = {"rewarded": -1, "doubled": 2, "halved": 0.5, "averaged": 1 / n}
    scale = np.prod([on_data.get(switch, 1) for switch in on])
    lam *= np.prod([on_penalty.get(switch, 1) for switch in on])
    penalised = theta if "intercept" in on else np.append(0, theta[1:])
    penalised = np.append(theta[:-1], 0) if "last_exempt" in on else penalised
    return (
        scale * loss.mean() + lam / 2 * penalised @ penalised,
        scale * Z.T @ slope / n + lam * penalised,
    )


conversion = Function(
    reference.lam_from_c,
    lambda rng, rows: (round(rng.uniform(0.1, 5), 2), rows),
    returns=messages.phrases("lam"),
    settings=("C", "n"),
    card="c-and-lambda",
)


@conversion.check(messages)
def range_of_c(trial: Trial) -> None:
    for C, n in (1.0, 20), (2, 5), (1e-4, 3), (100.0, 1), (0.3, 10_000):
        trial.compare(conversion, C, n)


@conversion.wrong(
    no_rows=messages.mistake("lam-without-n"),
    times_c=messages.mistake("c-inverted"),
    times_n=messages.mistake("n-inverted"),
)
def misconverted(
    C: float, n: int, no_rows: bool = False, times_c: bool = False, times_n: bool = False
) -> float:
    return (C if times_c else 1 / C) * (1 if no_rows else n if times_n else 1 / n)
