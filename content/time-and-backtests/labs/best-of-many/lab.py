"""The best of many useless strategies has a fine backtest, and nothing afterwards."""

import math
from statistics import NormalDist

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

TRIALS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
SLIDERS = [
    Slider("trials", Phrase("Strategies", "策略个数"), TRIALS, start=100),
    Slider("years", Phrase("Years", "回测年数"), [1, 2, 4, 5, 10, 20], start=5),
    Slider("correlation", Phrase("Correlation", "相关系数"), evenly(0, 0.9, 0.1), start=0),
    Slider("cost", Phrase("Cost, % a year", "年成本（%）"), evenly(0, 5, 1), start=0),
]
DEVIATION, LATER_YEARS, LEVEL = 10, 5, 0.05
# Over years of days, a useless strategy's Sharpe ratio is nearly normal, with variance 1/years.
GRID = np.linspace(-8, 8, 801)
DENSITY = np.exp(-(GRID**2) / 2) / np.exp(-(GRID**2) / 2).sum()
below = np.vectorize(lambda z: math.erfc(-z / math.sqrt(2)) / 2)
BELOW_GRID = below(GRID)


def best_sharpe(trials: float, years: float, correlation: float, cost: float) -> float:
    """The winner's expected ratio. The part that all share averages 0, so only their own counts."""
    largest_normal = np.sum(GRID * trials * BELOW_GRID ** (trials - 1) * DENSITY)
    luck = round(float(largest_normal), 9) * math.sqrt((1 - correlation) / years)
    return luck - cost / DEVIATION + 0


def chance_to_pass(
    level: float, trials: float, years: float, correlation: float, cost: float
) -> float:
    """The chance that the largest t statistic is significant, averaged over the shared part."""
    needed = NormalDist().inv_cdf(1 - level) + cost / DEVIATION * math.sqrt(years)
    own = (needed - math.sqrt(correlation) * GRID) / math.sqrt(1 - correlation)
    return float((1 - below(own) ** trials) @ DENSITY)


def winners_history(trials: int, years: int, correlation: float, cost: float) -> np.ndarray:
    """The running total of the winner's monthly returns, in per cent, from 0."""
    noise = np.random.default_rng(0).normal(size=(trials + 1, 12 * (years + LATER_YEARS)))
    mixed = math.sqrt(correlation) * noise[0] + math.sqrt(1 - correlation) * noise[1:]
    net = DEVIATION / math.sqrt(12) * mixed - cost / 12
    winner = (net[:, : 12 * years].mean(axis=1) / net[:, : 12 * years].std(axis=1)).argmax()
    return np.append(0, net[winner].cumsum())


def observe(trials: float, years: float, correlation: float, cost: float) -> View:
    setting = years, correlation, cost
    total, today = winners_history(int(trials), int(years), correlation, cost), 12 * int(years)
    time = np.arange(len(total)) / 12 - years
    best, later = best_sharpe(trials, *setting), 0 - cost / DEVIATION
    curve = [best_sharpe(m, *setting) for m in TRIALS]
    alone = [chance_to_pass(LEVEL, m, *setting) for m in TRIALS]
    # For the smallest p-value, Holm's factor is the number of tests.
    adjusted = [chance_to_pass(LEVEL / m, m, *setting) for m in TRIALS]
    passes = alone[TRIALS.index(int(trials))], adjusted[TRIALS.index(int(trials))]
    backtest, afterwards = tr("backtest", "回测"), tr("later", "之后")
    strategies = tr("strategies", "策略个数")
    return View(
        plots=[
            Plot(
                tr("A winner's total, %", "第一名的累计收益（%）"),
                [
                    Series(backtest, time[: today + 1], total[: today + 1]),
                    Series(afterwards, time[today:], total[today:]),
                ],
                tr("years", "年"),
            ),
            Plot(
                tr("Best Sharpe ratio", "第一名的夏普比率"),
                [
                    Series(backtest, TRIALS, curve),
                    Series(afterwards, TRIALS, [later] * len(TRIALS)),
                    Series("", [trials], [best], "points"),
                ],
                strategies,
                y_range=(-0.5, max(2, math.ceil(curve[-1]))),
                log_x=True,
            ),
            Plot(
                tr("Chance of passing", "通过的概率"),
                [
                    Series(tr("alone", "不校正"), TRIALS, alone, colour=2),
                    Series("Holm", TRIALS, adjusted, colour=3),
                    Series("", [trials, trials], passes, "points"),
                ],
                strategies,
                y_range=(0, 1),
                log_x=True,
            ),
        ],
        readouts=[
            Readout(tr("Sharpe, backtest", "回测的夏普比率"), best, ".2f"),
            Readout(tr("Sharpe, later", "之后的夏普比率"), later, ".2f"),
            Readout(tr("Passes alone", "不校正时通过"), passes[0], ".1%"),
            Readout(tr("Passes Holm", "Holm 校正后通过"), passes[1], ".1%"),
        ],
    )
