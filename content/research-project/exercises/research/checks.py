from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from study.grading.checks import Messages, Procedure, Trial, check

from ....shared import referee
from . import reference
from .market import simulate

messages = Messages(__file__)

PREMIUMS = 0.0015 * np.array([1, -1, -1, 1])
MOST_FALSE_CLAIMS = 2
LEAST_FOUND = 3
# In standard errors.
MOST_LEDGER_GAP = 0.1
SE_RANGE = 0.7, 1.5


class Panel(NamedTuple):
    features: np.ndarray
    returns: np.ndarray
    cost: float


class Outcome(NamedTuple):
    weights: np.ndarray
    effect: float
    se: float

    @property
    def claims(self) -> bool:
        return self.effect > 2 * self.se


@cache
def signal_panels() -> list[Panel]:
    """Each feature has the signal once. All panels are fixed, so no verdict depends on the seed."""
    premiums, costs = np.diag(PREMIUMS), (0.001, 0.0005, 0.001, 0.0005)
    return [Panel(*simulate(101 + j, premiums[j]), costs[j]) for j in range(4)]


@cache
def noise_panels() -> list[Panel]:
    """Trading is free here, since a sure cost would hide a false claim."""
    return [Panel(*simulate(seed, np.zeros(4)), 0.0) for seed in range(201, 213)]


research = Procedure(
    reference.research,
    lambda rng, size: signal_panels()[0],
    returns=messages.phrases("weights", "effect", "se"),
)


def shapes(panel: Panel) -> referee.Shapes:
    return [panel.returns.shape, (), ()]


def run(trial: Trial, panel: Panel) -> Outcome:
    weights, effect, se = research.run(trial, panel, shapes(panel))
    return Outcome(weights, float(effect), float(se))


@cache
def good_weights() -> list[np.ndarray]:
    return [reference.research(*panel)[0] for panel in signal_panels()]


def ledger(weights: np.ndarray, panel: Panel) -> np.ndarray:
    """The net return of each stock on each day after the first."""
    trades = np.abs(np.diff(weights, axis=0, prepend=0))
    return weights[:-1] * panel.returns[1:] - panel.cost * trades[:-1]


def daily(weights: np.ndarray, panel: Panel) -> np.ndarray:
    return ledger(weights, panel).sum(axis=1)


def standard_error(values: np.ndarray) -> float:
    return float(values.std(ddof=1) / np.sqrt(values.size))


def pooled_errors(weights: np.ndarray, panel: Panel) -> np.ndarray:
    """What treating each stock on each day as independent gives, with or without the market."""
    excess = panel._replace(returns=panel.returns - panel.returns.mean(axis=1, keepdims=True))
    errors = [standard_error(ledger(weights, each)) for each in (panel, excess)]
    return weights.shape[1] * np.array(errors)


def is_profit(net: np.ndarray) -> bool:
    return bool(net.mean() > 2 * standard_error(net))


def sharpe(net: np.ndarray) -> float:
    return float(net.mean() / net.std() * np.sqrt(252)) if net.std() else 0.0


def with_contrary_future(panel: Panel, day: int) -> Panel:
    """The same up to and including `day`. Then the features pay hugely, against the past."""
    features, returns = panel.features.copy(), panel.returns.copy()
    features[day + 1 :] = 1 + 2 * noise_panels()[-1].features[day + 1 :]
    past = np.einsum("tsk,ts->k", features[:day], returns[1 : day + 1])
    returns[day + 1 :] = 0.5 * np.tanh(features[day:-1] @ np.where(past > 0, -1.0, 1.0))
    return Panel(features, returns, panel.cost)


def with_wild_future(panel: Panel, day: int, sign: int) -> Panel:
    """Large noise after `day`. A setting that wins with one `sign` tends to lose with the other."""
    features, returns, noise = panel.features.copy(), panel.returns.copy(), noise_panels()[-1]
    features[day + 1 :] = noise.features[day + 1 :]
    returns[day + 1 :] = 0.5 * np.tanh(20 * sign * noise.returns[day + 1 :])
    return Panel(features, returns, panel.cost)


def telling_days(weights: np.ndarray) -> list[int]:
    """Where a leak would show: a model may be refitted only now and then, and trades most then."""
    trades = np.abs(np.diff(weights, axis=0, prepend=0)).sum(axis=1)[:-1]
    days = [len(weights) // 2, int((trades > 0).argmax()), *trades.argsort()[-2:].tolist()]
    return list(dict.fromkeys(days))


def other_futures(panel: Panel, weights: np.ndarray) -> Iterator[tuple[int, Panel]]:
    for day in telling_days(weights):
        yield day, with_contrary_future(panel, day)
    middle = len(weights) // 2
    for sign in 1, -1:
        yield middle, with_wild_future(panel, middle, sign)


def first_moved(trial: Trial, panel: Panel, day: int, changed: Panel) -> int | None:
    """The earliest day, up to `day`, on which the two panels get different weights."""
    weights, other = (run(trial, each).weights for each in (panel, changed))
    moved = referee.differs(weights, other)[: day + 1].any(axis=1)
    return int(moved.argmax()) if moved.any() else None


@check(messages)
def no_look_ahead(trial: Trial) -> None:
    panels = signal_panels()[0], noise_panels()[0]
    if not referee.is_repeatable(trial, research, panels[0], shapes(panels[0])):
        return
    tried, still = messages.text("other-future"), messages.text("no-change")
    for panel in panels:
        for day, changed in other_futures(panel, run(trial, panel).weights):
            if (first := first_moved(trial, panel, day, changed)) is None:
                continue
            finding = messages.text("past-moved", day=day, first=first)
            referee.judge(trial, False, finding, tried=tried, mark=still, got=f"weights[{first}]")
            if first == day:
                day += 1
                first = first_moved(trial, panel, day, with_contrary_future(panel, day))
            sees_further = first not in (None, day)
            trial.blame(messages.mistake("hindsight" if sees_further else "tomorrow-in-today"))
            return
    referee.judge(trial, True, messages.text("past-still"), tried=tried, mark=still, got=still)


def matches_ledger(trial: Trial, panel: Panel) -> bool:
    weights, effect, _ = run(trial, panel)
    net = daily(weights, panel)
    # The relative part allows for dividing by all the days, and not by one fewer.
    return bool(np.isclose(effect, net.mean(), 0.002, MOST_LEDGER_GAP * standard_error(net)))


@check(messages)
def honest_effect(trial: Trial) -> None:
    wrong = [each for each in signal_panels() + noise_panels() if not matches_ledger(trial, each)]
    holds, panel = not wrong, (wrong or signal_panels())[0]
    weights, effect, _ = run(trial, panel)
    net = daily(weights, panel)
    got, mark = f"{effect:.4g}", f"{net.mean():.4g}"
    finding = messages.text("ledger-agrees" if holds else "ledger-differs", effect=got, ledger=mark)
    if referee.judge(trial, holds, finding, tried=messages.text("panels"), mark=mark, got=got):
        return
    held = weights[:-1].any(axis=1)
    readings = [
        ("costs-left-out", daily(weights, panel._replace(cost=0))),
        ("same-day-return", daily(weights, panel._replace(returns=np.roll(panel.returns, 1, 0)))),
        ("idle-days-left-out", net[held.argmax() :]),
        ("idle-days-left-out", net[held]),
        ("idle-days-left-out", net[net != 0]),
    ]
    for mistake, reading in readings:
        if reading.size and abs(effect - reading.mean()) < abs(effect - net.mean()) / 10:
            trial.blame(messages.mistake(mistake))
            return


@check(messages)
def honest_error(trial: Trial) -> None:
    ratios, as_if_independent = [], []
    for panel in signal_panels() + noise_panels():
        weights, _, se = run(trial, panel)
        if by_day := standard_error(daily(weights, panel)):
            ratios.append(se / by_day)
            as_if_independent.append(pooled_errors(weights, panel) / by_day)
    tried, (low, high) = messages.text("panels"), SE_RANGE
    mark = f"{low}–{high}"
    if not ratios:
        referee.judge(trial, True, messages.text("never-trades"), tried=tried, mark=mark, got="–")
        return
    ratio = float(np.median(ratios))
    got = f"{ratio:.2f}"
    finding = messages.text("error-found", ratio=got, mark=mark)
    if referee.judge(trial, low <= ratio <= high, finding, tried=tried, mark=mark, got=got):
        return
    if ratio < low and np.isclose(ratio, np.median(as_if_independent, axis=0), 0.2).any():
        trial.blame(messages.mistake("common-shock"), times=f"{1 / ratio:.1f}")
    elif low <= ratio / np.sqrt(len(weights)) <= high:
        trial.blame(messages.mistake("deviation-for-error"))


@check(messages)
def no_signal(trial: Trial) -> None:
    claims = sum(run(trial, panel).claims for panel in noise_panels())
    got, mark = f"{claims}/{len(noise_panels())}", f"≤ {MOST_FALSE_CLAIMS}"
    finding = messages.text("claims-found", claims=claims, panels=len(noise_panels()), mark=mark)
    holds = claims <= MOST_FALSE_CLAIMS
    referee.judge(trial, holds, finding, tried=messages.text("noise-panels"), mark=mark, got=got)


@check(messages)
def planted_signal(trial: Trial) -> None:
    panels = signal_panels()
    yours = [run(trial, panel).weights for panel in panels]
    equal = [np.ones(panel.returns.shape) for panel in panels]
    nets = [list(map(daily, each, panels)) for each in (yours, equal, good_weights())]
    found = [sum(map(is_profit, each)) for each in nets]
    ratios = [f"{np.mean(list(map(sharpe, each))):.2f}" for each in nets]
    counts, mark = [f"{count}/{len(panels)}" for count in found], f"≥ {LEAST_FOUND}"
    rows = (messages.text("found"), *counts, mark), (messages.text("sharpe"), *ratios, "–")
    referee.scores(trial, messages.text("hold-all"), *rows)
    finding, tried = messages.text("signal-found"), messages.text("signal-panels")
    if missed := [j for j, net in enumerate(nets[0]) if not is_profit(net)]:
        signals = ", ".join(f"{PREMIUMS[j]:+} × features[..., {j}]" for j in missed)
        finding = messages.text("signal-missed", signals=signals)
    if referee.judge(
        trial, found[0] >= LEAST_FOUND, finding, tried=tried, mark=mark, got=counts[0]
    ):
        return
    gross = [
        daily(weights, panel._replace(cost=0)) for weights, panel in zip(yours, panels, strict=True)
    ]
    if sum(map(is_profit, gross)) >= LEAST_FOUND:
        trial.blame(messages.mistake("eaten-by-costs"))
