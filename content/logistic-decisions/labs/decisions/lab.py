"""The best threshold comes from the gain, the loss and the cost, and not from the win rate."""

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

SLIDERS = [
    Slider("threshold", Phrase("Threshold", "阈值"), evenly(0, 0.95, 0.05), start=0.5),
    Slider("gain", Phrase("Gain", "盈利"), evenly(0.5, 5, 0.5), start=1),
    Slider("loss", Phrase("Loss", "亏损"), evenly(0.5, 5, 0.5), start=3),
    Slider("cost", Phrase("Cost", "成本"), evenly(0, 1, 0.1), start=0.2),
]
CHANCES = 100
GRID: list[float] = np.linspace(0, 1, 101).tolist()


def win_rate(threshold: float) -> float:
    """The mean probability of the chances taken, when probabilities are uniform on [0, 1]."""
    return (threshold + 1) / 2


def observe(threshold: float, gain: float, loss: float, cost: float) -> View:
    def expected_return(p: float) -> float:
        # Rounding and adding 0 stop a break-even trade from showing as -0.000.
        return round(p * gain - (1 - p) * loss - cost, 12) + 0

    def total(cut: float) -> float:
        return CHANCES * (1 - cut) * expected_return(win_rate(cut))

    break_even = (loss + cost) / (gain + loss)
    best = min(break_even, 1)
    totals = [total(cut) for cut in GRID]
    # Cut off the worst losses, which would flatten the peak, but keep the learner's own in sight.
    top = max(round(1.25 * total(best)), 5)
    bottom = min(max(min(totals), -2 * top), total(threshold))
    threshold_label, total_label = tr("threshold", "阈值"), tr("Total return", "总收益")
    zero = Series("", [0, 1], [0, 0], "guide")
    return View(
        plots=[
            Plot(
                total_label,
                [
                    Series("", GRID, totals),
                    Series(tr("yours", "当前"), [threshold], [total(threshold)], "points"),
                    Series(tr("best", "最优"), [best], [total(best)], "points"),
                    zero,
                ],
                threshold_label,
                y_range=(bottom, top),
            ),
            Plot(
                tr("One trade", "单笔期望收益"),
                [
                    Series("", [0, 1], [expected_return(0), expected_return(1)]),
                    Series(
                        tr("yours", "当前"), [threshold], [expected_return(threshold)], "points"
                    ),
                    Series(tr("break-even", "盈亏平衡"), [break_even], [0], "points"),
                    zero,
                ],
                "p",
                x_range=(0, 1),
            ),
            Plot(
                tr("Win rate", "胜率"),
                [
                    Series("", [0, 1], [win_rate(0), win_rate(1)]),
                    Series(tr("yours", "当前"), [threshold], [win_rate(threshold)], "points"),
                ],
                threshold_label,
                y_range=(0, 1),
            ),
        ],
        readouts=[
            Readout(tr("Break-even p", "盈亏平衡概率"), break_even if break_even <= 1 else None),
            Readout(tr("Trades", "交易笔数"), CHANCES * (1 - threshold), ".0f"),
            Readout(tr("Win rate", "胜率"), win_rate(threshold), ".1%"),
            Readout(tr("Return per trade", "平均每笔收益"), expected_return(win_rate(threshold))),
            Readout(total_label, total(threshold), ".2f"),
            Readout(tr("Best total", "最高总收益"), max(0, total(best)), ".2f"),
        ],
        remark=remark(threshold, break_even),
    )


def remark(threshold: float, break_even: float) -> str:
    if break_even > 1 - 1e-9:
        return tr("The cost eats the whole gain: never trade.", "成本吃掉了全部盈利：不应交易。")
    if abs(threshold - break_even) < 1e-9:
        return tr("At break-even: no threshold earns more.", "正好在盈亏平衡点：总收益最高。")
    low, high = (f"{round(end, 3):g}" for end in sorted((threshold, break_even)))
    if threshold < break_even:
        return tr(
            f"Too low: trades with p from {low} to {high} lose on average.",
            f"阈值偏低：p 在 {low} 到 {high} 之间的交易期望为负。",
        )
    return tr(
        f"Too high: chances with p from {low} to {high} would pay on average.",
        f"阈值偏高：放过了 p 在 {low} 到 {high} 之间期望为正的机会。",
    )
