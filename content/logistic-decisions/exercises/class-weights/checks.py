import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import data, losses
from . import reference

messages = Messages(__file__)

NOT_NORMALISED = messages.mistake("not-normalised")


def weights(rng: np.random.Generator) -> list[float]:
    """Clearly unequal, and not whole."""
    pair = [rng.uniform(1.1, 1.9), rng.uniform(3.1, 3.9)]
    return rng.permutation(pair).round(2).tolist()


weighted = Function(
    reference.weighted_loss_grad,
    lambda rng, rows: (*data.ordinary(rng, rows), *weights(rng)),
    returns=messages.phrases("loss", "gradient"),
    mean=True,
    settings=("w0", "w1"),
    card="weighted-loss",
    cards=losses.CARDS,
)


@weighted.check(messages)
def by_hand(trial: Trial) -> None:
    for w0, w1 in (1.0, 2.0), (1, 1), (0.25, 50.0):
        trial.compare(weighted, data.PAIR_Z, data.PAIR_Y, np.zeros(2), w0, w1)


losses.add_loss_checks(weighted, 1.25, 2.5)
weighted.symptom(losses.HIDDEN_PENALTY)(lambda probe: losses.has_a_penalty(probe, 1.25, 2.5))


@weighted.wrong(
    **losses.ROW_SWITCHES,
    swapped=messages.mistake("weights-swapped"),
    by_total=messages.mistake("by-total-weight"),
    whole=messages.mistake("integer-truncation"),
)
def flawed(
    Z: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    w0: float,
    w1: float,
    swapped: bool = False,
    by_total: bool = False,
    whole: bool = False,
    **row_switches: bool,
) -> tuple[float, np.ndarray]:
    weight = np.where(y != swapped, w1, w0).astype(int if whole else float)
    divisor = weight.sum() if by_total else len(y)
    loss, slope = losses.per_row(Z @ theta, y, **row_switches)
    return weight @ loss / divisor, Z.T @ (weight * slope) / divisor


unweight = Function(
    reference.unweight,
    lambda rng, size: (rng.uniform(0.05, 0.95, size), *weights(rng)),
    returns=messages.phrases("probability"),
    settings=("w0", "w1"),
    card="unweight-probability",
)


@unweight.check(messages)
def single_numbers(trial: Trial) -> None:
    trial.compare(unweight, 2 / 3, 1.0, 2.0)
    trial.compare(unweight, 0.3, 3, 3)
    trial.compare(unweight, 0.9, 0.02, 0.01)


@unweight.check(messages)
def near_the_ends(trial: Trial) -> None:
    trial.compare(unweight, np.array([1e-7, 0.5, 1 - 1e-7]), 1.0, 20.0)
    trial.compare(unweight, np.array([1e-7]), 20.0, 1.0)


@unweight.symptom(messages.mistake("q-clipped"), edge=True)
def levels_off(probe: Probe) -> bool:
    tiny = np.array([1e-12, 1e-13])
    ends = probe(tiny, 20.0, 1.0), 1 - probe(1 - tiny, 1.0, 20.0)
    return any(1e-8 < near == nearer < 0.5 for near, nearer in ends)


@unweight.wrong(
    swapped=messages.mistake("weighted-again"), rescaled=NOT_NORMALISED, odds=NOT_NORMALISED
)
def misweighted(
    q: np.ndarray,
    w0: float,
    w1: float,
    swapped: bool = False,
    rescaled: bool = False,
    odds: bool = False,
) -> np.ndarray:
    positive = q * (w1 / w0 if swapped else w0 / w1)
    return positive / (1 if rescaled else 1 - q if odds else positive + 1 - q)
