import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

COST_MISPLACED = messages.mistake("cost-misplaced")
CAPPED = messages.mistake("clipped")
SWITCHES = {
    "loss_added": messages.mistake("loss-added"),
    "cost_added": messages.mistake("cost-added"),
    "swapped": messages.mistake("outcomes-swapped"),
    "on_a_win": COST_MISPLACED,
    "on_a_loss": COST_MISPLACED,
    "twice": COST_MISPLACED,
}
STAKES = ("gain", "loss", "cost")


def stakes(rng: np.random.Generator) -> list[float]:
    """A gain and a loss that are clearly unequal, and a cost below both."""
    amounts = rng.permutation([rng.uniform(1, 2), rng.uniform(3, 5)])
    return np.append(amounts, rng.uniform(0.1, 0.4)).round(2).tolist()


def outcomes(gain: float, loss: float, cost: float, **on: bool) -> tuple[float, float]:
    """The net result of a win and of a loss, with the mistakes of SWITCHES."""
    gain, loss = (loss, gain) if "swapped" in on else (gain, loss)
    cost *= (-1 if "cost_added" in on else 1) * (2 if "twice" in on else 1)
    lost = loss if "loss_added" in on else -loss
    if "on_a_win" in on:
        return gain - cost, lost
    return gain - cost * ("on_a_loss" not in on), lost - cost


value = Function(
    reference.expected_return,
    lambda rng, size: (rng.random(size), *stakes(rng)),
    returns=messages.phrases("expected-return"),
    settings=STAKES,
    card="expected-return",
)


@value.check(messages)
def single_trades(trial: Trial) -> None:
    for p in 0.6, 0.1, 0.0, 1.0:
        trial.compare(value, p, 2.0, 1.0, 0.1)
    trial.compare(value, 0.5, 3, 5, 0)
    trial.compare(value, np.array([0.55]), 0.0213, 0.0171, 0.00037)


@value.symptom(CAPPED)
def never_negative(probe: Probe) -> object:
    hopeless, good = probe(np.array([0.1, 0.2]), 2.0, 1.0, 0.1), np.array([0.8, 0.9])
    capped = not hopeless.any() and probe.is_right(good, 2.0, 1.0, 0.1)
    return capped and {"limit": 0}


@value.wrong(**SWITCHES)
def flawed_value(p: np.ndarray, gain: float, loss: float, cost: float, **on: bool) -> np.ndarray:
    won, lost = outcomes(gain, loss, cost, **on)
    return p * won + (1 - p) * lost


threshold = Function(
    reference.break_even,
    lambda rng, _: tuple(stakes(rng)),
    returns=messages.phrases("threshold"),
    settings=STAKES,
    card="break-even",
)


@threshold.check(messages)
def by_hand(trial: Trial) -> None:
    for case in (2.0, 1.0, 0.1), (1, 1, 0), (0.0213, 0.0171, 0.00037):
        trial.compare(threshold, *case)


@threshold.check(messages)
def never_pays(trial: Trial) -> None:
    trial.compare(threshold, 1.0, 2.0, 1.5)


@threshold.symptom(messages.mistake("even-odds"))
def always_one_half(probe: Probe) -> bool:
    return all(probe(*case) == 0.5 for case in [(2.0, 1.0, 0.1), (1.0, 4.0, 0.0), (3.0, 3.0, 1.0)])


@threshold.symptom(CAPPED, edge=True)
def never_above_one(probe: Probe) -> object:
    capped = probe(1.0, 2.0, 9.0) == probe(1.0, 2.0, 20.0) == 1 != probe(1.0, 2.0, 0.5)
    return capped and {"limit": 1}


@threshold.wrong(**SWITCHES)
def flawed_threshold(gain: float, loss: float, cost: float, **on: bool) -> float:
    won, lost = outcomes(gain, loss, cost, **on)
    return lost / (lost - won)


@threshold.wrong(messages.mistake("complement"))
def chance_of_losing(gain: float, loss: float, cost: float) -> float:
    return 1 - reference.break_even(gain, loss, cost)


@threshold.wrong("clipped")
def capped(gain: float, loss: float, cost: float) -> float:
    return min(1, reference.break_even(gain, loss, cost))
